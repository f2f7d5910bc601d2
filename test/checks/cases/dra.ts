import { object, Render, rule } from '../renders';
import { Cases, error, onKubernetes, quiet, warning } from './case';

const GROUP = 'resource.k8s.io';
const writer =
  (...more: object[]) =>
  (r: Render) =>
    r.pluginRules.push(rule(GROUP, 'resourceclaims/status', 'update'), ...more);
const claim =
  (labels?: object, kind = 'ResourceClaim') =>
  (r: Render) => {
    const spec = {
      devices: {
        requests: [
          { name: 'all', ...(kind === 'ResourceClaim' ? { exactly: { adminAccess: true } } : { adminAccess: true }) },
        ],
      },
    };
    r.add(object(`${GROUP}/v1`, kind, 'monitor', { spec: kind === 'ResourceClaim' ? spec : { spec } }));
    if (labels) r.add({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'kube-system', labels } });
  };
const OLD_LABEL = { 'resource.k8s.io/admin-access': 'true' };

export const DRA: Cases = {
  'claim-status-grant': [
    error('on 1.36', /kube-system\/hami-device-plugin may write/, writer(), onKubernetes('1.36')),
    error(
      'a plain verb on the driver subresource',
      /may write/,
      writer(rule(GROUP, 'resourceclaims/driver', 'update')),
      onKubernetes('1.36'),
    ),
    warning('before 1.36', /1\.36 refuses/, writer()),
    quiet(
      "a node driver's grant",
      writer({ ...rule(GROUP, 'resourceclaims/driver', 'associated-node:update'), resourceNames: ['gpu.example.com'] }),
    ),
    quiet("a scheduler's grant", writer(rule(GROUP, 'resourceclaims/binding', 'patch'))),
  ],
  'admin-access-namespace': [
    error("1.33's label on 1.34", /lacks the label resource\.kubernetes\.io/, claim(OLD_LABEL)),
    error('a template in the beta shape', /ResourceClaimTemplate/, claim({}, 'ResourceClaimTemplate')),
    warning('a namespace that is not here', /may lack/, claim()),
    quiet('the label', claim({ 'resource.kubernetes.io/admin-access': 'true' })),
    quiet("1.33's label on 1.33", claim(OLD_LABEL), onKubernetes('1.33')),
  ],
};
