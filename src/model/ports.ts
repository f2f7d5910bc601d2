/** Every default port. Whatever dials one takes it from the resolved installation. */
export const PORTS = {
  /** The extender's webhook, /refit and probes. */
  scheduler: 9443,
  schedulerService: 443,
  schedulerNode: 31998,
  /** /filter and /bind, where they have a listener of their own. */
  extender: 9444,
  schedulerMetrics: 9395,
  schedulerMetricsService: 31993,
  profiling: 6060,
  kubeScheduler: 10259,
  /** On a control-plane node, the cluster's own scheduler has the usual port. */
  kubeSchedulerOnHost: 10359,
  monitor: 9394,
  monitorService: 31992,
} as const;

/** Whether a port is in the range that API servers allow for node ports by default. */
export function isNodePort(port: number): boolean {
  return port >= 30000 && port <= 32767;
}
