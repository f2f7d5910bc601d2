import { COMPONENTS } from '../names';
import type { Affinity, StringMap, UpdateStrategy } from '../props/kubernetes';
import type { DisruptionBudgetProps, GpuPolicy, NetworkPolicyProps } from '../props/scheduler';
import type { Context, ValidSchedulerProps } from './context';
import { KubeScheduler, resolveKubeScheduler } from './kube-scheduler';
import { Listener, listener, metricsListener } from './listener';
import * as workload from './workload';

export interface Scheduler {
  readonly name: string;
  readonly account: workload.Account;
  readonly pod: workload.Pod;
  readonly extender: workload.Container;
  readonly kubeScheduler?: KubeScheduler;
  readonly replicas: number;
  readonly leaderElection: boolean;
  readonly disruptionBudget?: DisruptionBudgetProps;
  readonly strategy: UpdateStrategy<'Recreate'>;
  readonly nodeName?: string;
  readonly hostNetwork: boolean;
  /** For the webhook, /refit and probes. */
  readonly port: number;
  /** For /filter and /bind. It is `port` unless the release has a listener for them. */
  readonly extenderPort: number;
  readonly metrics: Listener;
  readonly profiling: Listener;
  /** The lowest port that the pod binds, if that needs a privilege. */
  readonly privilegedPort?: number;
  readonly nodePolicy: string;
  readonly gpuPolicy: readonly GpuPolicy[];
  readonly nodeAffinityScoreWeight: number;
  readonly forceOverwriteDefaultScheduler: boolean;
  readonly nodeLabelSelector: StringMap;
  readonly nodeLockTimeout: string;
  readonly extenderTimeoutSeconds: number;
  /** Flags that are passed only when their prop is given. */
  readonly tuning: Readonly<Record<string, string | number | undefined>>;
  readonly livenessProbe: boolean;
  readonly service: workload.Service & { readonly port: number; readonly nodePort?: number };
  readonly networkPolicy?: NetworkPolicyProps;
}

export const DEFAULT_METRICS_PORT = 9395;
export const DEFAULT_NODE_PORT = 31998;

const TUNING = {
  '--node-lock-timeout': 'nodeLockTimeout',
  '--node-lock-retry-timeout': 'nodeLockRetryTimeout',
  '--kube-qps': 'kubeQps',
  '--kube-burst': 'kubeBurst',
  '--kube-timeout': 'kubeTimeoutSeconds',
} as const;

const GENERATED: workload.Generated = {
  '--http_bind': 'scheduler.port',
  '--cert_file': undefined,
  '--key_file': undefined,
  '--scheduler-name': 'scheduler.name',
  '--metrics-bind-address': 'scheduler.metricsBindAddress',
  '--profiling-bind-address': 'scheduler.profilingBindAddress',
  '--node-scheduler-policy': 'scheduler.nodePolicy',
  '--gpu-scheduler-policy': 'scheduler.gpuPolicy',
  '--device-config-file': 'devices.rawConfig',
  '--leader-elect': 'scheduler.leaderElection',
  '--leader-elect-resource-name': 'scheduler.name',
  '--leader-elect-resource-namespace': 'namespace',
  '--device-plugin-namespace': 'namespace',
  '--device-plugin-service-account': 'devicePlugin.serviceAccount',
  '--enable-ascend': 'devices.ascend.enabled',
  '--enable-iluvatar': 'devices.iluvatar.enabled',
  POD_NAME: undefined,
  POD_NAMESPACE: undefined,
};

/** Preferred only, so that replicas and rollouts still fit on a single node. */
const SPREAD_REPLICAS: Affinity = {
  podAntiAffinity: {
    preferredDuringSchedulingIgnoredDuringExecution: [
      {
        weight: 100,
        podAffinityTerm: {
          labelSelector: {
            matchExpressions: [{ key: 'app.kubernetes.io/component', operator: 'In', values: [COMPONENTS.scheduler] }],
          },
          topologyKey: 'kubernetes.io/hostname',
        },
      },
    ],
  },
};

