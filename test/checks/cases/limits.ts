import { EXTENDER, object, PLUGIN, Render } from '../renders';
import { Cases, error, quiet, warning } from './case';

const KIB = 1024;
const configMap =
  (bytes: number, annotations = {}) =>
  (r: Render) =>
    r.add({
      ...object('v1', 'ConfigMap', 'big', { data: { a: 'x'.repeat(bytes) } }),
      metadata: { name: 'big', annotations },
    });
const custom = (bytes: number) => (r: Render) =>
  r.add(object('example.com/v1', 'Thing', 'big', { spec: 'x'.repeat(bytes) }));
const condition = (expression: string) => (r: Render) =>
  (r.webhooks[0].matchConditions = [{ name: 'long', expression }]);
const SERVER_SIDE = { 'argocd.argoproj.io/sync-options': 'ServerSideApply=true' };

export const LIMITS: Cases = {
  'size-limit': [
    error('a ConfigMap', /data of ConfigMap big is 1025 KiB, .* at most 1 MiB/, configMap(KIB * KIB + 1)),
    error('a Secret, by its decoded size', /data of Secret/, (r) =>
      r.add(object('v1', 'Secret', 'big', { data: { a: Buffer.alloc(KIB * KIB + 1).toString('base64') } })),
    ),
    error(
      "a pod template's annotations",
      /annotations .* at most 256 KiB/,
      (r) => (r.template(PLUGIN).metadata.annotations.a = 'é'.repeat(128 * KIB)),
    ),
    error('a CEL expression', /100001 code points/, condition('x'.repeat(100_001))),
    error('a request', /at most 3 MiB/, custom(3 * KIB * KIB)),
    warning("etcd's default", /etcd stores at most 1.5 MiB/, custom(2 * KIB * KIB)),
    warning('client-side apply', /Client-side apply/, configMap(256 * KIB)),
    quiet('a full ConfigMap that is applied on the server', configMap(KIB * KIB, SERVER_SIDE)),
    quiet('a ConfigMap that client-side apply can copy', configMap(255 * KIB)),
    quiet('code points, not UTF-16 units', condition('😀'.repeat(50_001))),
  ],
  'invalid-choice': [
    error('a pull policy', /imagePullPolicy is "always"/, (r) => (r.container(EXTENDER).imagePullPolicy = 'always')),
    error('a Service type', /type is "Nodeport"/, (r) => (r.service.spec.type = 'Nodeport')),
    error('a failure policy', /failurePolicy is "fail"/, (r) => (r.webhooks[0].failurePolicy = 'fail')),
    error(
      "a Deployment's strategy on a DaemonSet",
      /"Recreate"/,
      (r) => (r.daemonSet.spec.updateStrategy = { type: 'Recreate' }),
    ),
    error('an effect', /"NoSchedul"/, (r) => (r.pod(PLUGIN).tolerations[0].effect = 'NoSchedul')),
    quiet('an empty value, which takes the default', (r) => (r.container(EXTENDER).imagePullPolicy = '')),
  ],
};
