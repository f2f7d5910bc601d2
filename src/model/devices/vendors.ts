import type { VendorProps, VendorsProps } from '../props/devices';
import { ASCEND_CHIPS_2_10, ILUVATAR_CHIPS, MIG_PROFILES_2_10 } from './chips';

export type VendorName = keyof VendorsProps;

/** A vendor's fields of device-config.yaml. */
export type VendorConfig<Name extends VendorName> = Omit<NonNullable<VendorsProps[Name]>, keyof VendorProps>;

export interface Vendor<Name extends VendorName> {
  /** The defaults of the oldest supported HAMi. `releases.ts` holds what later ones change. */
  readonly defaults: VendorConfig<Name>;
  /** The section of device-config.yaml, if it is not the vendor's name. */
  readonly section?: string;
  /** The extender's flag, for a vendor that is off unless it is given. */
  readonly flag?: string;
  /** HAMi uses the default names when the section is missing, so the webhook cannot be made to ignore this vendor. */
  readonly builtInNames?: boolean;
  /** Resources that the vendor's own plugin advertises on nodes, so kube-scheduler accounts for them itself. */
  readonly unmanaged?: readonly (keyof VendorConfig<Name>)[];
}

export const VENDORS: { readonly [Name in VendorName]-?: Vendor<Name> } = {
  nvidia: {
    defaults: {
      resourceCountName: 'nvidia.com/gpu',
      resourceMemoryName: 'nvidia.com/gpumem',
      resourceCoreName: 'nvidia.com/gpucores',
      resourceMemoryPercentageName: 'nvidia.com/gpumem-percentage',
      resourcePriorityName: 'nvidia.com/priority',
      defaultMemory: 0,
      defaultCores: 0,
      defaultGPUNum: 1,
      preConfiguredDeviceMemory: 0,
      memoryFactor: 1,
      deviceSplitCount: 10,
      deviceMemoryScaling: 1,
      deviceCoreScaling: 1,
      enableNumaTopology: false,
      gpuCorePolicy: 'default',
      libCudaLogLevel: 1,
      runtimeClassName: '',
      migProfileAllowlist: MIG_PROFILES_2_10,
    },
  },
  cambricon: {
    defaults: {
      resourceCountName: 'cambricon.com/vmlu',
      resourceMemoryName: 'cambricon.com/mlu.smlu.vmemory',
      resourceCoreName: 'cambricon.com/mlu.smlu.vcore',
    },
    unmanaged: ['resourceMemoryName', 'resourceCoreName'],
  },
  hygon: {
    defaults: {
      resourceCountName: 'hygon.com/dcunum',
      resourceMemoryName: 'hygon.com/dcumem',
      resourceCoreName: 'hygon.com/dcucores',
      memoryFactor: 1,
    },
  },
  metax: {
    defaults: {
      resourceCountName: 'metax-tech.com/gpu',
      resourceVCountName: 'metax-tech.com/sgpu',
      resourceVCoreName: 'metax-tech.com/vcore',
      resourceVMemoryName: 'metax-tech.com/vmemory',
      sgpuTopologyAware: false,
    },
  },
  ascend: {
    defaults: { hamiVnpuMode: 'template', runtimeClassName: '', configs: ASCEND_CHIPS_2_10 },
    section: 'vnpus',
    flag: '--enable-ascend',
  },
  mthreads: {
    defaults: {
      resourceCountName: 'mthreads.com/vgpu',
      resourceMemoryName: 'mthreads.com/sgpu-memory',
      resourceCoreName: 'mthreads.com/sgpu-core',
    },
    unmanaged: ['resourceMemoryName', 'resourceCoreName'],
  },
  enflame: {
    defaults: {
      resourceNameDRSGCU: 'enflame.com/drs-gcu',
      resourceNameGCUMemory: 'enflame.com/gcu-memory',
      resourceNameGCUCore: 'enflame.com/gcu-core',
      resourceNameGCU: 'enflame.com/gcu',
    },
    builtInNames: true,
  },
  kunlun: {
    defaults: {
      resourceCountName: 'kunlunxin.com/xpu',
      resourceVCountName: 'kunlunxin.com/vxpu',
      resourceVMemoryName: 'kunlunxin.com/vxpu-memory',
    },
  },
  awsneuron: {
    defaults: { resourceCountName: 'aws.amazon.com/neuron', resourceCoreName: 'aws.amazon.com/neuroncore' },
  },
  iluvatar: { defaults: { configs: ILUVATAR_CHIPS }, section: 'iluvatars', flag: '--enable-iluvatar' },
  vastai: { defaults: { resourceCountName: 'vastaitech.com/va' } },
  biren: { defaults: { resourceCountName: 'birentech.com/gpu' } },
  amd: {
    defaults: {
      resourceCountName: 'amd.com/gpu',
      resourceMemoryName: 'amd.com/gpumem',
      resourceCoreName: 'amd.com/gpucores',
    },
  },
};

export const VENDOR_NAMES = Object.keys(VENDORS) as VendorName[];
