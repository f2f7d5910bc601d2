import { Construct } from 'constructs';
import * as z from 'zod/mini';
import { KUBE_SINCE } from '../manifest/kube-version';
import { confine } from './node/confine';
import { NODE_AGENT_PROPS } from './node/schema';
import { PolicyProps, ServiceAccountName, SubjectProvider } from './types';
import { kubeMinor, oneLine, serviceAccount, validate } from './validate';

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
}

/** The writes that a node agent keeps. Its RBAC must grant them too: a policy only takes rights away. */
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
  readonly events?: boolean;
}

export interface NodeAgentPolicyProps extends PolicyProps, NodeAgentWrites {
  /** The account that the DaemonSet's pods run as, and nothing else does. */
  readonly serviceAccount: ServiceAccountName | SubjectProvider;
  /**
   * The advice that ends a denial when these props could have allowed the write. For a construct that wraps this one.
   * @default - names the prop to extend
   */
  readonly remedy?: string;
}

const PROPS = z.strictObject({
  ...NODE_AGENT_PROPS,
  kubeVersion: kubeMinor(KUBE_SINCE.admissionPolicies, 'admission policies and node names in tokens need'),
  serviceAccount,
  remedy: z.optional(oneLine),
});

/** Confines a DaemonSet's account to the node that its pod-bound token names, whatever its RBAC grants. */
export class NodeAgentPolicy extends Construct {
  /** The account that is confined. */
  readonly serviceAccount: ServiceAccountName;

  constructor(scope: Construct, id: string, props: NodeAgentPolicyProps) {
    super(scope, id);
    const valid = validate('NodeAgentPolicy', this, PROPS, props);
    this.serviceAccount = valid.serviceAccount;
    confine(this, valid);
  }
}
