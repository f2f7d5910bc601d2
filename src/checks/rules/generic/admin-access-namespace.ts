import type { Rule } from '../../rule';

const LABEL = 'resource.kubernetes.io/admin-access';
const LABEL_ON_1_33 = 'resource.k8s.io/admin-access';
const ENFORCED_SINCE = 33;

export const adminAccessNamespace: Rule = {
  id: 'admin-access-namespace',
  topic: 'DRA',
  summary: 'A claim asks for `adminAccess` in a namespace without the admin-access label',
  why: `The API server refuses the claim or template. The label is \`${LABEL_ON_1_33}\` on Kubernetes 1.33 and \`${LABEL}\` from 1.34.`,
  severities: {
    error: 'when the Namespace is here and lacks the label',
    warning: 'when it is not among the objects, and before Kubernetes 1.33',
  },
  fix: `Label the namespace \`${LABEL}: "true"\`, or drop adminAccess. If the Namespace is made elsewhere, declare it as external.`,
  *check(index, { kubeMinor }) {
    const isEnforced = (kubeMinor ?? Infinity) >= ENFORCED_SINCE;
    const keys =
      kubeMinor === ENFORCED_SINCE ? [LABEL_ON_1_33] : kubeMinor && isEnforced ? [LABEL] : [LABEL, LABEL_ON_1_33];
    for (const claim of index.all('ResourceClaim', 'ResourceClaimTemplate')) {
      const spec = claim.kind === 'ResourceClaim' ? claim.get('spec') : claim.get('spec', 'spec');
      const at = spec
        .get('devices', 'requests')
        .items.flatMap((request) => [request.get('adminAccess'), request.get('exactly', 'adminAccess')])
        .find(({ isTrue }) => isTrue);
      const namespace = index.find('Namespace', claim.namespace);
      const isLabelled = namespace
        ? keys.some((key) => namespace.labels.get(key) === 'true')
        : index.isExternal('Namespace', claim.namespace);
      if (!at || isLabelled) continue;
      const lack = namespace ? `${namespace} lacks` : 'its Namespace is not among the objects, and may lack';
      yield {
        severity: namespace && isEnforced ? 'error' : 'warning',
        at,
        related: namespace?.get('metadata', 'labels'),
        message: `${claim} asks for adminAccess, but ${lack} the label ${keys[0]}=true.`,
        remedy: namespace && `Label the namespace \`${keys[0]}: "true"\`, or drop adminAccess.`,
      };
    }
  },
};
