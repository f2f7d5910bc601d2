// Fields are spelt as in HAMi's device-config.yaml.
import type { AscendPluginProps } from '../ascend-plugin/props';

export interface VendorProps {
  /**
   * Whether HAMi schedules this vendor's devices.
   * @default - true, but false for Ascend and Iluvatar
   */
  readonly enabled?: boolean;
  /**
   * More resource names for kube-scheduler to leave to HAMi. The vendor's own names are always included.
   * @default []
   */
  readonly extraResources?: readonly string[];
}

export interface CountedVendorProps extends VendorProps {
  /**
   * The resource that counts devices.
   * @default - the vendor's own name
   */
  readonly resourceCountName?: string;
}

export interface SharedVendorProps extends CountedVendorProps {
  /**
   * The resource for a device's memory.
   * @default - the vendor's own name
   */
  readonly resourceMemoryName?: string;
  /**
   * The resource for a share of a device's cores.
   * @default - the vendor's own name
   */
  readonly resourceCoreName?: string;
}

export interface GpuVendorProps extends SharedVendorProps {
  /**
   * The resource for a percentage of a device's memory. AMD's needs HAMi 2.11, and may be empty to switch such requests off.
   * @default - the vendor's own name
   */
  readonly resourceMemoryPercentageName?: string;
  /**
   * MiB for a container that asks for none; 0 is the whole device. AMD's needs HAMi 2.11.
   * @default 0
   */
  readonly defaultMemory?: number;
  /**
   * The percentage of cores for a container that asks for none. AMD's needs HAMi 2.11.
   * @default 0
   */
  readonly defaultCores?: number;
  /**
   * Devices for a container that asks only for memory or cores. AMD's needs HAMi 2.11.
   * @default 1
   */
  readonly defaultGPUNum?: number;
  /**
   * The RuntimeClass given to pods that use these devices, and for NVIDIA to the plugin. AMD's needs HAMi 2.11.
   * @default - none
   */
  readonly runtimeClassName?: string;
}

export interface NvidiaProps extends GpuVendorProps {
  /**
   * The resource for a task's priority.
   * @default "nvidia.com/priority"
   */
  readonly resourcePriorityName?: string;
  /**
   * How many containers may share one GPU.
   * @default 10
   */
  readonly deviceSplitCount?: number;
  /**
   * Above 1, memory is oversubscribed.
   * @default 1
   */
  readonly deviceMemoryScaling?: number;
  /**
   * Above 1, cores are oversubscribed.
   * @default 1
   */
  readonly deviceCoreScaling?: number;
  /**
   * MiB to assume for a GPU that cannot report its memory.
   * @default 0
   */
  readonly preConfiguredDeviceMemory?: number;
  /**
   * What one unit of the memory resource stands for, in MiB.
   * @default 1
   */
  readonly memoryFactor?: number;
  /**
   * Whether the kubelet learns each GPU's NUMA node. Needs HAMi 2.10.
   * @default - true with NUMA refit
   */
  readonly enableNumaTopology?: boolean;
  /**
   * When core limits are enforced.
   * @default "default"
   */
  readonly gpuCorePolicy?: 'default' | 'force' | 'disable';
  /**
   * The log level of HAMi's library, from 0 to 4.
   * @default 1
   */
  readonly libCudaLogLevel?: number;
  /**
   * How limits reach a container. Needs HAMi 2.11.
   * @default "file"
   */
  readonly limitDelivery?: 'file' | 'env';
  /**
   * Whether HAMi takes over MIG instances that it did not make. Needs HAMi 2.11.
   * @default false
   */
  readonly adoptExistingMIGInstances?: boolean;
  /**
   * The MIG profiles that each GPU model may use. Needs HAMi 2.10.
   * @default - the A30 to the B200
   */
  readonly migProfileAllowlist?: readonly MigProfiles[];
  /**
   * The ways in which each GPU model may be divided with MIG. Only for HAMi 2.9.
   * @default - the A30 to the B200
   */
  readonly knownMigGeometries?: readonly MigGeometries[];
}

export interface MigGeometries {
  readonly models: readonly string[];
  /** Each inner list is one way to divide a card. */
  readonly allowedGeometries: readonly (readonly MigInstances[])[];
}

export interface MigInstances {
  /** A profile, such as `1g.5gb`. */
  readonly name: string;
  /** Each instance's percentage of the cores. */
  readonly core: number;
  /** Each instance's MiB. */
  readonly memory: number;
  readonly count: number;
}

export interface MigProfiles {
  readonly models: readonly string[];
  readonly profiles: readonly string[];
}

export interface HygonProps extends SharedVendorProps {
  /**
   * What one unit of the memory resource stands for, in MiB.
   * @default 1
   */
  readonly memoryFactor?: number;
}

export interface KunlunProps extends CountedVendorProps {
  /**
   * The resource that counts virtual devices.
   * @default - the vendor's own name
   */
  readonly resourceVCountName?: string;
  /**
   * The resource for a virtual device's memory.
   * @default - the vendor's own name
   */
  readonly resourceVMemoryName?: string;
}

export interface MetaxProps extends KunlunProps {
  /**
   * The resource for a share of a virtual device's cores.
   * @default "metax-tech.com/vcore"
   */
  readonly resourceVCoreName?: string;
  /**
   * Whether virtual devices are placed by topology.
   * @default false
   */
  readonly sgpuTopologyAware?: boolean;
}

