import type { LabelSelector, SecurityContext, UpdateStrategy } from '../../settings/kubernetes-types';
import type { AccountProps, ContainerProps, OptIn, PodProps, ServiceProps } from '../common/props';

export type DeviceListStrategy = 'envvar' | 'volume-mounts' | 'cdi-annotations' | 'cdi-cri';

export interface DevicePluginProps extends PodProps, AccountProps, ContainerProps {
  /**
   * Whether NVIDIA's device plugin and its monitor are generated.
   * @default - true if NVIDIA devices are enabled
   */
  readonly enabled?: boolean;
  /**
   * A writable host folder. HAMi's library goes to `vgpu` in it, and its caches to `vgpu/containers`.
   * @default "/usr/local"
   */
  readonly hostRoot?: string;
  /**
   * The kubelet's folder for device plugins, on the host.
   * @default "/var/lib/kubelet/device-plugins"
   */
  readonly kubeletPluginPath?: string;
  /**
   * The NVIDIA driver's root on the host, or `auto` to ask the GPU Operator (HAMi 2.11). Empty leaves it unset.
   * @default - "auto" on HAMi 2.11, unset on 2.10
   */
  readonly driverRoot?: string;
  /**
   * The path of the NVIDIA CDI hook on the host.
   * @default - the plugin's own
   */
  readonly cdiHookPath?: string;
  /**
   * Whether to create the RuntimeClass that NVIDIA's `runtimeClassName` names.
   * @default false
   */
  readonly createRuntimeClass?: boolean;
  /**
   * How MIG devices are exposed.
   * @default "none"
   */
  readonly migStrategy?: 'none' | 'single' | 'mixed';
  /**
   * How the device list reaches the runtime: one strategy or several.
   * @default "envvar"
   */
  readonly deviceListStrategy?: DeviceListStrategy | readonly DeviceListStrategy[];
  /**
   * Whether to stop enforcing GPU core limits.
   * @default false
   */
  readonly disableCoreLimit?: boolean;
  /**
   * Whether to pass device specifications to the kubelet.
   * @default - true on HAMi 2.11, false on 2.10
   */
  readonly passDeviceSpecs?: boolean;
  /**
   * Whether containers get GDRCopy.
   * @default - the plugin's own, false
   */
  readonly gdrcopy?: boolean;
  /**
   * Whether containers get GPUDirect Storage.
   * @default - the plugin's own, false
   */
  readonly gds?: boolean;
  /**
   * Whether containers get MOFED devices.
   * @default - the plugin's own, false
   */
  readonly mofed?: boolean;
  /**
   * Whether to report GPU memory and cores in each Node's capacity. Needs HAMi 2.11.
   * @default false
   */
  readonly reportNodeCapacity?: boolean;
  /**
   * How long a finished container's cache is kept, as a Go duration. Needs HAMi 2.11.
   * @default "5m"
   */
  readonly cacheGracePeriod?: string;
  /**
   * Whether a container that has a whole GPU runs without HAMi's library. Needs HAMi 2.11.
   * @default - true on HAMi 2.11
   */
  readonly bypassForWholeGpu?: boolean;
  /**
   * Whether HAMi's library may ask the plugin for its host PID. Needs HAMi 2.11.
   * @default false
   */
  readonly hostPidBroker?: boolean;
  /**
   * Whether the pods share the host's PID namespace.
   * @default true
   */
  readonly hostPid?: boolean;
  /**
   * Whether the pods use the host network.
   * @default false
   */
  readonly hostNetwork?: boolean;
  /**
   * The plugin container's security context.
   * @default - privileged, with SYS_ADMIN
   */
  readonly securityContext?: SecurityContext;
  /**
   * How the DaemonSet replaces its pods.
   * @default - a rolling update, one node at a time
   */
  readonly updateStrategy?: UpdateStrategy<'OnDelete'>;
  /**
   * Settings for single nodes: the entries of `config.json`, or that file's text.
   * @default - none; with NUMA refit, what refit needs on every node
   */
  readonly nodeConfig?: readonly NodeConfigEntry[] | string;
  /**
   * An existing ConfigMap that holds `config.json`, instead of a generated one.
   * @default - none
   */
  readonly nodeConfigMap?: string;
  /**
   * Makes the plugin wait until the GPU Operator has installed its toolkit.
   * @default false
   */
  readonly gpuOperatorWait?: boolean | GpuOperatorWaitProps;
  /**
   * Lets the plugin ask the scheduler, authenticated, to refit a pod to a NUMA node. Needs HAMi 2.11.
   * @default false
   */
  readonly numaRefit?: boolean | NumaRefitProps;
  /** The container that serves GPU metrics. */
  readonly monitor?: MonitorProps;
  /** The Service in front of the monitors. */
  readonly service?: ServiceProps;
}

/** An entry of the plugin's `config.json`, in HAMi's own spelling. */
export interface NodeConfigEntry {
  /** A node's exact name, or `*` on HAMi 2.11. */
  readonly name?: string;
  /** Instead of a name, on HAMi 2.11. */
  readonly nodelabelselector?: LabelSelector;
  readonly operatingmode?: 'hami-core' | 'mig' | '';
  readonly devicesplitcount?: number;
  readonly devicememoryscaling?: number;
  readonly devicecorescaling?: number;
  readonly preconfigureddevicememory?: number;
  readonly libcudaloglevel?: string;
  readonly enablenumatopology?: boolean;
  readonly enablegetpreferredallocation?: boolean;
  readonly reportnodecapacity?: boolean;
  readonly limitdelivery?: string;
  readonly migstrategy?: string;
  /** Devices that HAMi leaves alone. */
  readonly filterdevices?: { readonly uuid?: readonly string[]; readonly index?: readonly number[] };
}

export interface GpuOperatorWaitProps extends OptIn {
  /**
   * The host folder where the GPU Operator marks what is ready. A driver root of `auto` reads it too.
   * @default "/run/nvidia/validations"
   */
  readonly hostPath?: string;
  /**
   * The waiting container's security context.
   * @default { privileged: true, runAsUser: 0 }
   */
  readonly securityContext?: SecurityContext;
}

export interface NumaRefitProps extends OptIn {
  /**
   * The scheduler's https URL. Its host is added to the certificate.
   * @default - the scheduler's Service
   */
  readonly endpoint?: string;
  /**
   * Another Secret to take the CA from. Only its `ca.crt` is mounted.
   * @default - the CA of the scheduler's own Secret
   */
  readonly caSecret?: string;
  /**
   * A CA file that is in the plugin's container already. Nothing is mounted then.
   * @default - none
   */
  readonly caFile?: string;
}

export interface MonitorProps extends ContainerProps {
  /**
   * Where the monitor serves metrics.
   * @default ":9394"
   */
  readonly metricsBindAddress?: string;
  /**
   * How often the monitor lists pods again, as a Go duration.
   * @default "5m"
   */
  readonly resyncInterval?: string;
  /**
   * Whether the monitor gets liveness and readiness probes.
   * @default - true on HAMi 2.11, false on 2.10
   */
  readonly probes?: boolean;
  /**
   * Whether the monitor runs privileged, with /dev/nvidia-caps, to read MIG instances. Needs HAMi 2.11.
   * @default false
   */
  readonly migInstanceAccess?: boolean;
  /**
   * The monitor container's security context.
   * @default - SYS_ADMIN only
   */
  readonly securityContext?: SecurityContext;
}
