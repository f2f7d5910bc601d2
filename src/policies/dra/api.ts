import { PolicyRule } from '../../../imports/k8s';
import { KUBE_SINCE } from '../../manifest/kube-version';

export const DRA_GROUP = 'resource.k8s.io';

/** The version of the DRA API that a cluster serves, where it serves any. */
export function draApiVersion(minor: number): string {
  if (minor >= KUBE_SINCE.draV1) return `${DRA_GROUP}/v1`;
  return `${DRA_GROUP}/${minor >= KUBE_SINCE.draV1beta1 ? 'v1beta1' : 'v1alpha3'}`;
}

/** Every writer of claim status needs this, and from Kubernetes 1.36 also a rule for the fields that it writes. */
export const CLAIM_STATUS_RULE: PolicyRule = {
  apiGroups: [DRA_GROUP],
  resources: ['resourceclaims/status'],
  verbs: ['update', 'patch'],
};

export function deviceStatusRules(drivers: readonly string[], nodes: 'associated' | 'arbitrary'): PolicyRule[] {
  return [
    CLAIM_STATUS_RULE,
    {
      apiGroups: [DRA_GROUP],
      resources: ['resourceclaims/driver'],
      resourceNames: [...drivers],
      verbs: [`${nodes}-node:update`, `${nodes}-node:patch`],
    },
  ];
}
