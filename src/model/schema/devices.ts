import * as z from 'zod/mini';
import type * as Props from '../props/devices';
import * as is from '../../settings/schemas';
import { boolean, Fields, integer, object, resourceName, someText } from '../../settings/schemas';

const vendor: Fields<Props.VendorProps> = { enabled: boolean, extraResources: z.array(resourceName) };
const counted: Fields<Props.CountedVendorProps> = { ...vendor, resourceCountName: resourceName };
const shares = { resourceMemoryName: resourceName, resourceCoreName: resourceName };
const shared: Fields<Props.SharedVendorProps> = { ...counted, ...shares };
const virtual: Fields<Props.KunlunProps> = {
  ...counted,
  resourceVCountName: resourceName,
  resourceVMemoryName: resourceName,
};
const gpu: Fields<Props.GpuVendorProps> = {
  ...shared,
  resourceMemoryPercentageName: resourceName,
  defaultMemory: integer(0),
  defaultCores: integer(0, 100),
  defaultGPUNum: integer(0),
  runtimeClassName: is.objectNameOrEmpty,
};
const chip = { chipName: someText, commonWord: someText, ...shares };
const cores = { aiCore: integer(0), aiCPU: integer(0) };

const ascendChip = object<Props.AscendChip>(
  {
    ...chip,
    ...cores,
    resourceName,
    memoryAllocatable: integer(0),
    memoryCapacity: integer(0),
    memoryFactor: integer(0),
    superPod: boolean,
    templates: z.array(
      object<Props.AscendTemplate>({ name: someText, memory: integer(1), ...cores }, ['name', 'memory']),
    ),
  },
  ['chipName', 'commonWord', 'resourceName'],
);

export const vendors: Fields<Props.VendorsProps> = {
  nvidia: object<Props.NvidiaProps>({
    ...gpu,
    resourcePriorityName: resourceName,
    deviceSplitCount: integer(1),
    deviceMemoryScaling: is.positive,
    deviceCoreScaling: is.positive,
    preConfiguredDeviceMemory: integer(0),
    memoryFactor: integer(0),
    enableNumaTopology: boolean,
    gpuCorePolicy: z.enum(['default', 'force', 'disable']),
    libCudaLogLevel: integer(0, 4),
    limitDelivery: z.enum(['file', 'env']),
    adoptExistingMIGInstances: boolean,
    migProfileAllowlist: z.array(
      z.strictObject({
        models: is.nonEmptyList(someText),
        profiles: is.nonEmptyList(is.text(/^[^.]+g\./, 'a MIG profile such as "1g.5gb"')),
      }),
    ),
  }),
  amd: object(gpu),
  ascend: object<Props.AscendProps>({
    ...vendor,
    hamiVnpuMode: is.shorthand(
      (mode) => (mode === 'hamiCore' ? 'hami-core' : mode),
      z.enum(['template', 'hami-core', 'enpu']),
    ),
    enpuPolicy: z.enum(['fixed-share', 'elastic', 'best-effort', '1', '2', '3']),
    deviceSplitCount: integer(1),
    runtimeClassName: is.objectNameOrEmpty,
    configs: z.array(ascendChip),
  }),
  awsneuron: object<Props.AwsNeuronProps>({ ...counted, resourceCoreName: resourceName }),
  biren: object(counted),
  cambricon: object(shared),
  enflame: object<Props.EnflameProps>({
    ...vendor,
    resourceNameGCU: resourceName,
    resourceNameDRSGCU: resourceName,
    resourceNameGCUMemory: resourceName,
    resourceNameGCUCore: resourceName,
  }),
  hygon: object<Props.HygonProps>({ ...shared, memoryFactor: integer(0) }),
  iluvatar: object<Props.IluvatarProps>({
    ...vendor,
    configs: z.array(
      object<Props.IluvatarChip>({ ...chip, resourceCountName: resourceName }, [
        'chipName',
        'commonWord',
        'resourceCountName',
      ]),
    ),
  }),
  kunlun: object(virtual),
  metax: object<Props.MetaxProps>({ ...virtual, resourceVCoreName: resourceName, sgpuTopologyAware: boolean }),
  mthreads: object<Props.MthreadsProps>({
    ...shared,
    memoryPerCard: is.shorthand((sizes) => [sizes].flat(), z.array(integer(1))),
  }),
  vastai: object(counted),
};

export const devices = object<Props.DevicesProps>({ ...vendors, overwriteEnv: boolean, rawConfig: is.fileText });
