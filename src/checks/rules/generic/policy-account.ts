import { Account, formatAccount } from '../../../manifest/rbac';
import { admissionPoliciesOf, policyMatches } from '../../links/admission';
import { CROSS_NODE_WRITES, openWrites } from '../../links/agent-writes';
import { daemonSetsIn, workloadsRunningAs } from '../../links/pods';
import type { Rule } from '../../rule';

export const policyAccount: Rule = {
  id: 'policy-account',
  topic: 'Admission',
  summary: 'An admission policy is written for a service account that no workload runs as',
  why: 'The name is text inside CEL, so renaming the account leaves it behind. The policy then never fires.',
  severities: {
    error: 'when a DaemonSet in that namespace, or with an account of that name, makes the same writes unconfined',
    warning: 'otherwise',
  },
  fix: `Name the account that the DaemonSet runs as. If the workload is installed elsewhere, declare its ServiceAccount as external.`,
  *check(index, { kubeMinor }) {
    for (const policy of admissionPoliciesOf(index)) {
      const { accounts, resource } = policy;
      const isUsed = ({ name, namespace }: Account): boolean =>
        workloadsRunningAs(index, { name, namespace }).length > 0 ||
        index.isExternal('ServiceAccount', name, namespace);
      const [mention] = policy.mentions;
      // Elsewhere a name may be an exemption, but a policy for node agents that names accounts must mean one of them.
      if (
        mention &&
        accounts.length === 0 &&
        policy.readsNodeClaim &&
        !policy.mentions.some(({ account }) => isUsed(account))
      ) {
        const message = `${resource} confines a node agent, but names only account ${formatAccount(mention.account)}, which no workload runs as.`;
        yield { severity: 'warning', at: mention.at, message };
      }
      for (const { account, at } of accounts.filter((each) => !isUsed(each.account))) {
        const guarded = CROSS_NODE_WRITES.filter((write) => policyMatches(policy, write));
        const namesakes = workloadsRunningAs(index, { name: account.name }).filter(({ isDaemonSet }) => isDaemonSet);
        const agent = [...daemonSetsIn(index, account.namespace), ...namesakes].find((each) =>
          openWrites(index, each.account, guarded, kubeMinor).some(({ watchedBy }) => !watchedBy),
        );
        const other = agent
          ? ` ${agent} runs as ${formatAccount(agent.account)}, and makes those writes unconfined.`
          : '';
        yield {
          severity: agent ? 'error' : 'warning',
          at,
          related: agent?.accountField,
          message: `${resource} fires only for account ${formatAccount(account)}, which no workload runs as.${other}`,
        };
      }
    }
  },
};
