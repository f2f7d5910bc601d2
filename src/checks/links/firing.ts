import type { Field } from '../../manifest/field';
import { formatAccount } from '../../manifest/rbac';
import { labelSelector } from '../../manifest/selector';
import { memoize } from '../../util/maps';
import {
  AdmissionPolicy,
  expressionsOf,
  policyMatches,
  requiredAccounts,
  ruleMatches,
  selectsWrite,
  Write,
} from './admission';
import { matchesOf, unserved } from './api-versions';
import { operandsOf } from './cel';

/** A kind of write that a policy should see every time. */
export interface GuardedRequest {
  readonly write: Write;
  readonly kubeMinor?: number;
  readonly isClusterScoped: boolean;
  /** Whether it can be made in any namespace. */
  readonly isEverywhere: boolean;
}

/** The policy with those of its bindings that make it fire for every such request. Nothing if there are none. */
export function firingFor(policy: AdmissionPolicy, request: GuardedRequest): AdmissionPolicy | undefined {
  if (!policyMatches(policy, request.write) || isInert(policy)) return undefined;
  const covers = (constraints: Field): boolean =>
    selectsWrite(constraints, request.write) && coversAll(constraints, request);
  if (!coversAll(policy.resource.get('spec', 'matchConstraints'), request)) return undefined;
  const bindings = policy.bindings.filter((binding) => covers(binding.get('spec', 'matchResources')));
  return bindings.length > 0 ? { ...policy, bindings } : undefined;
}

/** Whether its conditions can never hold, or its validations never fail. */
const isInert = memoize(({ resource }: AdmissionPolicy): boolean => {
  const conditions = expressionsOf(resource, 'matchConditions').map(({ text }) => text ?? '');
  const lists = conditions.map((each) => requiredAccounts(each).map(formatAccount)).filter((names) => names.length > 0);
  const wantsTwoUsers = lists[0]?.every((name) => lists.some((names) => !names.includes(name)));
  return (
    wantsTwoUsers === true ||
    conditions.some((each) => operandsOf(each, '&&').includes('false')) ||
    expressionsOf(resource, 'validations').every(({ text }) => operandsOf(text ?? '', '||').includes('true'))
  );
});

function coversAll(constraints: Field, { write, kubeMinor, isClusterScoped, isEverywhere }: GuardedRequest): boolean {
  const narrows = (selector: string): boolean => labelSelector(constraints.get(selector)).length > 0;
  if (narrows('objectSelector') || (isEverywhere && narrows('namespaceSelector'))) return false;
  const rules = constraints.get('resourceRules').items;
  const otherScope = isClusterScoped ? 'Namespaced' : 'Cluster';
  const versions = rules
    .filter((rule) => ruleMatches(rule, write) && rule.get('scope').text !== otherScope)
    .flatMap(matchesOf)
    .filter(({ group }) => [write.group, '*'].includes(group));
  return rules.length === 0 || unserved(versions, kubeMinor) === undefined;
}
