// A vendor's rows are its fields of device-config.yaml, in that file's order. releases.ts has the defaults that differ.
import * as z from 'zod/mini';
import * as is from '../../settings/schemas';
import { boolean, integer, object, resourceName, Schema, someText } from '../../settings/schemas';
import { section } from '../../settings/setting';
import { MAY_BE_EMPTY, Settings } from '../common/settings';
import { ASCEND_CHIPS_2_10, ILUVATAR_CHIPS, MIG_PROFILES_2_10 } from './chips';
import type * as Props from './props';
import { MIG_GEOMETRIES_2_9 } from './mig-geometries';
import { VENDOR_NAMES } from './vendors';
import { ascendPluginSettings } from '../ascend-plugin/settings';

function resource(name: string): { is: Schema<string>; default: string } {
  return { is: resourceName, default: name };
}

const extraResources = { is: z.array(resourceName), default: [], key: 'customresources' };
const ON = { enabled: { is: boolean, default: true }, extraResources };
const OFF = { enabled: { is: boolean, default: false }, extraResources };
const runtimeClassName = { is: is.objectNameOrEmpty, default: '', helm: MAY_BE_EMPTY };
const memoryFactor = { is: integer(0), default: 1 };

const chip = {
  chipName: someText,
  commonWord: someText,
  resourceMemoryName: resourceName,
  resourceCoreName: resourceName,
};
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
const iluvatarChip = object<Props.IluvatarChip>({ ...chip, resourceCountName: resourceName }, [
  'chipName',
  'commonWord',
  'resourceCountName',
]);
const migProfiles = z.strictObject({
  models: is.nonEmptyList(someText),
  profiles: is.nonEmptyList(is.text(/^[^.]+g\./, 'a MIG profile such as "1g.5gb"')),
});

const migInstances = z.strictObject({ name: someText, core: integer(0, 100), memory: integer(1), count: integer(1) });
const migGeometries = z.strictObject({
  models: is.nonEmptyList(someText),
  allowedGeometries: is.nonEmptyList(is.nonEmptyList(migInstances)),
});

