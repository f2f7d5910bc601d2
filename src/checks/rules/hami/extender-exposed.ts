import { containersOf } from '../../hami/components';
import { listenerFor, serves } from '../../hami/listeners';
import { isRestricted } from '../../links/network';
import { isExposed, portsLeadingTo } from '../../links/services';
import type { Rule } from '../../rule';

export const extenderExposed: Rule = {
  id: 'extender-exposed',
  topic: 'Ports',
  summary: "The extender's unauthenticated /filter and /bind can be reached from outside its pod",
  why: 'Whoever reaches /bind can bind pods to nodes with the rights of the scheduler. Before HAMi 2.11 it shares a port with the webhook.',
  severities: {
    warning: "from outside the cluster or on the host's network, and when --extender-bind is not on loopback",
    info: "from other pods only, on the webhook's port",
  },
  fix: 'Use a ClusterIP Service and a NetworkPolicy, or HAMi 2.11 with --extender-bind on 127.0.0.1.',
  *check(index) {
    for (const { workload } of containersOf(index, 'extender')) {
      const listener = listenerFor(workload, '/bind');
      if (!listener || listener.isLoopback) continue;
      const { port } = listener;
      const lead = `${workload} serves /filter and /bind without authentication (${listener.source})`;
      const hostPort = workload.declaredPorts.find(
        (each) => each.get('containerPort').number === port && each.get('hostPort').number,
      );
      const onNode = workload.hasHostNetwork ? workload.spec.get('hostNetwork') : hostPort;
      const service = portsLeadingTo(index, workload, port).find((each) => isExposed(each.service))?.service;
      if (service) {
        const message = `${lead}, and ${service} opens that port outside the cluster.`;
        yield { severity: 'warning', at: service.get('spec', 'type'), related: listener.at, message };
      } else if (onNode) {
        yield { severity: 'warning', at: onNode, related: listener.at, message: `${lead}, on its node's own address.` };
      } else if (!isRestricted(index, workload, port)) {
        const severity = serves(listener, '/webhook') ? 'info' : 'warning';
        yield { severity, at: listener.at, message: `${lead}, and every pod in the cluster can reach that port.` };
      }
    }
  },
};
