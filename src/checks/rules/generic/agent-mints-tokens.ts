import { Account, formatAccount, Grant, rbacOf } from '../../../manifest/rbac';
import { unique } from '../../../util/data';
import type { CheckIndex } from '../../check-index';
import type { Severity } from '../../finding';
import {
  accessesFor,
  CROSS_NODE_WRITES,
  grantForWrite,
  openWrites,
  perAccount,
  TOKEN_REQUEST,
} from '../../links/agent-writes';
import { daemonSetsIn } from '../../links/pods';
import { nameSome } from '../../report/text';
import type { Rule } from '../../rule';

export const agentMintsTokens: Rule = {
  id: 'agent-mints-tokens',
  topic: 'Identity',
  summary: 'A node agent can request ServiceAccount tokens',
  why: "It can ask for a token bound to its peer's pod on another node, which defeats every policy keyed on the node's name. With another ServiceAccount's token it gains that one's permissions.",
  severities: {
    warning: 'unless an enforced admission policy looks at its token requests',
    info: 'when the grant is limited to other ServiceAccounts, and the objects let those write no Node or pod',
  },
  fix: 'Remove the grant on serviceaccounts/token, and mount a projected token instead.',
  *check(index, { kubeMinor }) {
    const mintingOf = perAccount((account) => minting(index, account, kubeMinor));
    for (const agent of daemonSetsIn(index)) {
      const found = mintingOf(agent);
      if (!found) continue;
      const { severity, grant, limit } = found;
      yield {
        severity,
        at: agent.accountField,
        related: grant.binding.get('roleRef'),
        message: `${agent} runs as ${formatAccount(agent.account)}, which ${grant.binding} lets create serviceaccounts/token${limit}.`,
      };
    }
  },
};

function minting(
  index: CheckIndex,
  account: Account,
  kubeMinor: number | undefined,
): { severity: Severity; grant: Grant; limit: string } | undefined {
  const [unlimited] = openWrites(index, account, [TOKEN_REQUEST], kubeMinor);
  if (unlimited) return { severity: 'warning', grant: unlimited.grant, limit: '' };
  const [limited] = openWrites(index, account, [TOKEN_REQUEST], kubeMinor, { isForAnyName: true });
  if (!limited) return undefined;
  const names = unique(accessesFor(TOKEN_REQUEST).flatMap((access) => rbacOf(index).namesFor(account, access)));
  const { namespace } = limited.grant.binding;
  const isPowerful = (name: string): boolean =>
    name === account.name || CROSS_NODE_WRITES.some((write) => grantForWrite(index, { name, namespace }, write));
  return {
    severity: names.some(isPowerful) ? 'warning' : 'info',
    grant: limited.grant,
    limit: ` for ${nameSome(names)} only`,
  };
}
