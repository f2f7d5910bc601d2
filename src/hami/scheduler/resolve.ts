import { awayFromPluginPods, PodTerm } from '../common/placement';
import * as workload from '../common/resolve';
import { hamiImage } from '../common/resolve-image';
import type { OwnSettings } from '../common/settings';
import type { Context } from '../context';
import { pluginSettings } from '../device-plugin/settings';
import { COMPONENT_LABELS } from '../names';
import { KubeScheduler, resolveKubeScheduler } from './resolve-kube-scheduler';
import { checkSchedulerName } from './resolve-name';
import { NetworkPolicy, resolveNetworkPolicy } from './resolve-network-policy';
import { Listeners, resolveListeners } from './resolve-ports';
import { Replication, resolveReplication } from './resolve-replicas';
import { resolveSchedulerService, SchedulerService } from './resolve-service';
import { schedulerSettings } from './settings';
import { lacks } from '../releases';

interface Derived extends workload.Workload, Replication, Listeners {
  readonly extender: workload.Container;
  readonly kubeScheduler?: KubeScheduler;
  readonly service: SchedulerService;
  readonly networkPolicy?: NetworkPolicy;
  /** The ServiceAccount that it trusts for /refit, also when the plugin is installed some other way. */
  readonly pluginAccountName: string;
}

export interface Scheduler extends Omit<OwnSettings<typeof schedulerSettings.rows>, keyof Derived>, Derived {}

const GENERATED: workload.Generated = {
  '--http_bind': 'scheduler.port',
  '--cert_file': undefined,
  '--key_file': undefined,
  '--scheduler-name': 'scheduler.name',
  '--metrics-bind-address': 'scheduler.metricsBindAddress',
  '--profiling-bind-address': 'scheduler.profilingBindAddress',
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
const SPREAD_REPLICAS: PodTerm = {
  weight: 100,
  podAffinityTerm: {
    labelSelector: {
      matchExpressions: [{ key: 'app.kubernetes.io/component', operator: 'In', values: [COMPONENT_LABELS.scheduler] }],
    },
    topologyKey: 'kubernetes.io/hostname',
  },
};

export function resolveScheduler(context: Context): Scheduler {
  const settings = context.settings(schedulerSettings);
  const kubeScheduler = resolveKubeScheduler(context);
  const replication = resolveReplication(context, kubeScheduler !== undefined);
  const image = hamiImage(context, 'scheduler.extender', settings.extender.image);
  const extender = workload.resolveContainer(context, 'scheduler.extender', settings.extender, image, {
    ...GENERATED,
    // A scheduler outside the pod needs this listener moved, and then nothing of ours dials it.
    ...(kubeScheduler && { '--extender-bind': 'scheduler.extenderPort' }),
  });
  const affinity = {
    ...awayFromPluginPods(context.names, replication.leaderElection ? [SPREAD_REPLICAS] : []),
    ...settings.affinity,
  };
  const containers = [...(kubeScheduler ? [kubeScheduler] : []), extender];
  checkGpuPolicy(context);
  checkExtenderTimeout(context);
  checkSchedulerName(context, replication.leaderElection);
  return {
    ...settings,
    account: workload.resolveAccount(settings.serviceAccount, context.names.scheduler),
    pod: workload.resolvePod(context, 'scheduler', { ...settings, affinity }, containers),
    extender,
    kubeScheduler,
    ...replication,
    ...resolveListeners(context, kubeScheduler, extender.extraArgs),
    service: resolveSchedulerService(context, replication),
    networkPolicy: resolveNetworkPolicy(context),
    pluginAccountName: context.settings(pluginSettings).serviceAccount ?? context.names.devicePlugin,
  };
}

function checkGpuPolicy({ report, release, settings }: Context): void {
  const policy = settings(schedulerSettings).gpuPolicy.join(',');
  if (release.chainsGpuPolicies || /^(binpack|spread|topology-aware)$/.test(policy)) return;
  const message = `HAMi ${release.minor} would read "${policy}" as spread. Give one of binpack, spread and topology-aware.`;
  report.error('scheduler.gpuPolicy', message);
}

const SECONDS: Readonly<Record<string, number>> = { h: 3600, m: 60, s: 1, ms: 1e-3 };

function checkExtenderTimeout({ report, release, settings }: Context): void {
  if (lacks(release, schedulerSettings.rows.nodeLockRetryTimeout)) return;
  const { extenderTimeoutSeconds, nodeLockRetryTimeout = '28s' } = settings(schedulerSettings);
  const parts = [...nodeLockRetryTimeout.matchAll(/([\d.]+)(\D+)/g)];
  const retrySeconds = parts.reduce((sum, [, amount, unit = '']) => sum + Number(amount) * (SECONDS[unit] ?? 0), 0);
  if (retrySeconds < extenderTimeoutSeconds) return;
  report.warn(
    'extender-timeout',
    'scheduler.extenderTimeoutSeconds',
    `kube-scheduler gives up after ${extenderTimeoutSeconds}s, while a bind waits ${nodeLockRetryTimeout} for its node. Raise this, or lower ${report.name('scheduler.nodeLockRetryTimeout')}.`,
    'scheduler.nodeLockRetryTimeout',
  );
}
