import { workloadsOf } from '../../../manifest/workload';
import { failsOpen, installsOf, isPartOfHami } from '../../hami/installs';
import { passageOf, Verdict } from '../../links/network';
import type { Rule } from '../../rule';

/** A pod dials port 443 of the `kubernetes` Service, but policies see the port behind it, which is mostly one of these. */
const API_PORTS = [443, 6443];
const ADMIT_IT = "Add a rule with an `ipBlock` for the API server's addresses.";

export const apiServerBlocked: Rule = {
  id: 'api-server-blocked',
  topic: 'Network',
  summary: 'A NetworkPolicy stands between HAMi and the API server',
  why:
    "The API server has a node's address, which pod and namespace selectors do not match on most network plugins. " +
    'It is worse when the webhook fails open: GPU pods are then admitted without passing through it, and fail on their node or stay Pending.',
  severities: {
    error: 'when no rule can admit the connection',
    warning: 'when that depends on the network plugin or on the port',
  },
  fix: ADMIT_IT,
  *check(index) {
    for (const { extender, webhooks } of installsOf(index)) {
      const port = webhooks
        .flatMap(({ backends }) => backends)
        .find(({ workload }) => workload === extender.workload)?.port;
      if (port === undefined) continue;
      const { passage, policies } = passageOf(index, extender.workload, {
        direction: 'ingress',
        peer: 'API server',
        port,
      });
      if (passage === 'open') continue;
      const cause =
        passage === 'closed'
          ? 'does not admit the API server'
          : 'admits the API server only by selectors, which it may not match,';
      const isSilent = failsOpen(webhooks);
      const effect = isSilent
        ? 'The webhook fails open, so GPU pods would miss it, and then fail on their node or stay Pending.'
        : 'GPU pods would be rejected.';
      yield {
        severity: passage === 'closed' ? 'error' : 'warning',
        at: policies[0]?.get('spec', 'ingress'),
        related: webhooks[0]?.entry.get('failurePolicy'),
        message: `${policies[0]} ${cause} to the webhook on port ${port} of ${extender.workload}. ${effect}`,
        remedy: isSilent ? `${ADMIT_IT} Have the webhook fail closed for GPU pods, so that a cut shows.` : undefined,
      };
    }
    for (const workload of workloadsOf(index).filter((each) => isPartOfHami(index, each))) {
      const towards = (port?: number): Verdict =>
        passageOf(index, workload, { direction: 'egress', peer: 'API server', port });
      if (API_PORTS.some((port) => towards(port).passage === 'open')) continue;
      const { passage, policies } = towards();
      yield {
        severity: passage === 'closed' ? 'error' : 'warning',
        at: policies[0]?.get('spec', 'egress'),
        related: workload.template.get('metadata', 'labels'),
        message: `${policies[0]} limits the egress of ${workload}, and no rule ${passage === 'closed' ? 'lets' : 'surely lets'} it reach the API server.`,
      };
    }
  },
};