export function resolveScheduler(context: Context): Scheduler {
  const given = context.props.scheduler ?? {};
  const kubeScheduler = resolveKubeScheduler(context);
  const replication = resolveReplication(context, given, kubeScheduler !== undefined);
  const tuned = Object.entries(TUNING).filter(([, prop]) => given[prop] !== undefined);
  const extender = workload.resolveContainer(
    context,
    'scheduler.extender',
    given.extender,
    workload.hamiImage(context, given.extender?.image),
    {
      ...GENERATED,
      // A scheduler outside the pod needs this listener moved, and then nothing of ours dials it.
      ...(kubeScheduler && { '--extender-bind': 'scheduler.extenderPort' }),
      ...Object.fromEntries(tuned.map(([flag, prop]) => [flag, `scheduler.${prop}`])),
    },
    ['--debug', '-v=4'],
  );
  const defaults = {
    priorityClassName: workload.CRITICAL,
    affinity: replication.leaderElection ? SPREAD_REPLICAS : {},
  };
  const images = [...(kubeScheduler ? [kubeScheduler.image] : []), extender.image];
  // A second pod cannot bind the node's ports while the first still holds them.
  const rollingUpdate = given.hostNetwork
    ? { maxSurge: 0, maxUnavailable: 1 }
    : { maxSurge: '25%', maxUnavailable: '25%' };
  return {
    name: given.name ?? 'hami-scheduler',
    account: workload.resolveAccount(given.serviceAccount, context.names.scheduler),
    pod: workload.resolvePod(context, 'scheduler', given, defaults, images),
    extender,
    kubeScheduler,
    ...replication,
    strategy: workload.resolveStrategy(context, 'scheduler.strategy', given.strategy, rollingUpdate),
    nodeName: given.nodeName,
    hostNetwork: given.hostNetwork ?? false,
    ...resolveListeners(context, given, kubeScheduler, extender.extraArgs),
    nodePolicy: given.nodePolicy ?? 'binpack',
    gpuPolicy: given.gpuPolicy ?? ['spread'],
    nodeAffinityScoreWeight: given.nodeAffinityScoreWeight ?? 0,
    forceOverwriteDefaultScheduler: given.forceOverwriteDefaultScheduler ?? true,
    nodeLabelSelector: given.nodeLabelSelector ?? {},
    nodeLockTimeout: given.nodeLockTimeout ?? '5m',
    extenderTimeoutSeconds: resolveExtenderTimeout(context, given),
    tuning: Object.fromEntries(tuned.map(([flag, prop]) => [flag, given[prop]])),
    livenessProbe: given.livenessProbe ?? false,
    service: resolveService(context, given),
    networkPolicy: resolveNetworkPolicy(context, given),
  };
}

function resolveReplication(
  { report }: Context,
  given: ValidSchedulerProps,
  hasElector: boolean,
): Pick<Scheduler, 'replicas' | 'leaderElection' | 'disruptionBudget'> {
  const { replicas = 1, leaderElection = hasElector } = given;
  if (leaderElection && !hasElector) {
    report.error(
      'scheduler.leaderElection',
      `Only kube-scheduler takes the Lease, so no pod would lead and the Service would be empty. Set this to false, or ${report.name('scheduler.kubeScheduler.enabled')} to true.`,
    );
  }
  if (replicas > 1 && !leaderElection) {
    report.error(
      'scheduler.replicas',
      `Without leader election, ${replicas} replicas would hand out the same GPU twice. Set this to 1, or switch on ${report.name('scheduler.leaderElection')} and kube-scheduler.`,
    );
  }
  if (!hasElector && given.leaderElection === undefined) {
    report.note(
      'scheduler.kubeScheduler.enabled',
      'Leader election is off too, because only kube-scheduler takes the Lease.',
    );
  }
  if (replicas === 0) report.warn('scheduler.replicas', 'With no replica, accelerator pods are not scheduled.');
  if (replicas <= 1) {
    report.unused(
      'scheduler.disruptionBudget',
      given.disruptionBudget,
      'a budget for one replica would block every drain',
    );
    return { replicas, leaderElection };
  }
  const disruptionBudget = disruptionBudgetOf(given);
  const { minAvailable, maxUnavailable } = disruptionBudget;
  if (minAvailable === '100%' || Number(minAvailable) >= replicas || parseInt(String(maxUnavailable)) === 0) {
    report.warn(
      'scheduler.disruptionBudget',
      'This budget allows no eviction, so it blocks every drain. Leave room for one.',
    );
  }
  return { replicas, leaderElection, disruptionBudget };
}

