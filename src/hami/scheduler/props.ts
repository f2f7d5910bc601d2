import type { NetworkPeer, StringMap, TopologySpreadConstraint, UpdateStrategy } from '../../settings/kubernetes-types';
import type { AccountProps, ContainerProps, OptIn, OptOut, PodProps, ServiceProps } from '../common/props';

export type GpuPolicy = 'binpack' | 'spread' | 'topology-aware' | 'mutex' | 'numa';

export interface SchedulerProps extends PodProps, AccountProps {
  /**
   * The `schedulerName` that the webhook gives to pods. It names the Lease too.
   * @default "hami-scheduler"
   */
  readonly name?: string;
  /**
   * The number of pods. More than one needs leader election.
   * @default 1
   */
  readonly replicas?: number;
  /**
   * Whether replicas elect a leader. The kube-scheduler container holds the Lease.
   * @default - true if kube-scheduler is enabled
   */
  readonly leaderElection?: boolean;
  /**
   * The budget for several replicas. Give one of the two.
   * @default { minAvailable: 1 }
   */
  readonly disruptionBudget?: DisruptionBudgetProps;
  /**
   * How the Deployment replaces its pods.
   * @default - Kubernetes' default; without leader election or on the host network, the old pod goes first
   */
  readonly strategy?: UpdateStrategy<'Recreate'>;
  /**
   * How replicas spread over zones or nodes. A constraint without a `labelSelector` counts the scheduler's own pods.
   * @default []
   */
  readonly topologySpreadConstraints?: readonly TopologySpreadConstraint[];
  /**
   * A node to run on without being scheduled.
   * @default - none
   */
  readonly nodeName?: string;
  /**
   * Whether to use the host network, for API servers that cannot reach pods.
   * @default false
   */
  readonly hostNetwork?: boolean;
  /**
   * How a node is chosen for a pod.
   * @default "binpack"
   */
  readonly nodePolicy?: 'binpack' | 'spread';
  /**
   * How a GPU is chosen on a node: one policy, or several in order. HAMi 2.9 takes one, and lacks `mutex` and `numa`.
   * @default "spread"
   */
  readonly gpuPolicy?: GpuPolicy | readonly GpuPolicy[];
  /**
   * The weight of a pod's preferred node affinity in a node's score. Needs HAMi 2.11.
   * @default 0
   */
  readonly nodeAffinityScoreWeight?: number;
  /**
   * Whether the webhook takes over accelerator pods that name the default scheduler.
   * @default true
   */
  readonly forceOverwriteDefaultScheduler?: boolean;
  /**
   * Labels that a node must have for HAMi to manage its devices.
   * @default {}
   */
  readonly nodeLabelSelector?: StringMap;
  /**
   * How long a node's lock lasts, as a Go duration.
   * @default - HAMi's own, 5m
   */
  readonly nodeLockTimeout?: string;
  /**
   * How long a bind waits for a node's lock, as a Go duration. Keep it below the extender's timeout. Needs HAMi 2.10.
   * @default - HAMi's own, 28s
   */
  readonly nodeLockRetryTimeout?: string;
  /**
   * How long kube-scheduler waits for the extender.
   * @default 30
   */
  readonly extenderTimeoutSeconds?: number;
  /**
   * The extender's requests a second to the API server.
   * @default - HAMi's own, 5
   */
  readonly kubeQps?: number;
  /**
   * The extender's burst of requests to the API server.
   * @default - HAMi's own, 10
   */
  readonly kubeBurst?: number;
  /**
   * The extender's timeout for the API server; 0 for none.
   * @default - HAMi's own, 0
   */
  readonly kubeTimeoutSeconds?: number;
  /**
   * The port that the extender listens on for the webhook, /refit and probes. Everything that dials it follows.
   * @default 9443
   */
  readonly port?: number;
  /**
   * The loopback port for /filter and /bind. Needs HAMi 2.11.
   * @default 9444
   */
  readonly extenderPort?: number;
  /**
   * Where the extender serves metrics.
   * @default ":9395"
   */
  readonly metricsBindAddress?: string;
  /**
   * Where the extender serves profiles, if `--profiling` is among its arguments. Needs HAMi 2.11.
   * @default "127.0.0.1:6060"
   */
  readonly profilingBindAddress?: string;
  /**
   * Whether both containers get a liveness probe.
   * @default false
   */
  readonly livenessProbe?: boolean;
  /** HAMi's own container. */
  readonly extender?: ContainerProps;
  /** The kube-scheduler container, which calls the extender. */
  readonly kubeScheduler?: KubeSchedulerProps;
  /** The Service in front of the leader. */
  readonly service?: SchedulerServiceProps;
  /**
   * A NetworkPolicy that admits only the API server and the device plugin to the extender.
   * @default false
   */
  readonly networkPolicy?: boolean | NetworkPolicyProps;
}

export interface KubeSchedulerProps extends ContainerProps, OptOut {}

export interface DisruptionBudgetProps {
  /**
   * A count or a percentage.
   * @default 1
   */
  readonly minAvailable?: number | string;
  /**
   * A count or a percentage.
   * @default - none
   */
  readonly maxUnavailable?: number | string;
}

export interface SchedulerServiceProps extends ServiceProps {
  /**
   * The Service's port for the webhook and /refit.
   * @default 443
   */
  readonly port?: number;
  /**
   * The node port for the webhook and /refit. Only for the type NodePort.
   * @default 31998
   */
  readonly nodePort?: number;
}

export interface NetworkPolicyProps extends OptIn {
  /**
   * The addresses that the API server calls from. Many CNIs match a host-network API server by address only.
   * @default - none, with a warning
   */
  readonly apiServerCidrs?: readonly string[];
  /**
   * More callers of the extender, such as the nodes' addresses for a plugin on the host network.
   * @default []
   */
  readonly extraFrom?: readonly NetworkPeer[];
  /**
   * Who may read metrics. An empty list admits nobody.
   * @default - anyone
   */
  readonly metricsFrom?: readonly NetworkPeer[];
}
