import type { Context } from '../context';
import type { KubeScheduler } from './resolve-kube-scheduler';
import { Listener, listener, metricsListener, refuseSharedPorts } from '../common/listener';
import { schedulerSettings } from './settings';

export interface Listeners {
  /** For the webhook, /refit and probes. */
  readonly port: number;
  /** For /filter and /bind. It is `port` unless the release has a listener for them. */
  readonly extenderPort: number;
  readonly metrics: Listener;
  /** The lowest port that the pod binds, if that needs a privilege. */
  readonly privilegedPort?: number;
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