/** The budget that several replicas get. */
export function disruptionBudgetOf({ disruptionBudget = {} }: ValidSchedulerProps = {}): DisruptionBudgetProps {
  return Object.keys(disruptionBudget).length > 0 ? disruptionBudget : { minAvailable: 1 };
}

function resolveListeners(
  context: Context,
  given: ValidSchedulerProps,
  kubeScheduler: KubeScheduler | undefined,
  extraArgs: readonly string[],
): Pick<Scheduler, 'port' | 'extenderPort' | 'metrics' | 'profiling' | 'privilegedPort'> {
  const { port = 9443, extenderPort = 9444 } = given;
  const separate = context.release.separateListeners;
  const metrics = metricsListener(
    context,
    'scheduler.metricsBindAddress',
    given.metricsBindAddress ?? `:${DEFAULT_METRICS_PORT}`,
  );
  const profiling = listener(given.profilingBindAddress ?? '127.0.0.1:6060');
  const profiles = separate && extraArgs.some((arg) => /^--profiling(=true)?$/.test(arg));
  const ports = {
    'scheduler.port': port,
    'scheduler.extenderPort': separate ? extenderPort : undefined,
    'scheduler.metricsBindAddress': metrics.port,
    'scheduler.profilingBindAddress': profiles ? profiling.port : undefined,
    'scheduler.kubeScheduler': kubeScheduler?.port,
  };
  workload.refuseSharedPorts(context, ports);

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

const SECONDS: Readonly<Record<string, number>> = { h: 3600, m: 60, s: 1, ms: 1e-3 };

function resolveExtenderTimeout({ report }: Context, given: ValidSchedulerProps): number {
  const { extenderTimeoutSeconds = 30, nodeLockRetryTimeout = '28s' } = given;
  const parts = [...nodeLockRetryTimeout.matchAll(/([\d.]+)(\D+)/g)];
  const retrySeconds = parts.reduce((sum, [, amount, unit = '']) => sum + Number(amount) * (SECONDS[unit] ?? 0), 0);
  if (retrySeconds >= extenderTimeoutSeconds) {
    report.warn(
      'scheduler.extenderTimeoutSeconds',
      `kube-scheduler gives up after ${extenderTimeoutSeconds}s, while a bind waits ${nodeLockRetryTimeout} for its node. Raise this, or lower ${report.name('scheduler.nodeLockRetryTimeout')}.`,
    );
  }
  return extenderTimeoutSeconds;
}

function resolveService(context: Context, { service: given = {} }: ValidSchedulerProps): Scheduler['service'] {
  const { report } = context;
  const service = { ...workload.resolveService(context, 'scheduler.service', given, 31993), port: given.port ?? 443 };
  workload.refuseSharedPorts(context, {
    'scheduler.service.port': service.port,
    'scheduler.service.metricsPort': service.metricsPort,
  });
  if (service.type === 'NodePort') {
    const { nodePort = DEFAULT_NODE_PORT } = given;
    workload.checkNodePort(context, 'scheduler.service.nodePort', nodePort);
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

function resolveNetworkPolicy({ props, report }: Context, given: ValidSchedulerProps): NetworkPolicyProps | undefined {
  const path = 'scheduler.networkPolicy';
  const policy = given.networkPolicy;
  if (!policy?.enabled) return void report.unused(path, policy, 'the NetworkPolicy is not enabled');
  if (props.webhook?.enabled !== false && !policy.apiServerCidrs?.length) {
    report.warn(
      `${path}.enabled`,
      `Many CNIs do not match a host-network API server by selector, so the webhook may be cut off. Set ${report.name(`${path}.apiServerCidrs`)}.`,
    );
  }
  if (given.hostNetwork) {
    report.warn(
      `${path}.enabled`,
      'Most CNIs do not apply a NetworkPolicy to a pod on the host network. Use a host firewall.',
    );
  }
  if (props.devicePlugin?.hostNetwork && props.devicePlugin.numaRefit?.enabled && !policy.extraFrom?.length) {
    report.warn(
      `${path}.enabled`,
      `Many CNIs do not match a host-network plugin by selector, so refit may be cut off. Give the nodes' addresses in ${report.name(`${path}.extraFrom`)}.`,
    );
  }
  return policy;
}
