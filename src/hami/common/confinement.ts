import { Construct } from 'constructs';
import { addPolicy, Policy } from '../../policies/admission-policy';
import { isRequestOf, isTheAgent } from '../../policies/node/agent';
import { agentPolicies, CommonWrites } from '../../policies/node/confine';
import { cachedByJson } from '../../util/recent';
import type { Cel } from '../../policies/cel';
import type { Objects } from './objects';
import type { Identity } from './rbac';

const IF_NEEDED = 'If HAMi needs this write, set admissionPolicies.mode to warn and report it to cdk8s-hami';
const REMEDY = `${IF_NEEDED}; if not, suspect the node.`;
export const CONTROLLER_REMEDY = `${IF_NEEDED}; if not, suspect a stolen token.`;

const pluginPolicies = cachedByJson((writes: CommonWrites) => agentPolicies(writes, () => REMEDY));

/** Limits a plugin's ServiceAccount to these writes on its own node, as a `NodeAgentPolicy` does. */
export function confine(objects: Objects, identity: Identity, name: string, writes: CommonWrites): void {
  const account = { name: identity.account.name, namespace: objects.installation.namespace };
  addPolicies(objects, name, pluginPolicies(writes), isTheAgent(account));
}

/** Holds a ServiceAccount that serves the whole cluster to these policies. */
export function confineController(
  objects: Objects,
  identity: Identity,
  name: string,
  policies: readonly Policy[],
): void {
  const account = { name: identity.account.name, namespace: objects.installation.namespace };
  addPolicies(objects, name, policies, { 'is-the-service-account': isRequestOf(account) });
}

function addPolicies(
  objects: Objects,
  name: string,
  policies: readonly Policy[],
  conditions: Record<string, Cel>,
): void {
  const mode = objects.installation.platform.policyMode;
  if (mode === undefined) return;
  const scope = new Construct(objects.scope, 'Policy');
  for (const policy of policies) addPolicy(scope, { name, labels: objects.labels, mode }, policy, conditions);
}
