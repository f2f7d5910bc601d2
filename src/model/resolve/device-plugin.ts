import { posix } from 'node:path';
import { PORTS } from '../ports';
import type { SecurityContext, StringMap, UpdateStrategy } from '../../settings/kubernetes-types';
import type { PodProps } from '../props/workload';
import type { Context, ValidPluginProps } from './context';
import { hamiImage } from './image';
import type { Devices } from './devices';
import { Listener, metricsListener } from './listener';
import { NodeConfig, resolveNodeConfig } from './node-config';
import { Refit, resolveRefit } from './refit';
import * as workload from './workload';

export interface Monitor extends workload.Container {
  readonly metrics: Listener;
  readonly resyncInterval: string;
  readonly probes: boolean;
  readonly migInstanceAccess: boolean;
  readonly securityContext: SecurityContext;
}

export interface DevicePlugin {
  readonly account: workload.Account;
  readonly pod: workload.Pod;
  readonly plugin: workload.Container;
  readonly monitor: Monitor;
  readonly service: workload.Service;
  readonly securityContext: SecurityContext;
  readonly updateStrategy: UpdateStrategy<'OnDelete'>;
  readonly hostPid: boolean;
  readonly hostNetwork: boolean;
  readonly runtimeClass?: { readonly name: string; readonly create: boolean };
  /** The same on the host and in the containers, because the plugin hands these paths to the kubelet. */
  readonly paths: { readonly root: string; readonly library: string; readonly caches: string };
  readonly kubeletPluginPath: string;
  /** `auto`, a path, or empty for unset. */
  readonly driverRoot: string;
  readonly validationsPath: string;
  readonly gpuOperatorWait?: { readonly securityContext: SecurityContext };
  readonly cdiHookPath?: string;
  readonly migStrategy: string;
  readonly deviceListStrategy: readonly string[];
  readonly disableCoreLimit: boolean;
  readonly passDeviceSpecs: boolean;
  readonly gdrcopy?: boolean;
  readonly gds?: boolean;
  readonly mofed?: boolean;
  readonly reportNodeCapacity: boolean;
  /** The resources that the plugin writes into its Node's status. */
  readonly reportedResources: readonly string[];
  readonly cacheGracePeriod: string;
  readonly bypassForWholeGpu: boolean;
  readonly hostPidBroker: boolean;
  readonly nodeConfig: NodeConfig;
  readonly refit?: Refit;
}

export const GPU_TOLERATION = { key: 'nvidia.com/gpu', operator: 'Exists', effect: 'NoSchedule' } as const;
const SYS_ADMIN = { add: ['SYS_ADMIN'], drop: ['ALL'] };

/** The maps that Helm merges a user's values into. */
export const PLUGIN_DEFAULTS = {
  nodeSelector: { gpu: 'on' } as StringMap,
  securityContext: { privileged: true, allowPrivilegeEscalation: true, capabilities: SYS_ADMIN },
  monitorSecurityContext: { allowPrivilegeEscalation: false, capabilities: SYS_ADMIN },
  waitSecurityContext: { privileged: true, runAsUser: 0 },
};

const SHARED_ENV: workload.Generated = {
  NODE_NAME: undefined,
  HOOK_PATH: 'devicePlugin.hostRoot',
  HAMI_VGPU_CACHE_ROOT: 'devicePlugin.hostRoot',
};
const PLUGIN_GENERATED: workload.Generated = {
  ...SHARED_ENV,
  '--config-file': 'devices.rawConfig',
  '--report-node-capacity': 'devicePlugin.reportNodeCapacity',
  HAMI_SCHEDULER_ENDPOINT: 'devicePlugin.numaRefit.endpoint',
  HAMI_SCHEDULER_CA_FILE: 'devicePlugin.numaRefit.caFile',
  HAMI_SCHEDULER_TLS_INSECURE: undefined,
};
/** Where the plugin finds the driver itself, its mounts depend on these. */
const DECIDE_MOUNTS: workload.Generated = {
  NVIDIA_DRIVER_ROOT: 'devicePlugin.driverRoot',
  DEVICE_LIST_STRATEGY: 'devicePlugin.deviceListStrategy',
};
const MONITOR_GENERATED: workload.Generated = {
  ...SHARED_ENV,
  '--metrics-bind-address': 'devicePlugin.monitor.metricsBindAddress',
};

