import type { Field } from '../../../manifest/field';
import type { Workload } from '../../../manifest/workload';
import type { CheckIndex } from '../../check-index';
import { metricsCallsOf } from '../../links/calls';
import { brokenLink } from '../../links/faults';
import { declaresPort, monitoredServices, unmatchedMonitor } from '../../links/monitors';
import { portsOf, selectedBy } from '../../links/services';
import type { Problem, Rule } from '../../rule';

export const serviceMonitorTarget: Rule = {
  id: 'service-monitor-target',
  topic: 'Ports',
  summary: 'A ServiceMonitor finds no Service, port or metrics',
  why: 'Prometheus gets no target, so nothing is even reported as down.',
  severities: {
    error: "for a Service of HAMi's",
    warning: 'for any other, and when no Service matches',
    info: 'when it looks only in namespaces where the objects install nothing',
  },
  fix: "Select the Service by its own labels, and name the Service's port that leads to the metrics.",
  *check(index) {
    for (const monitor of index.all('ServiceMonitor').filter((each) => monitoredServices(index, each).length === 0)) {
      yield unmatchedMonitor(index, monitor, 'Service');
    }
    for (const { address, at } of metricsCallsOf(index)) {
      if (address) continue;
      const [service] = monitoredServices(index, at.owner);
      if (!service) continue;
      const pods = monitoredServices(index, at.owner).flatMap((each) => selectedBy(index, each));
      if (at.path.at(-1) === 'targetPort') {
        yield* targetPortFaults(index, at, pods);
        continue;
      }
      const names = portsOf(index, service).flatMap(({ field }) => field.get('name').text ?? []);
      yield {
        severity: brokenLink(pods.some(index.programs.runIn)),
        at,
        related: service.get('spec', 'ports'),
        message: `${at.owner} scrapes the port named "${at.numberOrText}", but the port names of ${service} are: ${names.join(', ') || 'none'}.`,
      };
    }
  },
};

/** A target port need not be the Service's: it may be any that a pod declares. */
function* targetPortFaults(index: CheckIndex, at: Field, pods: readonly Workload[]): Iterable<Problem> {
  const declared = pods.flatMap(({ declaredPorts }) => declaredPorts);
  if (at.numberOrText === undefined || pods.length === 0 || pods.some((pod) => declaresPort(pod, at))) return;
  yield {
    severity: brokenLink(pods.some(index.programs.runIn)),
    at,
    related: declared[0],
    message: `${at.owner} scrapes the target port ${at.numberOrText}, which ${pods[0]} does not declare.`,
  };
}
