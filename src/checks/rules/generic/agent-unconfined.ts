import { Account, formatAccount } from '../../../manifest/rbac';
import type { CheckIndex } from '../../check-index';
import { POLICIES_SINCE, Write } from '../../links/admission';
import { CROSS_NODE_WRITES, formatWrite, openWrites, perAccount } from '../../links/agent-writes';
import { claimGrantsOf, GRANULAR_CLAIMS_SINCE } from '../../links/claim-grants';
import { daemonSetsIn } from '../../links/pods';
import type { Rule } from '../../rule';

export const agentUnconfined: Rule = {
  id: 'agent-unconfined',
  topic: 'Identity',
  summary: "A node agent can write other nodes' objects",
  why:
    "RBAC cannot limit a DaemonSet's ServiceAccount to one node, so a token taken from any node reaches them all. " +
    'A write counts as confined when an enforced policy for that ServiceAccount can fire on every such write. The CEL is not evaluated.',
  severities: { warning: 'when no policy matches the write', info: 'when the policy only warns or audits' },
  fix: 'Confine the ServiceAccount with ValidatingAdmissionPolicies, as `NodeAgentPolicy` does, or remove the grants.',
  *check(index, { kubeMinor = POLICIES_SINCE }) {
    const openWritesOf = perAccount((account) =>
      openWrites(index, account, CROSS_NODE_WRITES, kubeMinor).filter(
        ({ write }) => !isConfinedByServer(index, account, write, kubeMinor),
      ),
    );
    for (const agent of daemonSetsIn(index)) {
      const open = openWritesOf(agent);
      const unwatched = open.filter(({ watchedBy }) => !watchedBy);
      const listed = unwatched.length > 0 ? unwatched : open;
      const [first] = listed;
      if (!first) continue;
      const writes = listed.map(({ write }) => formatWrite(write)).join(', ');
      const lead = `${agent} runs as ${formatAccount(agent.account)}, which can ${writes} beyond its own node`;
      const watcher = first.watchedBy?.bindings[0];
      if (watcher) {
        yield {
          severity: 'info',
          at: agent.accountField,
          related: watcher.get('spec', 'validationActions'),
          message: `${lead}: ${watcher} does not deny.`,
          remedy: 'Set validationActions to Deny once the policy reports nothing.',
        };
      } else {
        yield {
          severity: 'warning',
          at: agent.accountField,
          related: first.grant.binding.get('roleRef'),
          message: `${lead}: no bound admission policy confines it.`,
          remedy:
            kubeMinor < POLICIES_SINCE
              ? 'Policies that confine it need Kubernetes 1.30. Upgrade, or waive this.'
              : undefined,
        };
      }
    }
  },
};

/** Newer servers tie claim status to the writer's node themselves, unless a grant says otherwise. */
function isConfinedByServer(index: CheckIndex, account: Account, { resource }: Write, kubeMinor: number): boolean {
  if (resource !== 'resourceclaims/status' || kubeMinor < GRANULAR_CLAIMS_SINCE) return false;
  return claimGrantsOf(index, account, {}).every((grant) => grant === 'associated-node');
}
