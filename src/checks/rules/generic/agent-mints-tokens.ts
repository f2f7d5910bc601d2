import { formatAccount } from '../../../manifest/rbac';
import { openWrites, TOKEN_REQUEST } from '../../links/agent-writes';
import { daemonSetsIn } from '../../links/pods';
import type { Rule } from '../../rule';

export const agentMintsTokens: Rule = {
  id: 'agent-mints-tokens',
  topic: 'Identity',
  summary: 'A node agent can request service account tokens',
  why: "It can ask for a token bound to its peer's pod on another node. That defeats every policy keyed on the node's name.",
  severities: { warning: 'unless an enforced admission policy looks at its token requests' },
  fix: 'Remove the grant on serviceaccounts/token, and mount a projected token instead.',
  *check(index) {
    for (const agent of daemonSetsIn(index)) {
      for (const { grant } of openWrites(index, agent, [TOKEN_REQUEST])) {
        yield {
          severity: 'warning',
          at: agent.accountField,
          related: grant.binding.get('roleRef'),
          message: `${agent} runs as ${formatAccount(agent.account)}, which ${grant.binding} lets create serviceaccounts/token.`,
        };
      }
    }
  },
};
