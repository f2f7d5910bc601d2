/** A label matcher for exactly this value. A JSON string is also a PromQL string. */
export function equals(label: string, value: string): string {
  return `${label}=${JSON.stringify(value)}`;
}

export function select(metric: string, ...matchers: readonly string[]): string {
  return `${metric}{${matchers.join(', ')}}`;
}

/**
 * One series for each combination of these labels. Several replicas of the scheduler, and for a while an old pod and
 * its successor, report the same cards and bookings, so a plain sum would count them twice.
 */
export function once(labels: string, series: string): string {
  return `max by (${labels}) (${series})`;
}

/** The labels that identify a card, and a container's part of one. */
export const CARD = 'node, device_type, device_uuid';
export const CONTAINER_ON_CARD = 'namespace, pod, container, node, device_uuid, vdevice_index';

/** The `job` labels of the two exporters: the Prometheus Operator gives each its Service's name. */
export interface Jobs {
  readonly scheduler: string;
  /** Absent without NVIDIA's device plugin. */
  readonly plugin?: string;
}

/** The ServiceMonitor of a node agent gives its targets these labels, which Prometheus otherwise drops. */
export const AGENT_TARGET_LABELS = {
  node: '__meta_kubernetes_pod_node_name',
  pod_ready: '__meta_kubernetes_pod_ready',
};
