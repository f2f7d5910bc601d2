import { Construct } from 'constructs';
import { addPolicy, Policy } from '../../policies/admission-policy';
import { NodeAgentPolicy } from '../../policies/node-agent-policy';
import { isRequestOf } from '../../policies/node/agent';
import type { NodeAgentWrites } from '../../policies/node/writes';
import type { Objects } from './objects';
import type { Identity } from './rbac';

const IF_NEEDED = 'If HAMi needs this write, set admissionPolicies.mode to warn and report it to cdk8s-hami';
const REMEDY = `${IF_NEEDED}; if not, suspect the node.`;
export const CONTROLLER_REMEDY = `${IF_NEEDED}; if not, suspect a stolen token.`;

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

/** Holds a ServiceAccount that serves the whole cluster to these policies, unless the install has none. */
export function confineController(
  objects: Objects,
  identity: Identity,
  name: string,
  policies: readonly Policy[],
): void {
  const { platform, namespace } = objects.installation;
  if (platform.policyMode === undefined) return;
  const scope = new Construct(objects.scope, 'Policy');
  const conditions = { 'is-the-service-account': isRequestOf({ name: identity.account.name, namespace }) };
  for (const policy of policies) {
    addPolicy(scope, { name, labels: objects.labels, mode: platform.policyMode }, { ...policy, conditions });
  }
}
