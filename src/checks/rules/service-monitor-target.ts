import { formatSelector, labelSelector } from '../../manifest/selector';
import { runsHami } from '../hami/components';
import { callsFor } from '../links/calls';
import { brokenLink, listenerFaults } from '../links/faults';
import { monitoredServices, portsOf, selectedBy } from '../links/services';
import type { Rule } from '../rule';

export const serviceMonitorTarget: Rule = {
  id: 'service-monitor-target',
  topic: 'Ports',
  summary: 'A ServiceMonitor finds no Service, port or metrics',
  why: 'Prometheus gets no target, so nothing is even reported as down.',
  severities: { error: "for a Service of HAMi's", warning: 'for any other, and when no Service matches' },
  fix: "Select the Service by its own labels, and name the Service's port that leads to the metrics.",
  *check(index) {
    for (const monitor of index.all('ServiceMonitor').filter((each) => monitoredServices(index, each).length === 0)) {
      const at = monitor.get('spec', 'selector');
      const message = `${monitor} selects ${formatSelector(labelSelector(at))}, which no Service among the objects matches.`;
      yield { severity: 'warning', at, message };
    }
    for (const { address, at, backends } of callsFor(index, 'metrics')) {
      if (address) {
        for (const backend of backends) yield* listenerFaults(backend, address, at, String(at.owner));
        continue;
      }
      const [service] = monitoredServices(index, at.owner);
      // Only a name must be the Service's: a target port may be any that the pod declares.
      if (!service || at.path.at(-1) !== 'port') continue;
      const names = portsOf(index, service).flatMap(({ field }) => field.get('name').text ?? []);
      yield {
        severity: brokenLink(selectedBy(index, service).some(runsHami)),
        at,
        related: service.get('spec', 'ports'),
        message: `${at.owner} scrapes the port named "${at.numberOrText}", but the port names of ${service} are: ${names.join(', ') || 'none'}.`,
      };
    }
  },
};
