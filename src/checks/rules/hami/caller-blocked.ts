import type { Workload } from '../../../manifest/workload';
import { callsOf } from '../../hami/calls';
import { runsHami } from '../../hami/components';
import { Connection, DNS_PORT, passageOf } from '../../links/network';
import type { Rule } from '../../rule';

export const callerBlocked: Rule = {
  id: 'caller-blocked',
  topic: 'Network',
  summary: 'A NetworkPolicy cuts the plugin, kube-scheduler or Prometheus off from HAMi',
  why: 'The calls time out. The policies of both pods must admit a connection, and a Service name needs DNS as well.',
  severities: {
    error: 'when no rule can admit the plugin or kube-scheduler',
    warning: 'when in doubt, and for Prometheus',
  },
  fix: "Add a rule for the caller's pods, on the port that the Service targets.",
  *check(index) {
    for (const call of callsOf(index).filter(({ purpose }) => purpose !== 'webhook')) {
      const caller = typeof call.caller === 'string' ? undefined : call.caller.workload;
      for (const { workload, port } of call.backends.filter(
        (backend) => runsHami(backend.workload) && backend.workload !== caller,
      )) {
        const legs: [Workload, Connection, string][] = [
          [workload, { direction: 'ingress', peer: caller ?? 'anyone', port }, `port ${port} of ${workload}`],
        ];
        if (caller) legs.push([caller, { direction: 'egress', peer: workload, port }, `port ${port} of ${workload}`]);
        if (caller && call.serviceRef)
          legs.push([caller, { direction: 'egress', peer: 'anyone', port: DNS_PORT, protocol: 'UDP' }, 'DNS']);
        for (const [pod, connection, goal] of legs) {
          const { passage, policies } = passageOf(index, pod, connection);
          if (passage === 'open') continue;
          yield {
            severity: passage === 'closed' && caller ? 'error' : 'warning',
            at: policies[0]?.get('spec', connection.direction),
            related: call.at,
            message: `${policies[0]} ${passage === 'closed' ? 'does' : 'may'} not let ${caller ?? call.caller} reach ${goal}, which its ${call.purpose} calls need.`,
          };
        }
      }
    }
  },
};
