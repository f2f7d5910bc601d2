import { PORTS } from '../ports';
import type { Context, ValidSchedulerProps } from './context';
import type { KubeScheduler } from './kube-scheduler';
import { checkNodePort, Listener, listener, metricsListener, refuseSharedPorts } from './listener';
import { resolveService, Service } from './workload';

export interface Listeners {
  /** For the webhook, /refit and probes. */
  readonly port: number;
  /** For /filter and /bind. It is `port` unless the release has a listener for them. */
  readonly extenderPort: number;
  readonly metrics: Listener;
  readonly profiling: Listener;
  /** The lowest port that the pod binds, if that needs a privilege. */
  readonly privilegedPort?: number;
}

export interface SchedulerService extends Service {
  readonly port: number;
  readonly nodePort?: number;
}

export function resolveListeners(
  context: Context,
  given: ValidSchedulerProps,
  kubeScheduler: KubeScheduler | undefined,
  extraArgs: readonly string[],
): Listeners {
  const { port = PORTS.scheduler, extenderPort = PORTS.extender } = given;
  const separate = context.release.separateListeners;
  const metrics = metricsListener(
    context,
    'scheduler.metricsBindAddress',
    given.metricsBindAddress ?? `:${PORTS.schedulerMetrics}`,
  );
  const profiling = listener(given.profilingBindAddress ?? `127.0.0.1:${PORTS.profiling}`);
  const profiles = separate && extraArgs.some((arg) => /^--profiling(=true)?$/.test(arg));
  const ports = {
    'scheduler.port': port,
    'scheduler.extenderPort': separate ? extenderPort : undefined,
    'scheduler.metricsBindAddress': metrics.port,
    'scheduler.profilingBindAddress': profiles ? profiling.port : undefined,
    'scheduler.kubeScheduler': kubeScheduler?.port,
  };
  refuseSharedPorts(context, ports);

  const lowest = Math.min(...Object.values(ports).map((value) => value ?? Infinity));
  const privilegedPort = lowest < 1024 ? lowest : undefined;
  if (privilegedPort && given.hostNetwork) {
    context.report.warn(
      'scheduler.hostNetwork',
      `Only root can bind port ${privilegedPort} on the host network, so the extender runs as root. Use a port from 1024 to avoid that.`,
    );
  }
  return { port, extenderPort: separate ? extenderPort : port, metrics, profiling, privilegedPort };
}

export function resolveSchedulerService(
  context: Context,
  { service: given = {} }: ValidSchedulerProps,
): SchedulerService {
  const { report } = context;
  const service = {
    ...resolveService(context, 'scheduler.service', given, PORTS.schedulerMetricsService),
    port: given.port ?? PORTS.schedulerService,
  };
  refuseSharedPorts(context, {
    'scheduler.service.port': service.port,
    'scheduler.service.metricsPort': service.metricsPort,
  });
  if (service.type === 'NodePort') {
    const { nodePort = PORTS.schedulerNode } = given;
    checkNodePort(context, 'scheduler.service.nodePort', nodePort);
    return { ...service, nodePort };
  }
  if (given.nodePort !== undefined) {
    report.error(
      'scheduler.service.nodePort',
      `A ${service.type} Service has no fixed node port. Remove this, or set ${report.name('scheduler.service.type')} to NodePort.`,
    );
  }
  return service;
}