export const vendorSettings = {
  nvidia: section({
    ...ON,
    resourceCountName: resource('nvidia.com/gpu'),
    resourceMemoryName: resource('nvidia.com/gpumem'),
    resourceCoreName: resource('nvidia.com/gpucores'),
    resourceMemoryPercentageName: resource('nvidia.com/gpumem-percentage'),
    resourcePriorityName: resource('nvidia.com/priority'),
    defaultMemory: { is: integer(0), default: 0 },
    defaultCores: { is: integer(0, 100), default: 0 },
    defaultGPUNum: { is: integer(0), default: 1 },
    preConfiguredDeviceMemory: { is: integer(0), default: 0 },
    memoryFactor,
    deviceSplitCount: { is: integer(1), default: 10 },
    deviceMemoryScaling: { is: is.positive, default: 1 },
    deviceCoreScaling: { is: is.positive, default: 1 },
    enableNumaTopology: { is: boolean, default: false, since: '2.10' },
    gpuCorePolicy: { is: z.enum(['default', 'force', 'disable']), default: 'default' },
    libCudaLogLevel: { is: integer(0, 4), default: 1 },
    runtimeClassName,
    migProfileAllowlist: { is: z.array(migProfiles), default: MIG_PROFILES_2_10, since: '2.10' },
    knownMigGeometries: { is: z.array(migGeometries), default: MIG_GEOMETRIES_2_9, until: '2.9' },
    limitDelivery: { is: z.enum(['file', 'env']), default: 'file', since: '2.11', before: 'env' },
    adoptExistingMIGInstances: { is: boolean, default: false, since: '2.11' },
  } satisfies Settings<Props.NvidiaProps>),
  amd: section({
    ...ON,
    resourceCountName: resource('amd.com/gpu'),
    resourceMemoryName: { ...resource('amd.com/gpumem'), since: '2.10' },
    resourceCoreName: { ...resource('amd.com/gpucores'), since: '2.10' },
    resourceMemoryPercentageName: {
      is: is.text(
        (name) => name === '' || resourceName.safeParse(name).success,
        'an extended resource name, or "" for none',
      ),
      default: 'amd.com/gpumem-percentage',
      since: '2.11',
      before: '',
      helm: { keepsEmpty: true },
    },
    defaultGPUNum: { is: integer(0), default: 1, since: '2.11' },
    defaultMemory: { is: integer(0), default: 0, since: '2.11' },
    defaultCores: { is: integer(0, 100), default: 0, since: '2.11' },
    runtimeClassName: { ...runtimeClassName, since: '2.11' },
  } satisfies Settings<Props.GpuVendorProps>),
  ascend: section({
    ...OFF,
    hamiVnpuMode: {
      is: is.shorthand((mode) => (mode === 'hamiCore' ? 'hami-core' : mode), z.enum(['template', 'hami-core', 'enpu'])),
      default: 'template',
    },
    runtimeClassName,
    configs: { is: z.array(ascendChip), default: ASCEND_CHIPS_2_10 },
    deviceSplitCount: { is: integer(1), default: 10, since: '2.11' },
    enpuPolicy: {
      is: z.enum(['fixed-share', 'elastic', 'best-effort', '1', '2', '3']),
      default: 'elastic',
      since: '2.11',
    },
    plugin: ascendPluginSettings,
  } satisfies Settings<Props.AscendProps>),
  awsneuron: section({
    ...ON,
    resourceCountName: resource('aws.amazon.com/neuron'),
    resourceCoreName: resource('aws.amazon.com/neuroncore'),
  } satisfies Settings<Props.AwsNeuronProps>),
  biren: section({
    enabled: { ...ON.enabled, since: '2.10', before: false },
    extraResources,
    resourceCountName: { ...resource('birentech.com/gpu'), since: '2.10' },
  } satisfies Settings<Props.CountedVendorProps>),
  cambricon: section({
    ...ON,
    resourceCountName: resource('cambricon.com/vmlu'),
    resourceMemoryName: resource('cambricon.com/mlu.smlu.vmemory'),
    resourceCoreName: resource('cambricon.com/mlu.smlu.vcore'),
  } satisfies Settings<Props.SharedVendorProps>),
  enflame: section({
    ...ON,
    resourceNameDRSGCU: { ...resource('enflame.com/drs-gcu'), since: '2.10' },
    resourceNameGCUMemory: { ...resource('enflame.com/gcu-memory'), since: '2.10' },
    resourceNameGCUCore: { ...resource('enflame.com/gcu-core'), since: '2.10' },
    resourceNameVGCU: { ...resource('enflame.com/vgcu'), until: '2.9' },
    resourceNameVGCUPercentage: { ...resource('enflame.com/vgcu-percentage'), until: '2.9' },
    resourceNameGCU: resource('enflame.com/gcu'),
  } satisfies Settings<Props.EnflameProps>),
  hygon: section({
    ...ON,
    resourceCountName: resource('hygon.com/dcunum'),
    resourceMemoryName: resource('hygon.com/dcumem'),
    resourceCoreName: resource('hygon.com/dcucores'),
    memoryFactor,
  } satisfies Settings<Props.HygonProps>),
  iluvatar: section({
    ...OFF,
    configs: { is: z.array(iluvatarChip), default: ILUVATAR_CHIPS },
  } satisfies Settings<Props.IluvatarProps>),
  kunlun: section({
    ...ON,
    resourceCountName: resource('kunlunxin.com/xpu'),
    resourceVCountName: resource('kunlunxin.com/vxpu'),
    resourceVMemoryName: resource('kunlunxin.com/vxpu-memory'),
  } satisfies Settings<Props.KunlunProps>),
  metax: section({
    ...ON,
    resourceCountName: resource('metax-tech.com/gpu'),
    resourceVCountName: resource('metax-tech.com/sgpu'),
    resourceVCoreName: resource('metax-tech.com/vcore'),
    resourceVMemoryName: resource('metax-tech.com/vmemory'),
    sgpuTopologyAware: { is: boolean, default: false },
  } satisfies Settings<Props.MetaxProps>),
  mthreads: section({
    ...ON,
    resourceCountName: resource('mthreads.com/vgpu'),
    resourceMemoryName: resource('mthreads.com/sgpu-memory'),
    resourceCoreName: resource('mthreads.com/sgpu-core'),
    memoryPerCard: { is: is.shorthand((sizes) => [sizes].flat(), z.array(integer(1))), default: [96], since: '2.11' },
  } satisfies Settings<Props.MthreadsProps>),
  vastai: section({
    ...ON,
    resourceCountName: resource('vastaitech.com/va'),
  } satisfies Settings<Props.CountedVendorProps>),
} satisfies Settings<Props.VendorsProps>;

export const deviceSettings = section({
  ...vendorSettings,
  only: { is: is.choices(...VENDOR_NAMES) },
  overwriteEnv: { is: boolean, default: false, key: '/scheduler.overwriteEnv' },
  rawConfig: { is: is.fileText, key: '/device-config.content' },
} satisfies Settings<Props.DevicesProps>);
