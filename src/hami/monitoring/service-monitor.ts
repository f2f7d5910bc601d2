import type { StringMap } from '../../settings/kubernetes-types';
import { ServiceMonitor } from '../common/custom-kinds';
import type { Objects } from '../common/objects';
import { AGENT_TARGET_LABELS } from './promql';

export interface ScrapedService {
  /** The ServiceMonitor's name. */
  readonly name: string;
  /** The name of the Service's metrics port. */
  readonly port: string;
  readonly isNodeAgent?: boolean;
  /** Only the pods with these labels are scraped. */
  readonly scrapedPods?: StringMap;
}

/** Has Prometheus scrape a component's Service, if ServiceMonitors are on. */
export function addServiceMonitor(
  objects: Objects,
  { name, port, isNodeAgent, scrapedPods = {} }: ScrapedService,
): void {
  const { serviceMonitors } = objects.installation.monitoring;
  if (!serviceMonitors) return;
  const { labels, interval, honorLabels, labelsAgents } = serviceMonitors;
  const targetLabels = Object.entries(AGENT_TARGET_LABELS).map(([targetLabel, source]) => ({
    // The CRD's default. Left out, it would show as drift.
    action: 'replace',
    sourceLabels: [source],
    targetLabel,
  }));
  const filters = Object.entries(scrapedPods).map(([key, value]) => ({
    action: 'keep',
    sourceLabels: [`__meta_kubernetes_pod_label_${key.replace(/\W/g, '_')}`],
    regex: value,
  }));
  const relabelings = [...filters, ...(isNodeAgent && labelsAgents ? targetLabels : [])];
  const endpoint = {
    port,
    path: '/metrics',
    interval,
    honorLabels,
    relabelings: relabelings.length > 0 ? relabelings : undefined,
  };
  objects.add(
    ServiceMonitor,
    { name, labels },
    { spec: { selector: { matchLabels: objects.selector }, endpoints: [endpoint] } },
  );
}
