import { Construct } from 'constructs';
import * as z from 'zod/mini';
import { KUBE_SINCE } from '../manifest/kube-version';
import { confine } from './node/confine';
import { NODE_AGENT_PROPS, POLICY_NAMES_FIT } from './node/schema';
import { NodeAgentWrites } from './node/writes';
import { PolicyProps, ServiceAccountName, SubjectProvider } from './types';
import { kubeMinor, oneLine, serviceAccount, validate } from './validate';

export type { NodeAgentWrites };

export interface NodeAgentPolicyProps extends PolicyProps, NodeAgentWrites {
  /** The ServiceAccount of the DaemonSet's pods. No other workload may use it. */
  readonly serviceAccount: ServiceAccountName | SubjectProvider;
  /**
   * The advice that ends a denial when these props could have allowed the write. For a construct that wraps this one.
   * @default - names the prop to extend
   */
  readonly remedy?: string;
}

const PROPS = z
  .strictObject({
    ...NODE_AGENT_PROPS,
    kubeVersion: kubeMinor(KUBE_SINCE.admissionPolicies, 'admission policies and node names in tokens need'),
    serviceAccount,
    remedy: z.optional(oneLine),
  })
  .check(POLICY_NAMES_FIT);

/** Confines a DaemonSet's ServiceAccount to the node that its pod-bound token names, whatever its RBAC grants. */
export class NodeAgentPolicy extends Construct {
  /** The ServiceAccount that is confined. */
  readonly serviceAccount: ServiceAccountName;

  constructor(scope: Construct, id: string, props: NodeAgentPolicyProps) {
    super(scope, id);
    const valid = validate('NodeAgentPolicy', this, PROPS, props);
    this.serviceAccount = valid.serviceAccount;
    confine(this, valid);
  }
}
