import { posix } from 'node:path';
import type { SecurityContext, UpdateStrategy } from '../../settings/kubernetes-types';
import { cleanPath } from '../common/host-paths';
import { Listener, metricsListener } from '../common/listener';
import { checkSecurityContext } from '../common/pod-checks';
import * as workload from '../common/resolve';
import { hamiImage } from '../common/resolve-image';
import type { OwnSettings } from '../common/settings';
import type { Context } from '../context';
import type { Devices } from '../devices/resolve';
import { deviceSettings } from '../devices/settings';
import { NodeConfig, resolveNodeConfig } from './node-config';
import { Refit, resolveRefit } from './resolve-refit';
import { gpuOperatorWaitSettings, monitorSettings, pluginSettings } from './settings';

export interface Monitor extends workload.Container, OwnSettings<typeof monitorSettings.rows> {
  readonly metrics: Listener;
}

interface Driver {
  /** `auto`, a path, or empty for unset. */
  readonly driverRoot: string;
  readonly validationsPath: string;
  readonly gpuOperatorWait?: { readonly securityContext: SecurityContext };
}

interface Derived extends workload.Workload, Driver, Pick<workload.NodeAgent, 'securityContexts'> {
  readonly plugin: workload.Container;
  readonly monitor: Monitor;
  readonly updateStrategy: UpdateStrategy<'OnDelete'>;
  readonly runtimeClass?: { readonly name: string; readonly create: boolean };
  /** The same on the host and in the containers, because the plugin hands these paths to the kubelet. */
  readonly paths: { readonly library: string; readonly caches: string };
  /** The resources that the plugin writes into its Node's status. */
  readonly reportedResources: readonly string[];
  readonly nodeConfig: NodeConfig;
  readonly refit?: Refit;
}

export interface DevicePlugin extends Omit<OwnSettings<typeof pluginSettings.rows>, keyof Derived>, Derived {}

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

export function resolveDevicePlugin(context: Context, { devices }: { devices: Devices }): DevicePlugin | undefined {
  if (!isEnabled(context)) return undefined;
  const { report, release, names } = context;
  const settings = context.settings(pluginSettings);
  const image = hamiImage(context, 'devicePlugin', settings.image);
  const plugin = workload.resolveContainer(context, 'devicePlugin', settings, image, {
    ...PLUGIN_GENERATED,
    ...(release.findsDriver && DECIDE_MOUNTS),
  });
  const monitor = resolveMonitor(context);
  const pod = workload.resolvePod(context, 'devicePlugin', settings, [plugin, monitor]);
  workload.warnIfOnEveryNode(context, pod, 'GPU');
  workload.checkService(context, 'devicePlugin.service', settings.service);
  if (settings.hostPidBroker && !settings.hostPid) {
    report.error(
      'devicePlugin.hostPidBroker',
      `The broker reads host PIDs. Set ${report.name('devicePlugin.hostPid')} to true.`,
    );
  }
  const hostRoot = cleanPath(settings.hostRoot);
  const nodeConfig = resolveNodeConfig(context);
  const reports = settings.reportNodeCapacity || nodeConfig.entries?.some((entry) => entry.reportnodecapacity);
  const reported = reports ? [devices.nvidia?.resourceMemoryName, devices.nvidia?.resourceCoreName] : [];
  const surges = parseInt(String(settings.updateStrategy?.rollingUpdate?.maxSurge)) > 0;
  const driver = resolveDriver(context);
  checkSecurityContexts(context);
  return {
    ...settings,
    ...driver,
    account: workload.resolveAccount(settings.serviceAccount, names.devicePlugin),
    pod,
    plugin,
    monitor,
    securityContexts: [settings.securityContext, monitor.securityContext, driver.gpuOperatorWait?.securityContext],
    updateStrategy: workload.resolveStrategy(context, 'devicePlugin.updateStrategy', settings.updateStrategy, {
      maxUnavailable: surges ? 0 : 1,
    }),
    runtimeClass: resolveRuntimeClass(context, devices),
    hostRoot,
    paths: { library: posix.join(hostRoot, 'vgpu'), caches: posix.join(hostRoot, 'vgpu/containers') },
    passDeviceSpecs: settings.passDeviceSpecs ?? release.passesDeviceSpecs,
    reportedResources: reported.flatMap((name) => name || []),
    nodeConfig,
    refit: resolveRefit(context, devices, nodeConfig),
  };
}