/** Without trailing or doubled slashes, since HAMi joins and compares these as text. */
function clean(path: string): string {
  return posix.resolve('/', path);
}

export function kubeletPluginPath({ props }: Context): string {
  return clean(props.devicePlugin?.kubeletPluginPath ?? '/var/lib/kubelet/device-plugins');
}

export function resolveDevicePlugin(context: Context, devices: Devices): DevicePlugin | undefined {
  const { props, report, release, names } = context;
  const given = props.devicePlugin ?? {};
  if (!isEnabled(context, given)) return undefined;

  const image = hamiImage(context, 'devicePlugin', given.image);
  const monitor = resolveMonitor(context, given);
  const defaults: PodProps = {
    nodeSelector: PLUGIN_DEFAULTS.nodeSelector,
    tolerations: [GPU_TOLERATION],
    priorityClassName: workload.CRITICAL,
  };
  const pod = workload.resolvePod(context, 'devicePlugin', given, defaults, [image, monitor.image]);
  if (
    Object.keys(pod.nodeSelector).length === 0 &&
    !pod.affinity.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution
  ) {
    report.warn(
      'devicePlugin.nodeSelector',
      'The privileged plugin will run on every node. Select the GPU nodes by a label.',
    );
  }
  const { hostPid = true, hostPidBroker = false, reportNodeCapacity = false } = given;
  if (hostPidBroker && !hostPid) {
    report.error(
      'devicePlugin.hostPidBroker',
      `The broker reads host PIDs. Set ${report.name('devicePlugin.hostPid')} to true.`,
    );
  }
  const root = clean(given.hostRoot ?? '/usr/local');
  const nodeConfig = resolveNodeConfig(context);
  const reports = reportNodeCapacity || nodeConfig.entries?.some((entry) => entry.reportnodecapacity);
  const reported = reports ? [devices.nvidia?.['resourceMemoryName'], devices.nvidia?.['resourceCoreName']] : [];
  const oneNodeAtATime =
    parseInt(String(given.updateStrategy?.rollingUpdate?.maxSurge)) > 0 ? { maxUnavailable: 0 } : { maxUnavailable: 1 };
  return {
    account: workload.resolveAccount(given.serviceAccount, names.devicePlugin),
    pod,
    plugin: workload.resolveContainer(context, 'devicePlugin', given, image, {
      ...PLUGIN_GENERATED,
      ...(release.managesNode && DECIDE_MOUNTS),
    }),
    monitor,
    service: workload.resolveService(context, 'devicePlugin.service', given.service, PORTS.monitorService),
    securityContext: given.securityContext ?? PLUGIN_DEFAULTS.securityContext,
    updateStrategy: workload.resolveStrategy(
      context,
      'devicePlugin.updateStrategy',
      given.updateStrategy,
      oneNodeAtATime,
    ),
    hostPid,
    hostNetwork: given.hostNetwork ?? false,
    runtimeClass: resolveRuntimeClass(context, given, devices),
    paths: { root, library: posix.join(root, 'vgpu'), caches: posix.join(root, 'vgpu/containers') },
    kubeletPluginPath: kubeletPluginPath(context),
    ...resolveDriver(context, given),
    cdiHookPath: given.cdiHookPath,
    migStrategy: given.migStrategy ?? 'none',
    deviceListStrategy: given.deviceListStrategy ?? ['envvar'],
    disableCoreLimit: given.disableCoreLimit ?? false,
    passDeviceSpecs: given.passDeviceSpecs ?? release.managesNode,
    gdrcopy: given.gdrcopy,
    gds: given.gds,
    mofed: given.mofed,
    reportNodeCapacity,
    reportedResources: reported.filter((name): name is string => typeof name === 'string' && name !== ''),
    cacheGracePeriod: given.cacheGracePeriod ?? '5m',
    bypassForWholeGpu: given.bypassForWholeGpu ?? true,
    hostPidBroker,
    nodeConfig,
    refit: resolveRefit(context, devices, nodeConfig),
  };
}

