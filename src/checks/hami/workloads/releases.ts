import { KNOWN_MINORS } from '../version';

/** How a version of HAMi treats the pods that ask for its devices. */
export interface PodTreatment {
  /** The part of the default device config that pods depend on. */
  readonly defaultConfig: object;
  /** The webhook reads init containers, and denies a pod with a privileged one. Otherwise it skips both kinds. */
  readonly readsEveryContainer: boolean;
  /** The vendors whose pods are denied for cores above 100. */
  readonly deniesExcessCores: readonly string[];
  /** The webhook denies a new pod that has the scheduler's booking annotations. */
  readonly deniesBookings: boolean;
  /** Ascend's webhook decides between fixed templates and exact amounts. Otherwise each node's mode does. */
  readonly fitsAscendTemplatesAtAdmission: boolean;
  /** Ascend's webhook denies cores to a pod that does not ask for hami-core mode. */
  readonly deniesAscendTemplateCores: boolean;
  /** The vendors that ResourceQuotas apply to. */
  readonly quotaVendors: 'nvidia' | 'all';
  /** Otherwise a quota of 0 means no limit. */
  readonly enforcesZeroQuota: boolean;
}

function names(domain: string, fields: Record<string, string>): Record<string, string> {
  return Object.fromEntries(Object.entries(fields).map(([field, name]) => [field, `${domain}/${name}`]));
}

function shared(domain: string, count: string, memory: string, cores: string): Record<string, string> {
  return names(domain, { resourceCountName: count, resourceMemoryName: memory, resourceCoreName: cores });
}

const ASCEND_CHIPS = ['910A', '910B2', '910B3', '910B4-1', '910B4', '310P', '910C'].map((chip) => ({
  commonWord: `Ascend${chip}`,
  ...names('huawei.com', {
    resourceName: `Ascend${chip}`,
    resourceMemoryName: `Ascend${chip}-memory`,
    resourceCoreName: `Ascend${chip}-core`,
  }),
}));

const CONFIG_2_9 = {
  nvidia: {
    ...shared('nvidia.com', 'gpu', 'gpumem', 'gpucores'),
    ...names('nvidia.com', { resourceMemoryPercentageName: 'gpumem-percentage', resourcePriorityName: 'priority' }),
    defaultGPUNum: 1,
  },
  cambricon: shared('cambricon.com', 'vmlu', 'mlu.smlu.vmemory', 'mlu.smlu.vcore'),
  hygon: shared('hygon.com', 'dcunum', 'dcumem', 'dcucores'),
  metax: names('metax-tech.com', {
    resourceCountName: 'gpu',
    resourceVCountName: 'sgpu',
    resourceVMemoryName: 'vmemory',
    resourceVCoreName: 'vcore',
  }),
  enflame: names('enflame.com', {
    resourceNameGCU: 'gcu',
    resourceNameVGCU: 'vgcu',
    resourceNameVGCUPercentage: 'vgcu-percentage',
  }),
  mthreads: shared('mthreads.com', 'vgpu', 'sgpu-memory', 'sgpu-core'),
  iluvatars: ['MR-V100', 'MR-V50', 'BI-V150', 'BI-V100'].map((chip) => ({
    commonWord: chip,
    ...shared('iluvatar.ai', `${chip}-vgpu`, `${chip}.vMem`, `${chip}.vCore`),
  })),
  kunlun: names('kunlunxin.com', {
    resourceCountName: 'xpu',
    resourceVCountName: 'vxpu',
    resourceVMemoryName: 'vxpu-memory',
  }),
  awsneuron: names('aws.amazon.com', { resourceCountName: 'neuron', resourceCoreName: 'neuroncore' }),
  amd: names('amd.com', { resourceCountName: 'gpu' }),
  vastai: names('vastaitech.com', { resourceCountName: 'va' }),
  vnpus: { configs: ASCEND_CHIPS },
};

const CONFIG_2_10 = {
  ...CONFIG_2_9,
  enflame: names('enflame.com', {
    resourceNameGCU: 'gcu',
    resourceNameDRSGCU: 'drs-gcu',
    resourceNameGCUMemory: 'gcu-memory',
    resourceNameGCUCore: 'gcu-core',
  }),
  amd: shared('amd.com', 'gpu', 'gpumem', 'gpucores'),
  biren: names('birentech.com', { resourceCountName: 'gpu' }),
};

const CONFIG_2_11 = {
  ...CONFIG_2_10,
  hygon: shared('hygon.com', 'hcunum', 'hcumem', 'hcucores'),
  amd: { ...CONFIG_2_10.amd, resourceMemoryPercentageName: 'amd.com/gpumem-percentage', defaultGPUNum: 1 },
  vnpus: { configs: [...ASCEND_CHIPS, { commonWord: 'Ascend950DT', resourceName: 'huawei.com/Ascend950DT' }] },
  remotegpu: names('nvidia.com', { resourceCountName: 'remote-gpu', resourceMemoryName: 'remote-gpu-memory' }),
};

const V2_9: PodTreatment = {
  defaultConfig: CONFIG_2_9,
  readsEveryContainer: false,
  deniesExcessCores: [],
  deniesBookings: false,
  fitsAscendTemplatesAtAdmission: true,
  deniesAscendTemplateCores: false,
  quotaVendors: 'nvidia',
  enforcesZeroQuota: false,
};

const V2_10: PodTreatment = {
  ...V2_9,
  defaultConfig: CONFIG_2_10,
  readsEveryContainer: true,
  deniesExcessCores: ['amd', 'enflame'],
  deniesAscendTemplateCores: true,
  quotaVendors: 'all',
  enforcesZeroQuota: true,
};

const V2_11: PodTreatment = {
  ...V2_10,
  defaultConfig: CONFIG_2_11,
  deniesExcessCores: [...V2_10.deniesExcessCores, 'nvidia'],
  deniesBookings: true,
  fitsAscendTemplatesAtAdmission: false,
  deniesAscendTemplateCores: false,
};

/** By minor version. */
export const POD_TREATMENTS: ReadonlyMap<number, PodTreatment> = new Map([
  [9, V2_9],
  [10, V2_10],
  [11, V2_11],
]);

/** A version that is not known is taken to behave like the nearest that is. */
export function podTreatmentOf(minor: number): PodTreatment {
  return POD_TREATMENTS.get(minor) ?? (minor < KNOWN_MINORS.oldest ? V2_9 : V2_11);
}