function isEnabled({ report, settings, given }: Context): boolean {
  const nvidia = settings(deviceSettings).nvidia.enabled;
  // The scheduler trusts this ServiceAccount for /refit, whoever installs the plugin.
  const { serviceAccount, ...rest } = given(pluginSettings);
  if (rest.enabled && !nvidia) {
    report.error(
      'devicePlugin.enabled',
      `This is NVIDIA's plugin. Set this to false, or ${report.name('devices.nvidia.enabled')} to true.`,
    );
  }
  if (nvidia && rest.enabled !== false) return true;
  report.unused('devicePlugin', rest, 'the device plugin is switched off');
  if (rest.numaRefit?.enabled) {
    report.error('devicePlugin.numaRefit.enabled', 'Refit needs the device plugin. Switch that on, or this off.');
  }
  return false;
}

function checkSecurityContexts(context: Context): void {
  const { securityContext, monitor, gpuOperatorWait: wait } = context.settings(pluginSettings);
  checkSecurityContext(context, 'devicePlugin', securityContext);
  checkSecurityContext(context, 'devicePlugin.monitor', monitor.securityContext);
  if (wait.enabled) checkSecurityContext(context, 'devicePlugin.gpuOperatorWait', wait.securityContext);
  if (securityContext.privileged) return;
  context.report.warn(
    'unprivileged-plugin',
    'devicePlugin.securityContext',
    'The plugin has been reported to fail without privileged: true. Try this on one node first.',
  );
}

function resolveMonitor(context: Context): Monitor {
  const path = 'devicePlugin.monitor';
  const settings = context.settings(monitorSettings);
  const { migInstanceAccess, securityContext } = settings;
  if (migInstanceAccess && securityContext.privileged === false) {
    context.report.error(
      `${path}.migInstanceAccess`,
      "This needs a privileged monitor. Remove it, or the security context's privileged: false.",
    );
  }
  return {
    ...settings,
    ...workload.resolveContainer(context, path, settings, hamiImage(context, path, settings.image), MONITOR_GENERATED),
    metrics: metricsListener(context, `${path}.metricsBindAddress`, settings.metricsBindAddress),
    probes: settings.probes ?? context.release.probesMonitor,
    securityContext: migInstanceAccess
      ? { ...securityContext, privileged: true, allowPrivilegeEscalation: true }
      : securityContext,
  };
}

function resolveRuntimeClass({ report, settings, given }: Context, devices: Devices): Derived['runtimeClass'] {
  const name = given(deviceSettings).nvidia?.runtimeClassName ?? devices.nvidia?.runtimeClassName ?? '';
  const create = settings(pluginSettings).createRuntimeClass;
  if (create && name === '') {
    const cause = 'devices.nvidia.runtimeClassName';
    report.error('devicePlugin.createRuntimeClass', `The class has no name. Set ${report.name(cause)}.`, cause);
  }
  return name === '' ? undefined : { name, create };
}

function resolveDriver({ report, release, settings, given }: Context): Driver {
  const { driverRoot = release.findsDriver ? 'auto' : '', gpuOperatorWait: wait } = settings(pluginSettings);
  if (driverRoot === 'auto' && !release.findsDriver) {
    report.error(
      'devicePlugin.driverRoot',
      `HAMi ${release.minor} cannot find the driver itself. Give its path, such as "/".`,
    );
  }
  if (!wait.enabled) {
    const { hostPath, ...onlyForWaiting } = given(gpuOperatorWaitSettings);
    const unused = driverRoot === 'auto' ? onlyForWaiting : given(gpuOperatorWaitSettings);
    report.unused('devicePlugin.gpuOperatorWait', unused, 'the wait is not enabled');
  }
  return {
    driverRoot: driverRoot.startsWith('/') ? cleanPath(driverRoot) : driverRoot,
    validationsPath: cleanPath(wait.hostPath),
    gpuOperatorWait: wait.enabled ? wait : undefined,
  };
}
