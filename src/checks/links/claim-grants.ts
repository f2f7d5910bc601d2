import type { ObjectIndex } from '../../manifest/object-index';
import { Access, Account, rbacOf } from '../../manifest/rbac';
import { resourceNamesOf } from './agent-writes';

export const DRA_GROUP = 'resource.k8s.io';
export const CLAIM_WRITES = ['update', 'patch'];
/** From this minor version of Kubernetes, writing a ResourceClaim's status needs a granular grant too. */
export const GRANULAR_CLAIMS_SINCE = 36;

export type ClaimGrant = 'binding' | 'associated-node' | 'arbitrary-node';

/** The granular grants on ResourceClaims that an account has, or may have. */
export function claimGrantsOf(index: ObjectIndex, account: Account, within: Access['within']): ClaimGrant[] {
  const rbac = rbacOf(index);
  const grants = rbac.grantsOf(account);
  // The driver's name is not known, so any that the account's rules mention will do.
  const drivers = [undefined, ...resourceNamesOf(grants)];
  const requestsFor = (kind: ClaimGrant, verb: string): Access[] =>
    kind === 'binding'
      ? [{ verb, group: DRA_GROUP, resource: 'resourceclaims/binding' }]
      : drivers.map((name) => ({
          verb: `${kind}:${verb}`,
          group: DRA_GROUP,
          resource: 'resourceclaims/driver',
          within,
          name,
        }));
  // The built-in role gains its grant when the cluster is upgraded.
  const isScheduler = grants.some(({ isBuiltIn, roleName }) => isBuiltIn && roleName === 'system:kube-scheduler');
  return (['binding', 'associated-node', 'arbitrary-node'] as const).filter(
    (kind) =>
      (kind === 'binding' && isScheduler) ||
      CLAIM_WRITES.flatMap((verb) => requestsFor(kind, verb)).some((request) => rbac.can(account, request) !== 'no'),
  );
}
