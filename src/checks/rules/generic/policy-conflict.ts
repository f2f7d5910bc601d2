import { formatAccount } from '../../../manifest/rbac';
import { unique } from '../../../util/data';
import { append, memoize } from '../../../util/maps';
import { admissionPoliciesOf, AdmissionPolicy, driversOf, isEnforced, Write } from '../../links/admission';
import { formatWrite, guardedRequest, writes } from '../../links/agent-writes';
import { contradictEachOther, operandsOf } from '../../links/cel';
import { firingFor } from '../../links/firing';
import type { Problem, Rule } from '../../rule';

const OPERATIONS = ['CREATE', 'UPDATE', 'DELETE'] as const;

export const policyConflict: Rule = {
  id: 'policy-conflict',
  topic: 'Admission',
  summary: 'Two admission policies for one ServiceAccount between them deny every write of some kind',
  why: 'A write must pass every policy, so policies never add up to more than one allows. Each looks right on its own.',
  severities: {
    error: 'when they want different DRA drivers of the same write',
    warning: 'when one denies outright what the other allows under conditions',
  },
  fix: 'Confine the ServiceAccount with one construct that allows all that it needs. `driverName` takes a list.',
  *check(index) {
    const byAccount = new Map<string, AdmissionPolicy[]>();
    for (const policy of admissionPoliciesOf(index).filter(isSurelyEnforced)) {
      for (const { account } of policy.accounts) append(byAccount, formatAccount(account), policy);
    }
    for (const [account, policies] of byAccount) {
      const [denying, judging] = [policies.filter(deniesAll), policies.filter((policy) => !deniesAll(policy))];
      for (const [position, policy] of judging.entries()) {
        const problem =
          deniedOutright(policy, denying, account) ?? otherDrivers(policy, judging.slice(0, position), account);
        if (problem) yield problem;
      }
    }
  },
};

/** With a further match condition, it may be meant for other requests than its neighbour. */
function isSurelyEnforced(policy: AdmissionPolicy): boolean {
  const conditions = policy.matchConditions;
  return isEnforced(policy) && conditions.length === 1 && operandsOf(conditions[0]?.text ?? '', '&&').length === 1;
}

const deniesAll = memoize(({ validations }: AdmissionPolicy) =>
  contradictEachOther(validations.map(({ text }) => text ?? '')),
);

const writesNamedBy = memoize(({ rules }: AdmissionPolicy): Write[] =>
  rules
    .flatMap((rule) => {
      const resources = rule.get('resources').texts.join(' ');
      return rule
        .get('apiGroups')
        .texts.flatMap((group) => OPERATIONS.flatMap((each) => writes(group, each, resources)));
    })
    .filter(({ group, resource }) => !group.includes('*') && !resource.includes('*')),
);

/** The writes that both policies deny on failure. Only those that the first names exactly are looked at. */
function sharedWrites(policy: AdmissionPolicy, other: AdmissionPolicy): string[] {
  const denies = (each: AdmissionPolicy, write: Write): boolean => {
    const firing = firingFor(each, guardedRequest(write, undefined, true));
    return firing !== undefined && isEnforced(firing);
  };
  return unique(
    writesNamedBy(policy)
      .filter((write) => denies(policy, write) && denies(other, write))
      .map(formatWrite),
  );
}

function deniedOutright(
  policy: AdmissionPolicy,
  denying: readonly AdmissionPolicy[],
  account: string,
): Problem | undefined {
  for (const other of denying) {
    const shared = sharedWrites(policy, other);
    if (shared.length === 0) continue;
    return {
      severity: 'warning',
      at: policy.constraints,
      related: other.constraints,
      message: `${policy.resource} lets ${account} ${shared.join(', ')} under conditions, but ${other.resource} denies all of that.`,
    };
  }
  return undefined;
}

function otherDrivers(
  policy: AdmissionPolicy,
  earlier: readonly AdmissionPolicy[],
  account: string,
): Problem | undefined {
  const own = driversOf(policy, 'variables', 'validations');
  if (!own) return undefined;
  for (const other of earlier) {
    const theirs = driversOf(other, 'variables', 'validations');
    const shared = theirs?.names.every((name) => !own.names.includes(name)) ? sharedWrites(policy, other) : [];
    if (!theirs || shared.length === 0) continue;
    return {
      severity: 'error',
      at: own.at,
      related: theirs.at,
      message: `${policy.resource} lets ${account} ${shared.join(', ')} only for ${own.names.join(', ')}, and ${other.resource} only for ${theirs.names.join(', ')}. No write passes both.`,
    };
  }
  return undefined;
}
