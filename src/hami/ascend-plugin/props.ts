import type { AccountProps, ContainerProps, OptIn, PodProps, ServiceProps } from '../common/props';

export interface AscendPluginProps extends OptIn, PodProps, AccountProps, ContainerProps {
  /**
   * Settings for single nodes.
   * @default []
   */
  readonly nodes?: readonly AscendNode[];
  /**
   * Whether to create the RuntimeClass for Ascend's container runtime. It is named by the vendor's `runtimeClassName`,
   * else `ascend`.
   * @default true
   */
  readonly createRuntimeClass?: boolean;
  /**
   * The kubelet's folder on the host, which holds `device-plugins` and `pod-resources`.
   * @default "/var/lib/kubelet"
   */
  readonly kubeletRoot?: string;
  /** The Service for its metrics. The plugin serves them only in the mode `hami-core`, so only then is there one. */
  readonly service?: ServiceProps;
}

export interface AscendNode {
  /** The node's exact name. */
  readonly name: string;
  /**
   * Whether this node is in the mode `hami-core`, or else divides its NPUs by template.
   * @default - follows the vendor's `hamiVnpuMode`
   */
  readonly hamiVnpuCore?: boolean;
  /**
   * How many containers may share one NPU.
   * @default - as many as its first template fits
   */
  readonly vDeviceCount?: number;
  /** NPUs that HAMi leaves alone. */
  readonly filterDevices?: { readonly uuid?: readonly string[]; readonly index?: readonly number[] };
}
