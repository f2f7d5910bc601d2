import { allows, formatAccount, rbacOf, subjectAccount } from '../../../manifest/rbac';
import { CLAIM_WRITES, claimGrantsOf, DRA_GROUP, GRANULAR_CLAIMS_SINCE } from '../../links/claim-grants';
import type { Rule } from '../../rule';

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
    // Built-in roles gain the grant when the cluster is upgraded.
    for (const grant of rbacOf(index).grants.filter(({ isBuiltIn }) => !isBuiltIn)) {
      const within = { namespace: grant.binding.namespace };
      if (
        !CLAIM_WRITES.some((verb) =>
          allows(grant, { verb, group: DRA_GROUP, resource: 'resourceclaims/status', within }),
        )
      )
        continue;
      for (const subject of grant.binding.get('subjects').items) {
        const account = subjectAccount(subject);
        if (!account || claimGrantsOf(index, account, within).length > 0) continue;
        yield {
          severity: kubeMinor >= GRANULAR_CLAIMS_SINCE ? 'error' : 'warning',
          at: grant.role?.get('rules'),
          related: subject,
          message: `Account ${formatAccount(account)} may write resourceclaims/status, but has no grant on resourceclaims/binding or resourceclaims/driver. Kubernetes 1.36 refuses its writes.`,
        };
      }
    }
  },
};