function isEnabled({ props, report }: Context, given: ValidPluginProps): boolean {
  const nvidia = props.devices?.nvidia?.enabled ?? true;
  if (given.enabled && !nvidia) {
    report.error(
      'devicePlugin.enabled',
      `This is NVIDIA's plugin. Set this to false, or ${report.name('devices.nvidia.enabled')} to true.`,
    );
  }
  if (nvidia && given.enabled !== false) return true;
  // The scheduler trusts this account for /refit, whoever installs the plugin.
  const { serviceAccount, ...rest } = given;
  report.unused('devicePlugin', rest, 'the device plugin is switched off');
  if (given.numaRefit?.enabled) {
    report.error('devicePlugin.numaRefit.enabled', 'Refit needs the device plugin. Switch that on, or this off.');
  }
  return false;
}

function resolveMonitor(context: Context, { monitor: given = {} }: ValidPluginProps): Monitor {
  const path = 'devicePlugin.monitor';
  const { migInstanceAccess = false, securityContext = PLUGIN_DEFAULTS.monitorSecurityContext } = given;
  if (migInstanceAccess && given.securityContext?.privileged === false) {
    context.report.error(
      `${path}.migInstanceAccess`,
      "This needs a privileged monitor. Remove it, or the security context's privileged: false.",
    );
  }
  return {
    ...workload.resolveContainer(context, path, given, hamiImage(context, path, given.image), MONITOR_GENERATED),
    metrics: metricsListener(context, `${path}.metricsBindAddress`, given.metricsBindAddress ?? `:${PORTS.monitor}`),
    resyncInterval: given.resyncInterval ?? '5m',
    probes: given.probes ?? context.release.managesNode,
    migInstanceAccess,
    securityContext: migInstanceAccess
      ? { ...securityContext, privileged: true, allowPrivilegeEscalation: true }
      : securityContext,
  };
}

function resolveRuntimeClass(
  { props, report }: Context,
  given: ValidPluginProps,
  devices: Devices,
): DevicePlugin['runtimeClass'] {
  const name = props.devices?.nvidia?.runtimeClassName ?? String(devices.nvidia?.['runtimeClassName'] ?? '');
  const { createRuntimeClass: create = false } = given;
  if (create && name === '') {
    report.error(
      'devicePlugin.createRuntimeClass',
      `The class has no name. Set ${report.name('devices.nvidia.runtimeClassName')}.`,
    );
  }
  return name === '' ? undefined : { name, create };
}

function resolveDriver(
  { report, release }: Context,
  given: ValidPluginProps,
): Pick<DevicePlugin, 'driverRoot' | 'validationsPath' | 'gpuOperatorWait'> {
  const { driverRoot = release.managesNode ? 'auto' : '', gpuOperatorWait: wait = {} } = given;
  if (driverRoot === 'auto' && !release.managesNode) {
    report.error(
      'devicePlugin.driverRoot',
      `HAMi ${release.minor} cannot find the driver itself. Give its path, such as "/".`,
    );
  }
  const { hostPath, ...onlyForWaiting } = wait;
  if (!wait.enabled) {
    report.unused(
      'devicePlugin.gpuOperatorWait',
      driverRoot === 'auto' ? onlyForWaiting : wait,
      'the wait is not enabled',
    );
  }
  return {
    driverRoot: driverRoot.startsWith('/') ? clean(driverRoot) : driverRoot,
    validationsPath: clean(hostPath ?? '/run/nvidia/validations'),
    gpuOperatorWait: wait.enabled
      ? { securityContext: wait.securityContext ?? PLUGIN_DEFAULTS.waitSecurityContext }
      : undefined,
  };
}
