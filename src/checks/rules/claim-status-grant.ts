import { Access, Account, allows, formatAccount, Rbac, rbacOf, subjectAccount } from '../../manifest/rbac';
import type { Rule } from '../rule';

const ENFORCED_SINCE = 36;
const GROUP = 'resource.k8s.io';
const WRITES = ['update', 'patch'];

export const claimStatusGrant: Rule = {
  id: 'claim-status-grant',
  topic: 'DRA',
  summary: 'An account may write ResourceClaim status, but lacks the granular grant',
  why: 'From Kubernetes 1.36, changing an allocation or a reservation also needs `resourceclaims/binding`, and changing device status needs `resourceclaims/driver`.',
  severities: { error: 'from Kubernetes 1.36', warning: 'before it, or when the version is unknown' },
  fix:
    'For a scheduler, grant update and patch on resourceclaims/binding across the cluster. For a driver, grant ' +
    'associated-node:update and :patch, or arbitrary-node: for a controller, on resourceclaims/driver.',
  *check(index, { kubeMinor = 0 }) {
    const rbac = rbacOf(index);
    // Built-in roles gain the grant when the cluster is upgraded.
    for (const grant of rbac.grants.filter(({ isBuiltIn }) => !isBuiltIn)) {
      const within = { namespace: grant.binding.namespace };
      if (!WRITES.some((verb) => allows(grant, { verb, group: GROUP, resource: 'resourceclaims/status', within })))
        continue;
      for (const subject of grant.binding.get('subjects').items) {
        const account = subjectAccount(subject);
        if (!account || hasGranularGrant(rbac, account, within)) continue;
        yield {
          severity: kubeMinor >= ENFORCED_SINCE ? 'error' : 'warning',
          at: grant.role?.get('rules'),
          related: subject,
          message: `Account ${formatAccount(account)} may write resourceclaims/status, but has no grant on resourceclaims/binding or resourceclaims/driver. Kubernetes 1.36 refuses its writes.`,
        };
      }
    }
  },
};

function hasGranularGrant(rbac: Rbac, account: Account, within: Access['within']): boolean {
  const grants = rbac.grantsOf(account);
  if (grants.some(({ isBuiltIn, roleName }) => isBuiltIn && roleName === 'system:kube-scheduler')) return true;
  // The driver's name is not known, so any that the account's rules mention will do.
  const drivers = [
    undefined,
    ...new Set(grants.flatMap(({ rules }) => rules.flatMap(({ resourceNames: names }) => names))),
  ];
  const requests = WRITES.flatMap((verb): Access[] => [
    { verb, group: GROUP, resource: 'resourceclaims/binding' },
    ...['associated-node', 'arbitrary-node'].flatMap((reach) =>
      drivers.map((name) => ({
        verb: `${reach}:${verb}`,
        group: GROUP,
        resource: 'resourceclaims/driver',
        within,
        name,
      })),
    ),
  ]);
  return requests.some((request) => rbac.can(account, request) !== 'no');
}
