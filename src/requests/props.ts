import type { Size } from 'cdk8s';

/** How HAMi picks among the cards of a node. `mutex` and `numa` need HAMi 2.10. */
export type CardPolicy = 'binpack' | 'spread' | 'topology-aware' | 'mutex' | 'numa';

/** What a request has to know of an install. A `Hami` is one; an application's repository may write it out. */
export interface GpuInstall {
  /**
   * Such as `2.10.0`.
   * @default - the newest known version
   */
  readonly hamiVersion?: string;
  readonly deviceConfig: { readonly nvidia?: GpuResourceNames };
}

/** The fields of the device config's `nvidia` section that requests follow. A request needs the names that it uses. */
export interface GpuResourceNames {
  /** Usually `nvidia.com/gpu`. */
  readonly resourceCountName?: string;
  /** Usually `nvidia.com/gpumem`. */
  readonly resourceMemoryName?: string;
  /** Usually `nvidia.com/gpumem-percentage`. */
  readonly resourceMemoryPercentageName?: string;
  /** Usually `nvidia.com/gpucores`. */
  readonly resourceCoreName?: string;
  /** Usually `nvidia.com/priority`. */
  readonly resourcePriorityName?: string;
  /**
   * The MiB that one unit of the memory resource stands for.
   * @default 1
   */
  readonly memoryFactor?: number;
}

/** A container's share of NVIDIA's cards, and where its pod may get it. */
export interface GpuRequest {
  /**
   * The install whose resource names, `memoryFactor` and version to follow.
   * @default - HAMi's default names, and the newest known version
   */
  readonly hami?: GpuInstall;
  /**
   * The name of the container, which may be an init container.
   * @default - the pod's only container
   */
  readonly container?: string;
  /**
   * How many physical cards, all on one node. Memory and cores are those of each card.
   * @default 1
   */
  readonly count?: number;
  /**
   * The memory on each card. Not together with `memoryPercentage`.
   * @default - the install's `defaultMemory`, which is usually the whole card
   */
  readonly memory?: Size;
  /**
   * The memory on each card, from 1 to 100 percent of it. Not together with `memory`.
   * @default - see `memory`
   */
  readonly memoryPercentage?: number;
  /**
   * The compute on each card, from 1 to 100 percent of it. 100 keeps other pods off the card.
   * @default - no limit; 100 for a container that takes all of the memory
   */
  readonly cores?: number;
  /**
   * On a shared card, `low` waits while a `high` container computes.
   * @default 'low'
   */
  readonly priority?: 'high' | 'low';
  /**
   * Only cards whose model name contains one of these, in any case: `A10` also matches an A100. For the whole pod.
   * @default - any model
   */
  readonly models?: readonly string[];
  /**
   * No cards whose model name contains one of these. For the whole pod.
   * @default - none
   */
  readonly excludedModels?: readonly string[];
  /**
   * Whether the pod goes to the fullest node that fits, or to the emptiest.
   * @default - the install's policy
   */
  readonly nodePolicy?: 'binpack' | 'spread';
  /**
   * How the pod's cards are picked on the node. From HAMi 2.10, a list applies each in turn.
   * @default - the install's policy
   */
  readonly cardPolicy?: CardPolicy | readonly CardPolicy[];
  /**
   * Whether all cards of a container must be on one NUMA node. For the whole pod.
   * @default false
   */
  readonly sameNumaNode?: boolean;
  /**
   * Puts the cards on the NUMA node of the pod's CPUs. `strict` fails the pod if that cannot be done. It needs HAMi 2.11
   * with `devicePlugin.numaRefit`.
   * @default - not aligned
   */
  readonly numaAlignment?: 'best-effort' | 'strict';
}

/** A container as it is written in YAML. */
export interface PlainContainer {
  readonly name: string;
  readonly resources?: { readonly limits?: Readonly<Record<string, string | number>> };
}

/** A Pod, or a pod template, as it is written in YAML. */
export interface PlainPod {
  readonly spec: { readonly containers: readonly PlainContainer[] };
}
