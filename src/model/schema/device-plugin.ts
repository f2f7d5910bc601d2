import * as z from 'zod/mini';
import type * as Props from '../props/device-plugin';
import * as is from '../../settings/schemas';
import { absolutePath, boolean, integer, object } from '../../settings/schemas';
import { labelSelector, securityContext, updateStrategy } from '../../settings/kubernetes-schemas';
import { accountFields, containerFields, podFields, serviceFields } from './workload';

export const nodeConfigEntries = z.array(
  object<Props.NodeConfigEntry>({
    name: is.anyText,
    nodelabelselector: labelSelector,
    operatingmode: z.enum(['hami-core', 'mig', '']),
    devicesplitcount: integer(0),
    devicememoryscaling: z.number(),
    devicecorescaling: z.number(),
    preconfigureddevicememory: integer(0),
    libcudaloglevel: z.enum(['0', '1', '2', '3', '4']),
    enablenumatopology: boolean,
    enablegetpreferredallocation: boolean,
    reportnodecapacity: boolean,
    limitdelivery: z.enum(['file', 'env', '']),
    migstrategy: is.anyText,
    filterdevices: object<{ uuid: unknown; index: unknown }>({ uuid: z.array(is.anyText), index: z.array(integer(0)) }),
  }),
);

export const devicePlugin = object<Props.DevicePluginProps>({
  ...podFields,
  ...accountFields,
  ...containerFields,
  enabled: boolean,
  hostRoot: absolutePath,
  kubeletPluginPath: absolutePath,
  driverRoot: is.text(
    (value) => value === '' || value === 'auto' || is.isAbsolutePath(value),
    '"auto" or an absolute path',
  ),
  cdiHookPath: absolutePath,
  createRuntimeClass: boolean,
  migStrategy: z.enum(['none', 'single', 'mixed']),
  deviceListStrategy: is.choices('envvar', 'volume-mounts', 'cdi-annotations', 'cdi-cri'),
  disableCoreLimit: boolean,
  passDeviceSpecs: boolean,
  gdrcopy: boolean,
  gds: boolean,
  mofed: boolean,
  reportNodeCapacity: boolean,
  cacheGracePeriod: is.duration,
  bypassForWholeGpu: boolean,
  hostPidBroker: boolean,
  hostPid: boolean,
  hostNetwork: boolean,
  securityContext,
  updateStrategy: updateStrategy('OnDelete'),
  // Entries become the file's text, so that both forms get the same checks.
  nodeConfig: is.shorthand(
    (value) => (Array.isArray(value) ? JSON.stringify({ nodeconfig: value }, undefined, 2) : value),
    is.fileText,
  ),
  nodeConfigMap: is.objectName,
  gpuOperatorWait: is.optIn(
    object<Props.GpuOperatorWaitProps>({ enabled: boolean, hostPath: absolutePath, securityContext }),
  ),
  numaRefit: is.optIn(
    object<Props.NumaRefitProps>({
      enabled: boolean,
      endpoint: is.httpsUrl,
      caSecret: is.objectName,
      caFile: absolutePath,
    }),
  ),
  monitor: object<Props.MonitorProps>({
    ...containerFields,
    metricsBindAddress: is.bindAddress,
    resyncInterval: is.duration,
    probes: boolean,
    migInstanceAccess: boolean,
    securityContext,
  }),
  service: object(serviceFields),
});

const { extraArgs, ...mockContainerFields } = containerFields;

export const mockDevicePlugin = is.optIn(
  object<Props.MockDevicePluginProps>({ ...podFields, ...accountFields, ...mockContainerFields, enabled: boolean }),
);
