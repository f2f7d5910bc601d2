import { NodeAgentPolicy } from '../../policies/node-agent-policy';
import type { NodeAgentWrites } from '../../policies/node/writes';
import type { Objects } from './objects';
import type { Identity } from './rbac';

const REMEDY =
  'If HAMi needs this write, set admissionPolicies.mode to warn and report it to cdk8s-hami; if not, suspect the node.';

/** Limits a plugin's ServiceAccount to these writes on its own node, unless the install has no policies. */
export function confine(objects: Objects, identity: Identity, name: string, writes: NodeAgentWrites): void {
  const {
    platform: { policyMode },
    kube,
    namespace,
  } = objects.installation;
  if (policyMode === undefined) return;
  new NodeAgentPolicy(objects.scope, 'Policy', {
    name,
    kubeVersion: kube.tag,
    serviceAccount: { name: identity.account.name, namespace },
    mode: policyMode,
    labels: objects.labels,
    remedy: REMEDY,
    ...writes,
  });
}