export interface EnflameProps extends VendorProps {
  /**
   * The resource that counts whole devices.
   * @default "enflame.com/gcu"
   */
  readonly resourceNameGCU?: string;
  /**
   * The resource that counts slices. Needs HAMi 2.10.
   * @default "enflame.com/drs-gcu"
   */
  readonly resourceNameDRSGCU?: string;
  /**
   * The resource for a device's memory. Needs HAMi 2.10.
   * @default "enflame.com/gcu-memory"
   */
  readonly resourceNameGCUMemory?: string;
  /**
   * The resource for a share of a device's cores. Needs HAMi 2.10.
   * @default "enflame.com/gcu-core"
   */
  readonly resourceNameGCUCore?: string;
  /**
   * The resource that counts shared devices. Only for HAMi 2.9.
   * @default "enflame.com/vgcu"
   */
  readonly resourceNameVGCU?: string;
  /**
   * The resource for a percentage of a shared device. Only for HAMi 2.9.
   * @default "enflame.com/vgcu-percentage"
   */
  readonly resourceNameVGCUPercentage?: string;
}

export interface MthreadsProps extends SharedVendorProps {
  /**
   * The cards' memory sizes, in units of the memory resource. Needs HAMi 2.11.
   * @default [96]
   */
  readonly memoryPerCard?: readonly number[];
}

export type AwsNeuronProps = Omit<SharedVendorProps, 'resourceMemoryName'>;

export interface IluvatarProps extends VendorProps {
  /**
   * The chips. A list replaces the default one.
   * @default - MR-V100, MR-V50, BI-V150 and BI-V100
   */
  readonly configs?: readonly IluvatarChip[];
}

export interface IluvatarChip {
  readonly chipName: string;
  readonly commonWord: string;
  readonly resourceCountName: string;
  readonly resourceMemoryName?: string;
  readonly resourceCoreName?: string;
}

export interface AscendProps extends VendorProps {
  /**
   * How an NPU is divided. `enpu` needs HAMi 2.11.
   * @default "template"
   */
  readonly hamiVnpuMode?: 'template' | 'hami-core' | 'enpu';
  /**
   * The default policy in the mode `enpu`. Needs HAMi 2.11.
   * @default "elastic"
   */
  readonly enpuPolicy?: 'fixed-share' | 'elastic' | 'best-effort' | '1' | '2' | '3';
  /**
   * How many containers may share one NPU. Needs HAMi 2.11.
   * @default 10
   */
  readonly deviceSplitCount?: number;
  /**
   * The RuntimeClass given to pods that use these devices.
   * @default - none
   */
  readonly runtimeClassName?: string;
  /**
   * The chips. A list replaces the default one.
   * @default - the 310P and the 910 family, and on HAMi 2.11 the 950DT
   */
  readonly configs?: readonly AscendChip[];
  /**
   * Ascend's device plugin. It switches this vendor on too.
   * @default false
   */
  readonly plugin?: boolean | AscendPluginProps;
}

export interface AscendChip {
  readonly chipName: string;
  readonly commonWord: string;
  readonly resourceName: string;
  readonly resourceMemoryName?: string;
  readonly resourceCoreName?: string;
  readonly memoryAllocatable?: number;
  readonly memoryCapacity?: number;
  readonly memoryFactor?: number;
  readonly aiCore?: number;
  readonly aiCPU?: number;
  readonly superPod?: boolean;
  readonly templates?: readonly AscendTemplate[];
}

export interface AscendTemplate {
  readonly name: string;
  readonly memory: number;
  readonly aiCore?: number;
  readonly aiCPU?: number;
}

export interface VendorsProps {
  /** NVIDIA GPUs. */
  readonly nvidia?: NvidiaProps;
  /** AMD GPUs. HAMi 2.9 only counts them. */
  readonly amd?: GpuVendorProps;
  /** Huawei Ascend NPUs. */
  readonly ascend?: AscendProps;
  /** AWS Neuron devices. */
  readonly awsneuron?: AwsNeuronProps;
  /** Biren GPUs. Needs HAMi 2.10. */
  readonly biren?: CountedVendorProps;
  /** Cambricon MLUs. */
  readonly cambricon?: SharedVendorProps;
  /** Enflame GCUs. */
  readonly enflame?: EnflameProps;
  /** Hygon HCUs, which HAMi 2.10 calls DCUs. */
  readonly hygon?: HygonProps;
  /** Iluvatar GPUs. */
  readonly iluvatar?: IluvatarProps;
  /** Kunlunxin XPUs. */
  readonly kunlun?: KunlunProps;
  /** MetaX GPUs. */
  readonly metax?: MetaxProps;
  /** Moore Threads GPUs. */
  readonly mthreads?: MthreadsProps;
  /** Vastai devices. */
  readonly vastai?: CountedVendorProps;
}

export interface DevicesProps extends VendorsProps {
  /**
   * The vendors to schedule. These are switched on and all others off, whatever their own `enabled` says.
   * @default - none, so each vendor's `enabled` decides
   */
  readonly only?: readonly (keyof VendorsProps)[];
  /**
   * Whether containers that ask for no NVIDIA or Ascend device have those devices hidden from them.
   * @default false
   */
  readonly overwriteEnv?: boolean;
  /**
   * The whole text of `device-config.yaml`, instead of the generated one. Resource names are then read from it.
   * @default - generated from the vendors' settings
   */
  readonly rawConfig?: string;
}
