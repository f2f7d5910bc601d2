import type { Context } from '../context';
import type { KubeScheduler } from './resolve-kube-scheduler';
import { checkNodePort, Listener, listener, metricsListener, refuseSharedPorts } from '../common/listener';
import { checkService, Service } from '../common/resolve';
import { schedulerSettings, serviceSettings } from './settings';

export interface Listeners {
  /** For the webhook, /refit and probes. */
  readonly port: number;
  /** For /filter and /bind. It is `port` unless the release has a listener for them. */
  readonly extenderPort: number;
  readonly metrics: Listener;
  /** The lowest port that the pod binds, if that needs a privilege. */
  readonly privilegedPort?: number;
}

export interface SchedulerService extends Service {
  readonly port: number;
  readonly nodePort?: number;
}

export function resolveListeners(
  context: Context,
  kubeScheduler: KubeScheduler | undefined,
  extraArgs: readonly string[],
): Listeners {
  const settings = context.settings(schedulerSettings);
  const { port, extenderPort } = settings;
  const separate = context.release.separateListeners;
  const metrics = metricsListener(context, 'scheduler.metricsBindAddress', settings.metricsBindAddress);
  const profiles = separate && extraArgs.some((arg) => /^--profiling(=true)?$/.test(arg));
  const ports = {
    'scheduler.port': port,
    'scheduler.extenderPort': separate ? extenderPort : undefined,
    'scheduler.metricsBindAddress': metrics.port,
    'scheduler.profilingBindAddress': profiles ? listener(settings.profilingBindAddress).port : undefined,
    'scheduler.kubeScheduler': kubeScheduler?.port,
  };
  refuseSharedPorts(context, ports);

  const lowest = Math.min(...Object.values(ports).map((value) => value ?? Infinity));
  const privilegedPort = lowest < 1024 ? lowest : undefined;
  if (privilegedPort && settings.hostNetwork) {
    context.report.warn(
      'host-network',
      'scheduler.hostNetwork',
      `Only root can bind port ${privilegedPort} on the host network, so the extender runs as root. Use a port from 1024 to avoid that.`,
    );
  }
  return { port, extenderPort: separate ? extenderPort : port, metrics, privilegedPort };
}

export function resolveSchedulerService(context: Context): SchedulerService {
  const { report } = context;
  const { nodePort, ...service } = context.settings(serviceSettings);
  checkService(context, 'scheduler.service', service);
  refuseSharedPorts(context, {
    'scheduler.service.port': service.port,
    'scheduler.service.metricsPort': service.metricsPort,
  });
  if (service.type === 'NodePort') {
    checkNodePort(context, 'scheduler.service.nodePort', nodePort);
    return { ...service, nodePort };
  }
  if (context.given(serviceSettings).nodePort !== undefined) {
    report.error(
      'scheduler.service.nodePort',
      `A ${service.type} Service has no fixed node port. Remove this, or set ${report.name('scheduler.service.type')} to NodePort.`,
      'scheduler.service.type',
    );
  }
  return service;
}
