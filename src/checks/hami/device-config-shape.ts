// The fields of device-config.yaml that each version of HAMi decodes.
import type { Fields, Shape } from '../../manifest/shape';

function all(shape: Shape, names: string): Fields {
  return Object.fromEntries(names.split(' ').map((name) => [name, shape]));
}

const strings = (names: string): Fields => all('scalar', names);
const COUNT = strings('resourceCountName');
const SHARED = strings('resourceCountName resourceMemoryName resourceCoreName');
const VIRTUAL = strings('resourceCountName resourceVCountName resourceVMemoryName');
const DEFAULT_REQUESTS = all('count', 'defaultMemory defaultCores defaultGPUNum');
const ASCEND_CORES = all('integer', 'aiCore aiCPU');
const ASCEND_RUNTIME = { overwriteEnv: 'boolean', runtimeClassName: 'scalar' };

/** @param minor 10 for HAMi 2.10. */
export function deviceConfigShape(minor: number): Fields {
  const since = (first: number, fields: Fields): Fields => (minor >= first ? fields : {});
  const until = (last: number, fields: Fields): Fields => (minor <= last ? fields : {});
  const models: Shape = ['scalar'];
  const migTemplate = { name: 'scalar', ...all('integer', 'core memory count') };
  const ascendChip: Fields = {
    ...strings('chipName commonWord resourceName resourceMemoryName resourceCoreName'),
    ...all('integer', 'memoryAllocatable memoryCapacity memoryFactor'),
    ...ASCEND_CORES,
    templates: [{ name: 'scalar', memory: 'integer', ...ASCEND_CORES }],
    ...since(10, { superPod: 'boolean' }),
    ...until(10, ASCEND_RUNTIME),
  };
  return {
    nvidia: {
      ...SHARED,
      ...DEFAULT_REQUESTS,
      ...strings('resourceMemoryPercentageName resourcePriorityName runtimeClassName libCudaLogLevel'),
      ...all('count', 'deviceSplitCount memoryFactor preConfiguredDeviceMemory'),
      ...all('number', 'deviceMemoryScaling deviceCoreScaling'),
      ...all('boolean', 'overwriteEnv disableCoreLimit'),
      gpuCorePolicy: 'default|force|disable',
      ...until(9, { knownMigGeometries: [{ models, allowedGeometries: [[migTemplate]] }] }),
      ...since(10, { enableNumaTopology: 'boolean', migProfileAllowlist: [{ models, profiles: ['scalar'] }] }),
      ...since(11, { limitDelivery: 'file|env', adoptExistingMIGInstances: 'boolean' }),
    },
    amd: {
      ...strings('resourceCountName resourceMemoryName'),
      ...since(10, strings('resourceCoreName')),
      ...since(11, { ...DEFAULT_REQUESTS, ...strings('resourceMemoryPercentageName runtimeClassName') }),
    },
    awsneuron: strings('resourceCountName resourceCoreName'),
    cambricon: SHARED,
    enflame: {
      ...strings('resourceNameGCU resourceNameVGCU resourceNameVGCUPercentage'),
      ...since(10, strings('resourceNameDRSGCU resourceNameGCUMemory resourceNameGCUCore')),
    },
    hygon: { ...SHARED, memoryFactor: 'integer' },
    iluvatars: [{ ...SHARED, ...strings('chipName commonWord') }],
    kunlun: VIRTUAL,
    metax: { ...VIRTUAL, resourceVCoreName: 'scalar', sgpuTopologyAware: 'boolean' },
    mthreads: { ...SHARED, ...since(11, { memoryPerCard: ['integer'] }) },
    vastai: COUNT,
    vnpus: {
      hamiVnpuCore: 'boolean',
      configs: [ascendChip],
      ...since(11, { ...ASCEND_RUNTIME, ...strings('hamiVnpuMode enpuPolicy'), deviceSplitCount: 'integer' }),
    },
    ...since(10, { biren: COUNT }),
    // Its fields have not been read from a release.
    ...since(11, { remotegpu: 'any' }),
  };
}
