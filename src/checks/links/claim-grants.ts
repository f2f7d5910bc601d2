import { NamespacedMap } from '../../manifest/namespaced-map';
import { ObjectIndex } from '../../manifest/object-index';
import { Access, Account, accountsOf, rbacOf } from '../../manifest/rbac';
import { memoize } from '../../util/maps';

export const DRA_GROUP = 'resource.k8s.io';
export const CLAIM_WRITES = ['update', 'patch'];
/** From this minor version of Kubernetes, writing a ResourceClaim's status needs a granular grant too. */
export const GRANULAR_CLAIMS_SINCE = 36;

export type ClaimGrant = 'binding' | 'associated-node' | 'arbitrary-node';

const schedulersOf = memoize((index: ObjectIndex) => {
  const accounts = new NamespacedMap<Account>();
  const grants = rbacOf(index).grants.filter(
    ({ isBuiltIn, roleName }) => isBuiltIn && roleName === 'system:kube-scheduler',
  );
  for (const account of grants.flatMap(accountsOf)) accounts.add(account.namespace, account.name, account);
  return accounts;
});

/** The granular grants on ResourceClaims that an account has, or may have. */
export function claimGrantsOf(index: ObjectIndex, account: Account, within: Access['within']): ClaimGrant[] {
  const rbac = rbacOf(index);
  // The driver's name is not known, so any will do.
  const requestFor = (kind: ClaimGrant, verb: string): Access =>
    kind === 'binding'
      ? { verb, group: DRA_GROUP, resource: 'resourceclaims/binding' }
      : { verb: `${kind}:${verb}`, group: DRA_GROUP, resource: 'resourceclaims/driver', within, isForAnyName: true };
  // The built-in role gains its grant when the cluster is upgraded.
  const isScheduler = schedulersOf(index).get(account.namespace, account.name).length > 0;
  return (['binding', 'associated-node', 'arbitrary-node'] as const).filter(
    (kind) =>
      (kind === 'binding' && isScheduler) ||
      CLAIM_WRITES.some((verb) => rbac.can(account, requestFor(kind, verb)) !== 'no'),
  );
}
