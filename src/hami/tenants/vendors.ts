// What a pod could write to take more of each vendor's devices than HAMi booked for it.
import type { VendorName } from '../devices/vendors';

export interface VendorNames {
  /** The variables by which the vendor's container runtime gives a container devices. */
  readonly visibility?: readonly string[];
  /** The variables that carry a limit from the device plugin to the container. `*` ends a prefix. */
  readonly limits?: readonly string[];
  /** As `limits`, but other programs use these too, so only a container with the vendor's device is refused them. */
  readonly sharedVariables?: readonly string[];
  /** Where the device plugin mounts the library that enforces the limits, and what that reads. */
  readonly libraryPaths?: readonly string[];
  /** The pod annotations, outside `hami.io`, in which the scheduler tells the vendor's plugin what it booked. */
  readonly bookings?: readonly string[];
  /** The MiB in one unit of the memory resource, where that is not a setting. `any` if it takes units such as Gi. */
  readonly memoryUnit?: number | 'any';
  /** For several cards, the webhook replaces the cores by their sum, which is above 100. */
  readonly sumsCores?: boolean;
}

export const VENDOR_GUARDS: { readonly [Name in VendorName]-?: VendorNames } = {
  nvidia: {
    visibility: ['NVIDIA_VISIBLE_DEVICES'],
    limits: [
      'CUDA_DEVICE_MEMORY_LIMIT*',
      'CUDA_DEVICE_SM_LIMIT*',
      'CUDA_DEVICE_MEMORY_SHARED_CACHE',
      'CUDA_OVERSUBSCRIBE',
      'CUDA_REDIRECT',
    ],
    // The library takes variables from the second, over the container's own. Its folder is a setting.
    libraryPaths: ['/etc/ld.so.preload', '/overrideEnv'],
  },
  amd: {
    visibility: ['AMD_VISIBLE_DEVICES'],
    limits: ['HIP_DEVICE_MEMORY_LIMIT*', 'HSA_CU_MASK', 'ROCR_VISIBLE_DEVICES'],
    sharedVariables: ['LD_AUDIT'],
  },
  ascend: {
    visibility: ['ASCEND_VISIBLE_DEVICES'],
    limits: [
      'ASCEND_VNPU_SPECS',
      'NPU_MEM_QUOTA',
      'NPU_PRIORITY',
      'NPU_FIXED_SHARE_RATIO',
      'NPU_SCHED_POLICY',
      'NPU_GLOBAL_SHM_*',
      'NPU_LOCAL_SHM_*',
    ],
    libraryPaths: ['/etc/ld.so.preload', '/hami-vnpu-core', '/hami-vnpu-shmem', '/hami-shared-region'],
    // There is also one for each chip: huawei.com/, then the chip's commonWord.
    bookings: ['predicate-time'],
  },
  awsneuron: {
    visibility: ['AWS_NEURON_VISIBLE_DEVICES'],
    bookings: [
      'AWS_NEURON_IDS',
      'NEURON_ALLOCATED',
      'NEURON_ALLOC_TIME',
      'NEURON_RESOURCE_TYPE',
      'aws.amazon.com/predicate-node',
    ],
  },
  biren: {},
  cambricon: {
    visibility: ['CAMBRICON_VISIBLE_DEVICES'],
    limits: ['CAMBRICON_SPLIT_*'],
    bookings: ['CAMBRICON_DSMLU_*'],
    memoryUnit: 256,
  },
  enflame: {
    visibility: ['ENFLAME_VISIBLE_DEVICES'],
    bookings: ['enflame.com/gcu-assigned*', 'enflame.com/gcu-request-size', 'assigned-containers'],
  },
  hygon: {},
  iluvatar: { visibility: ['IX_VISIBLE_DEVICES'], memoryUnit: 256, sumsCores: true },
  kunlun: { visibility: ['CXPU_VISIBLE_DEVICES'], bookings: ['BAIDU_COM_DEVICE_IDX'] },
  metax: { bookings: ['metax-tech.com/gpu-devices-allocated', 'metax-tech.com/predicate-time'], memoryUnit: 'any' },
  mthreads: {
    visibility: ['MTHREADS_VISIBLE_DEVICES'],
    bookings: ['mthreads.com/gpu-index', 'mthreads.com/predicate-node', 'mthreads.com/predicate-time'],
    memoryUnit: 512,
    sumsCores: true,
  },
  vastai: {},
};
