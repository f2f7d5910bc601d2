// The installs that users come from: HAMi 2.10.0, as the release `hami` in kube-system.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseAllDocuments } from 'yaml';
import { scratch } from '../../support/command';

export const FIRST_RELEASE = readFileSync(join(__dirname, '30a30f9.yaml'), 'utf8');

/**
 * The folder of a stand-in for upstream's chart 2.10.0. It is our first release with upstream's differences: root on
 * port 443, node ports, one webhook entry that fails open, Helm hooks, and no admission policies.
 */
export function upstreamChart(): string {
  const objects = parseAllDocuments(FIRST_RELEASE)
    .map((document) => document.toJS())
    .filter(({ kind }) => !kind.startsWith('ValidatingAdmissionPolicy'));
  const find = (kind: string) => objects.find((it) => it.kind === kind && it.metadata.name === 'hami-scheduler');

  const pod = find('Deployment').spec.template.spec;
  for (const holder of [pod, ...pod.containers]) delete holder.securityContext;
  const extender = pod.containers[1];
  extender.command = extender.command.map((word: string) => word.replace(':9443', ':443'));
  extender.ports[0].containerPort = 443;
  const { data } = find('ConfigMap');
  data['config.yaml'] = data['config.yaml'].replace(':9443', ':443');

  const service = find('Service').spec;
  service.type = 'NodePort';
  Object.assign(service.ports[0], { targetPort: 443, nodePort: 31998 });
  Object.assign(service.ports[1], { targetPort: 9395, nodePort: 31993 });

  const configuration = objects.find(({ kind }) => kind === 'MutatingWebhookConfiguration');
  configuration.webhooks = [{ ...configuration.webhooks[0], failurePolicy: 'Ignore', matchConditions: undefined }];

  for (const { kind, metadata } of objects.filter((it) => it.metadata.name.startsWith('hami-admission'))) {
    if (kind === 'Job') metadata.name = metadata.name.replace(/-\w+$/, '');
    metadata.annotations = {
      'helm.sh/hook':
        kind !== 'Job' ? 'pre-install,post-install' : metadata.name.endsWith('patch') ? 'post-install' : 'pre-install',
      'helm.sh/hook-weight': kind === 'Job' ? '0' : '-1',
      'helm.sh/hook-delete-policy': 'hook-succeeded',
    };
  }
  return scratch({
    'Chart.yaml': JSON.stringify({ apiVersion: 'v2', name: 'hami', version: '2.10.0' }),
    'templates/all.yaml': objects.map((object) => JSON.stringify(object, null, 1)).join('\n---\n'),
  });
}
