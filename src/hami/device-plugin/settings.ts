import * as z from 'zod/mini';
import { securityContext, updateStrategy } from '../../settings/kubernetes-schemas';
import * as is from '../../settings/schemas';
import { absolutePath, boolean, duration } from '../../settings/schemas';
import { section } from '../../settings/setting';
import { isRecord } from '../../util/data';
import * as common from '../common/settings';
import { MERGED_MAP, NULL_IS_OFF, Settings } from '../common/settings';
import type * as Props from './props';

export const GPU_TOLERATION = { key: 'nvidia.com/gpu', operator: 'Exists', effect: 'NoSchedule' } as const;
const SYS_ADMIN = { add: ['SYS_ADMIN'], drop: ['ALL'] };

export const gpuOperatorWaitSettings = section(
  {
    ...common.OPT_IN,
    hostPath: { is: absolutePath, default: '/run/nvidia/validations' },
    securityContext: { is: securityContext, default: { privileged: true, runAsUser: 0 }, helm: MERGED_MAP },
  } satisfies Settings<Props.GpuOperatorWaitProps>,
  { key: 'gpuOperatorToolkitReady', optIn: true },
);

export const refitSettings = section(
  {
    enabled: { ...common.OPT_IN.enabled, since: '2.11' },
    endpoint: { is: is.httpsUrl, key: 'schedulerEndpoint' },
    caSecret: { is: is.objectName },
    caFile: { is: absolutePath },
  } satisfies Settings<Props.NumaRefitProps>,
  { optIn: true },
);

export const monitorSettings = section({
  ...common.containerRows,
  metricsBindAddress: { is: is.bindAddress, default: ':9394' },
  resyncInterval: { is: duration, default: '5m', env: 'HAMI_RESYNC_INTERVAL' },
  probes: { is: boolean, key: 'probes.enabled', helm: NULL_IS_OFF },
  migInstanceAccess: { is: boolean, default: false, since: '2.11' },
  securityContext: {
    is: securityContext,
    default: { allowPrivilegeEscalation: false, capabilities: SYS_ADMIN },
    helm: MERGED_MAP,
  },
} satisfies Settings<Props.MonitorProps>);

/** Its flags and variables go to the plugin's container. */
export const pluginSettings = section({
  ...common.criticalPodRows,
  ...common.serviceAccountRows,
  ...common.containerRows,
  nodeSelector: { is: is.labels, default: { gpu: 'on' }, key: 'nvidiaNodeSelector', helm: MERGED_MAP },
  tolerations: { ...common.podRows.tolerations, default: [GPU_TOLERATION] },
  enabled: { is: boolean, helm: NULL_IS_OFF },
  migStrategy: { is: z.enum(['none', 'single', 'mixed']), default: 'none', flag: '--mig-strategy' },
  disableCoreLimit: { is: boolean, default: false, key: 'disablecorelimit', flag: '--disable-core-limit' },
  reportNodeCapacity: { is: boolean, default: false, since: '2.11', flag: '--report-node-capacity' },
  deviceListStrategy: {
    is: is.choices('envvar', 'volume-mounts', 'cdi-annotations', 'cdi-cri'),
    default: ['envvar'],
    env: 'DEVICE_LIST_STRATEGY',
  },
  hostRoot: { is: absolutePath, default: '/usr/local', key: '/global.gpuHookPath', env: 'HOOK_PATH' },
  cacheGracePeriod: {
    is: duration,
    default: '5m',
    since: '2.11',
    key: 'vgpuCache.gracePeriod',
    env: 'HAMI_VGPU_CACHE_GRACE_PERIOD',
  },
  passDeviceSpecs: { is: boolean, key: 'passDeviceSpecsEnabled', helm: NULL_IS_OFF, env: 'PASS_DEVICE_SPECS' },
  driverRoot: {
    is: is.text((value) => value === '' || value === 'auto' || is.isAbsolutePath(value), '"auto" or an absolute path'),
    key: 'nvidiaDriverRoot',
    helm: common.MAY_BE_EMPTY,
    env: 'NVIDIA_DRIVER_ROOT',
  },
  bypassForWholeGpu: {
    is: boolean,
    default: true,
    since: '2.11',
    before: false,
    key: 'monitor.disableHAMiCoreForWholeGPU',
    env: 'DISABLE_HAMI_CORE_FOR_WHOLE_GPU',
  },
  cdiHookPath: { is: absolutePath, key: 'nvidiaHookPath', env: 'NVIDIA_CDI_HOOK_PATH' },
  gdrcopy: { is: boolean, key: 'gdrcopyEnabled', env: 'GDRCOPY_ENABLED' },
  gds: { is: boolean, key: 'gdsEnabled', env: 'GDS_ENABLED' },
  mofed: { is: boolean, key: 'mofedEnabled', env: 'MOFED_ENABLED' },
  kubeletPluginPath: { is: absolutePath, default: '/var/lib/kubelet/device-plugins', key: 'pluginPath' },
  createRuntimeClass: { is: boolean, default: false, key: '/devices.nvidia.createRuntimeClass' },
  hostPidBroker: { is: boolean, default: false, since: '2.11', key: 'hostPIDBroker.enabled' },
  hostPid: { is: boolean, default: true, key: 'hostPID', helm: NULL_IS_OFF },
  hostNetwork: { is: boolean, default: false },
  securityContext: {
    is: securityContext,
    default: { privileged: true, allowPrivilegeEscalation: true, capabilities: SYS_ADMIN },
    helm: MERGED_MAP,
  },
  updateStrategy: { is: updateStrategy('OnDelete') },
  nodeConfig: {
    // Entries become the file's text, so that both forms get the same checks.
    is: is.shorthand(
      (value) => (Array.isArray(value) ? JSON.stringify({ nodeconfig: value }, undefined, 2) : value),
      is.fileText,
    ),
    key: 'nodeConfiguration.config',
    helm: { convert: (value) => (isRecord(value) ? JSON.stringify(value, undefined, 2) : value) },
  },
  nodeConfigMap: { is: is.objectName, key: 'nodeConfiguration.externalConfigName' },
  gpuOperatorWait: gpuOperatorWaitSettings,
  numaRefit: refitSettings,
  monitor: monitorSettings,
  service: section({ ...common.serviceRows, metricsPort: { is: is.port, default: 31992, key: 'httpPort' } }),
} satisfies Settings<Props.DevicePluginProps>);
