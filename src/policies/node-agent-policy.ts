import { Construct } from 'constructs';
import { KUBE_SINCE } from '../manifest/kube-version';
import { rules } from '../settings/kubernetes-schemas';
import * as is from '../settings/schemas';
import { validProps } from '../settings/validate';
import { confine } from './node/confine';
import { agentFields, checkCustomResources } from './node/schema';
import { NodeAgentWrites } from './node/writes';
import { oneLine, policyFields, serviceAccount, ValidPolicyProps } from './schemas';
import { PolicyProps, ServiceAccountName, SubjectProvider } from './types';

export interface NodeAgentPolicyProps extends PolicyProps, NodeAgentWrites {
  /** The ServiceAccount of the DaemonSet's pods. No other workload may use it. */
  readonly serviceAccount: ServiceAccountName | SubjectProvider;
  /**
   * The advice that ends a denial when these props could have allowed the write. For a construct that wraps this one.
   * @default - names the prop to extend
   */
  readonly remedy?: string;
}

type ValidProps = ValidPolicyProps & NodeAgentWrites & { serviceAccount: ServiceAccountName; remedy?: string };

const PROPS = rules(
  is.object<ValidProps>(
    {
      ...policyFields(KUBE_SINCE.admissionPolicies, 'admission policies and node names in tokens need'),
      ...agentFields,
      serviceAccount,
      remedy: oneLine,
    },
    ['name', 'kubeVersion', 'serviceAccount'],
  ),
  checkCustomResources,
);

/** Confines a DaemonSet's ServiceAccount to the node that its pod-bound token names, whatever its RBAC grants. */
export class NodeAgentPolicy extends Construct {
  /** The ServiceAccount that is confined. */
  readonly serviceAccount: ServiceAccountName;

  constructor(scope: Construct, id: string, props: NodeAgentPolicyProps) {
    super(scope, id);
    const valid = validProps('NodeAgentPolicy', this, PROPS, props);
    this.serviceAccount = valid.serviceAccount;
    confine(this, valid);
  }
}
