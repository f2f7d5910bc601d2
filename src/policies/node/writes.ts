/** What an agent may change on its own Node. Each entry is an exact key, or a prefix such as `example.com/*`. */
export interface OwnNodeWrites {
  /**
   * Annotations that it may add, change and remove.
   * @default - none
   */
  readonly annotations?: readonly string[];
  /**
   * Labels that it may add, change and remove. A label that a kubelet may not set is refused.
   * @default - none
   */
  readonly labels?: readonly string[];
  /**
   * Resource names in `status.capacity` and `status.allocatable`.
   * @default - none
   */
  readonly statusResources?: readonly string[];
  /**
   * Types in `status.conditions`.
   * @default - none
   */
  readonly conditions?: readonly string[];
  /**
   * Keys of taints that it may remove, such as its own startup taint. It can never add or change a taint.
   * @default - none
   */
  readonly removeTaints?: readonly string[];
}

/** What an agent may change on the pods that are bound to its node. Entries are as in OwnNodeWrites. */
export interface OwnPodWrites {
  /**
   * Annotations that it may add, change and remove.
   * @default - none
   */
  readonly annotations?: readonly string[];
  /**
   * Types in `status.conditions`, such as a readiness gate's.
   * @default - none
   */
  readonly conditions?: readonly string[];
  /**
   * Labels that it may add, change and remove on its own pod: the one that its token is bound to.
   * @default - none
   */
  readonly ownLabels?: readonly string[];
}

/** Which events about its own Node an agent may write. */
export interface OwnEventWrites {
  /** Namespaces that an event's reference to the Node may carry, as with node-problem-detector's `--event-namespace`. */
  readonly namespaces: readonly string[];
}

/** A kind of custom resource, and what ties an object of it to a node. Give at least one tie. All of them must hold. */
export interface NodeCustomResource {
  /** The API group, such as `nfd.k8s-sigs.io`. The agent can write no resource of this group that is not listed. */
  readonly group: string;
  /** The plural name, such as `nodefeatures`. It covers the status subresource too. */
  readonly resource: string;
  /**
   * The object's name, with `{node}` for the node's, such as `{node}` or `features-for-{node}`.
   * @default - any name
   */
  readonly name?: string;
  /**
   * The key of a label whose value is the node's name.
   * @default - none
   */
  readonly label?: string;
  /**
   * A field whose value is the node's name, such as `spec.nodeName`. For an object that many nodes share, name a field
   * of a list's entries, such as `status.nodes[].name`: the agent may then change only its own node's entries.
   * @default - none
   */
  readonly field?: string;
}

/** Limits on the pods of the workloads that an agent creates. */
export interface OwnWorkloadWrites {
  /**
   * Labels that the pods may have, as exact keys or prefixes. List them, so that no Service can select the pods.
   * @default - any label
   */
  readonly labels?: readonly string[];
  /**
   * Names of Secrets that the pods may use, pull secrets included. The node gets to read them.
   * @default - none
   */
  readonly secrets?: readonly string[];
}

/** The writes that a node agent keeps. Its RBAC must grant them too: a policy only takes permissions away. */
export interface NodeAgentWrites {
  /**
   * What it may change on its own Node.
   * @default - no write to any Node
   */
  readonly node?: OwnNodeWrites;
  /**
   * What it may change on pods that are bound to its node.
   * @default - no write to any pod
   */
  readonly pods?: OwnPodWrites;
  /**
   * Whether it may create and update events about its own Node.
   * @default false
   */
  readonly events?: boolean | OwnEventWrites;
  /**
   * Custom resources that it may write for its own node.
   * @default - custom resources are left to RBAC
   */
  readonly customResources?: readonly NodeCustomResource[];
  /**
   * Lets it write Deployments and Jobs in its own namespace whose `nodeName` is its node, and no other workload.
   * Their pods run as its own ServiceAccount or as `default`. With `false`, it can write no workload.
   * @default - workloads are left to RBAC
   */
  readonly workloads?: boolean | OwnWorkloadWrites;
}
