import { EXTENDER, object, PLUGIN, Render } from '../renders';
import { Cases, error, quiet, warning } from './case';

const waive = (id: string, reason: string) => (r: Render) => r.annotate(r.daemonSet, `cdk8s-hami/waive.${id}`, reason);

export const INPUT: Cases = {
  'no-objects': [
    error('only a document that was not checked', /no Kubernetes objects/, (r) =>
      r.objects.splice(0, Infinity, { kind: 'Service' }),
    ),
    error('an empty List', /no Kubernetes objects/, (r) =>
      r.objects.splice(0, Infinity, null, { kind: 'List', items: [] }),
    ),
    quiet('one object of an unknown kind', (r) =>
      r.objects.splice(0, Infinity, object('example.com/v1', 'Thing', 'a')),
    ),
  ],
  'invalid-object': [
    error(
      'an unquoted "on"',
      /nodeSelector\.gpu must be text, but is the boolean true/,
      (r) => (r.pod(PLUGIN).nodeSelector.gpu = true),
    ),
    error('a map of variables', /env must be a list/, (r) => (r.container(PLUGIN).env = {})),
    error('no name', /no name/, (r) => delete r.service.metadata.name),
    error('a kind in lower case', /no kind "pod"/, (r) => r.add(object('v1', 'pod', 'a'))),
    warning('a values file', /lacks apiVersion or kind/, (r) => r.add({ replicas: 1 })),
    quiet("another group's Service", (r) =>
      r.add(object('serving.knative.dev/v1', 'Service', 'a', { spec: { ports: 1 } })),
    ),
  ],
  'duplicate-object': [
    warning('a copy', /Service kube-system\/hami-scheduler/, (r) => r.add({ ...r.service })),
    quiet('a copy in another namespace', (r) =>
      r.add({ ...r.service, metadata: { name: 'hami-scheduler', namespace: 'other' } }),
    ),
  ],
  'invalid-setting': [
    error('a name without a kind', /"tls"/, (r) => r.declareExternal('Secret/a, tls')),
    warning(
      'an install of another HAMi',
      /2.11 was given, but .* 2.10/,
      (r) => (r.container(EXTENDER).image = 'a/hami:v2.10.0'),
      {
        options: { hamiVersion: '2.11' },
      },
    ),
    quiet('spaces, a namespace and a closing comma', (r) => r.declareExternal('Secret/a, ConfigMap/b/c,')),
  ],
  'invalid-waiver': [
    error('no reason', /no reason/, waive('node-label-self-assigned', ' ')),
    error('an unknown rule', /"node-label"/, waive('node-label', 'Nodes are trusted.')),
    quiet('a reason', waive('node-label-self-assigned', 'Nodes are trusted.')),
  ],
  'unused-waiver': [
    warning('nothing to waive', /"host-paths"/, waive('host-paths', 'It was needed once.')),
    quiet('something to waive', waive('node-label-self-assigned', 'Nodes are trusted.')),
  ],
};
