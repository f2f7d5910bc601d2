import type { Affinity, EnvVar, Resources, StringMap, Toleration } from '../../settings/kubernetes-types';

export interface ImageProps {
  /**
   * The registry's host, with a port or a path if it needs one. Empty for none.
   * @default - the image's own registry
   */
  readonly registry?: string;
  /**
   * The repository within the registry.
   * @default - the image's own repository
   */
  readonly repository?: string;
  /**
   * A tag, which may end in `@sha256:...`.
   * @default - follows the version of HAMi, or of Kubernetes for kube-scheduler
   */
  readonly tag?: string;
  /**
   * When the kubelet pulls the image.
   * @default "IfNotPresent"
   */
  readonly pullPolicy?: 'Always' | 'IfNotPresent' | 'Never';
  /**
   * Names of Secrets to pull with, added to those of the whole install.
   * @default []
   */
  readonly pullSecrets?: readonly string[];
}

export interface ContainerProps {
  /** The container's image. */
  readonly image?: ImageProps;
  /**
   * Requests and limits.
   * @default - none; for Ascend's plugin, 500m of CPU and 500Mi of memory
   */
  readonly resources?: Resources;
  /**
   * Arguments after the generated ones. One that repeats a generated flag replaces it, with a warning, unless other
   * objects depend on that flag: then another value is refused.
   * @default - `-v=4`, and `--debug` for the extender
   */
  readonly extraArgs?: readonly string[];
  /**
   * More environment variables. One with the name of a generated variable replaces it.
   * @default []
   */
  readonly extraEnv?: readonly EnvVar[];
}

export interface PodProps {
  /**
   * Labels that a node must have.
   * @default - `gpu: "on"` for NVIDIA's plugin and `ascend: "on"` for Ascend's, else none
   */
  readonly nodeSelector?: StringMap;
  /**
   * Taints that the pods tolerate.
   * @default - `nvidia.com/gpu` for NVIDIA's plugin and the mock one, and `CriticalAddonsOnly` for the mock one; else none
   */
  readonly tolerations?: readonly Toleration[];
  /**
   * The pods' affinity. Each of its three parts replaces the default of that part.
   * @default - the scheduler and the Jobs prefer nodes without a plugin, and scheduler pods prefer different nodes
   */
  readonly affinity?: Affinity;
  /**
   * The pods' PriorityClass. Empty for none.
   * @default - "system-node-critical" for the scheduler and the real plugins, else none
   */
  readonly priorityClassName?: string;
  /**
   * More annotations for the pods.
   * @default {}
   */
  readonly podAnnotations?: StringMap;
  /**
   * More labels for the pods.
   * @default {}
   */
  readonly podLabels?: StringMap;
}

export interface AccountProps {
  /**
   * An existing ServiceAccount in the install's namespace: its name, or one from any cdk8s-plus. It is given the permissions.
   * @default - a ServiceAccount is created
   */
  readonly serviceAccount?: string | { readonly name: string };
}

export interface ServiceProps {
  /**
   * How the Service is exposed.
   * @default "ClusterIP"
   */
  readonly type?: 'ClusterIP' | 'NodePort' | 'LoadBalancer';
  /**
   * The Service's port for metrics, and the node port too on a NodePort Service.
   * @default - 31993 for the scheduler, 31992 for NVIDIA's plugin, 31994 for Ascend's
   */
  readonly metricsPort?: number;
  /**
   * More labels for the Service.
   * @default {}
   */
  readonly labels?: StringMap;
  /**
   * Annotations for the Service.
   * @default {}
   */
  readonly annotations?: StringMap;
}

/** A part that is off unless it is given: `true` switches it on with its defaults. */
export interface OptIn {
  /**
   * Whether this part is generated.
   * @default - false in values files; in props, true once the part is given
   */
  readonly enabled?: boolean;
}

/** A part that is on unless it is switched off. */
export interface OptOut {
  /**
   * Whether this part is generated.
   * @default true
   */
  readonly enabled?: boolean;
}
