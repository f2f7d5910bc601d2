import type { Field } from '../../manifest/field';
import { formatAccount } from '../../manifest/rbac';
import { labelSelector } from '../../manifest/selector';
import { memoize } from '../../util/maps';
import { AdmissionPolicy, policyMatches, ruleMatches, selectsWrite, Write } from './admission';
import { matchesOf, takesEveryVersion, unserved } from './api-versions';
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
    !constraints.exists || (selectsWrite(constraints, request.write) && coversAll(constraints, request));
  if (!coversAll(policy.constraints, request)) return undefined;
  const bindings = policy.bindings.filter((binding) => covers(binding.get('spec', 'matchResources')));
  if (bindings.length === 0) return undefined;
  return bindings.length === policy.bindings.length ? policy : { ...policy, bindings };
}

/** Whether its conditions can never hold, or its validations never fail. */
const isInert = memoize(({ matchConditions, validations, accounts }: AdmissionPolicy): boolean => {
  const lists = matchConditions
    .map((condition) => accounts.filter(({ at }) => at === condition).map(({ account }) => formatAccount(account)))
    .filter((names) => names.length > 0);
  const wantsTwoUsers = lists[0]?.every((name) => lists.some((names) => !names.includes(name)));
  return (
    wantsTwoUsers === true ||
    matchConditions.some(({ text }) => operandsOf(text ?? '', '&&').includes('false')) ||
    validations.every(({ text }) => operandsOf(text ?? '', '||').includes('true'))
  );
});

function coversAll(constraints: Field, { write, kubeMinor, isClusterScoped, isEverywhere }: GuardedRequest): boolean {
  const narrows = (selector: string): boolean => labelSelector(constraints.get(selector)).length > 0;
  if (narrows('objectSelector') || (isEverywhere && narrows('namespaceSelector'))) return false;
  const rules = constraints.get('resourceRules').items;
  const otherScope = isClusterScoped ? 'Namespaced' : 'Cluster';
  const matching = rules.filter((rule) => ruleMatches(rule, write) && rule.get('scope').text !== otherScope);
  if (rules.length === 0 || matching.some(takesEveryVersion)) return true;
  const versions = matching.flatMap(matchesOf).filter(({ group }) => [write.group, '*'].includes(group));
  return unserved(versions, kubeMinor) === undefined;
}
