import { ServiceMonitor } from '../common/custom-kinds';
import type { Objects } from '../common/objects';
import { AGENT_TARGET_LABELS } from './promql';

export interface ScrapedService {
  /** The ServiceMonitor's name. */
  readonly name: string;
  /** The name of the Service's metrics port. */
  readonly port: string;
  readonly isNodeAgent?: boolean;
}

/** Has Prometheus scrape a component's Service, if ServiceMonitors are on. */
export function addServiceMonitor(objects: Objects, { name, port, isNodeAgent }: ScrapedService): void {
  const { serviceMonitors } = objects.installation.monitoring;
  if (!serviceMonitors) return;
  const { labels, interval, honorLabels, labelsAgents } = serviceMonitors;
  const relabelings = Object.entries(AGENT_TARGET_LABELS).map(([targetLabel, source]) => ({
    // The CRD's default. Left out, it would show as drift.
    action: 'replace',
    sourceLabels: [source],
    targetLabel,
  }));
  const endpoint = {
    port,
    path: '/metrics',
    interval,
    honorLabels,
    relabelings: isNodeAgent && labelsAgents ? relabelings : undefined,
  };
  objects.add(
    ServiceMonitor,
    { name, labels },
    { spec: { selector: { matchLabels: objects.selector }, endpoints: [endpoint] } },
  );
}
