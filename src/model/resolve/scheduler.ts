import { COMPONENTS } from '../names';
import type { Affinity, StringMap } from '../../settings/kubernetes-types';
import type { GpuPolicy, NetworkPolicyProps } from '../props/scheduler';
import type { Context, ValidSchedulerProps } from './context';
import { hamiImage } from './image';
import { KubeScheduler, resolveKubeScheduler } from './kube-scheduler';
import { resolveNetworkPolicy } from './network-policy';
import { Listeners, resolveListeners, resolveSchedulerService, SchedulerService } from './scheduler-ports';
import { Replication, resolveReplication } from './scheduler-replicas';
import * as workload from './workload';

export interface Scheduler extends Replication, Listeners {
  readonly name: string;
  readonly account: workload.Account;
  readonly pod: workload.Pod;
  readonly extender: workload.Container;
  readonly kubeScheduler?: KubeScheduler;
  readonly nodeName?: string;
  readonly hostNetwork: boolean;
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
  readonly service: SchedulerService;
  readonly networkPolicy?: NetworkPolicyProps;
}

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
    hamiImage(context, 'scheduler.extender', given.extender?.image),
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
  return {
    name: given.name ?? 'hami-scheduler',
    account: workload.resolveAccount(given.serviceAccount, context.names.scheduler),
    pod: workload.resolvePod(context, 'scheduler', given, defaults, images),
    extender,
    kubeScheduler,
    ...replication,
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
    service: resolveSchedulerService(context, given),
    networkPolicy: resolveNetworkPolicy(context, given),
  };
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
