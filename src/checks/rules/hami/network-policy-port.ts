import type { Workload } from '../../../manifest/workload';
import { runsHami } from '../../hami/components';
import { closedPort, describeListeners, listenerFor } from '../../hami/listeners';
import { podsUnder } from '../../links/network';
import type { Rule } from '../../rule';

export const networkPolicyPort: Rule = {
  id: 'network-policy-port',
  topic: 'Ports',
  summary: 'A NetworkPolicy opens a port that HAMi does not listen on',
  why: "A policy names the pod's port, not the Service's. The port that was meant stays shut.",
  severities: { warning: 'always; the rules for what is cut off give the errors' },
  fix: "Open the port in the listen flag, which is the Service's `targetPort`.",
  *check(index) {
    for (const policy of index.all('NetworkPolicy')) {
      const pods = podsUnder(index, policy);
      const [first] = pods;
      if (!first || !pods.every(runsHami)) continue;
      for (const entry of policy.get('spec', 'ingress').items.flatMap((rule) => rule.get('ports').items)) {
        const at = entry.get('port');
        const isClosed = (workload: Workload): boolean => {
          const port = workload.portNumber(at.numberOrText);
          return port === undefined || closedPort(workload, port) !== undefined;
        };
        if (!at.exists || entry.get('endPort').exists || !pods.every(isClosed)) continue;
        const message = `${policy} opens port ${at.numberOrText}, but ${first} listens on ${describeListeners(first)}.`;
        yield { severity: 'warning', at, related: listenerFor(first, '/webhook')?.at, message };
      }
    }
  },
};
