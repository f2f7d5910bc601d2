import { formatApiCalls } from '../checks/hami/api-calls';
import type { ObjectIndex } from '../manifest/object-index';
import { Access, Account, formatAccount, Grant, Rbac, rbacOf, subjectAccount } from '../manifest/rbac';
import { append } from '../util/maps';
import type { RightsChange } from './report';

/** How each account's effective rights change, so that a right which only moves to another role is no change. */
export function rightsChanges(before: ObjectIndex, after: ObjectIndex): RightsChange[] {
  const [older, newer] = [rbacOf(before), rbacOf(after)];
  const accounts = [...older.grants, ...newer.grants]
    .flatMap(({ binding }) => binding.get('subjects').items)
    .flatMap((subject) => subjectAccount(subject) ?? []);
  return [...new Map(accounts.map((account) => [formatAccount(account), account]))]
    .map(([name, account]) => ({
      account: name,
      gained: rightsOnlyIn(newer, older, account),
      lost: rightsOnlyIn(older, newer, account),
    }))
    .filter(({ gained, lost }) => gained.length + lost.length > 0);
}

function rightsOnlyIn(one: Rbac, other: Rbac, account: Account): string[] {
  const byTarget = new Map<string, Access[]>();
  for (const access of one.grantsOf(account).flatMap(accessesOf)) {
    const target = formatApiCalls([{ ...access, verb: '' }]);
    const isListed = byTarget.get(target)?.some(({ verb }) => verb === access.verb);
    if (!isListed && !other.grantFor(account, access)) append(byTarget, target, access);
  }
  const unseen = (rbac: Rbac): string[] =>
    rbac
      .grantsOf(account)
      .filter(({ isDangling, isOpenEnded }) => isDangling || isOpenEnded)
      .map(({ binding, roleName }) => {
        const place = binding.namespace ? ` in ${binding.namespace}` : '';
        return `whatever ${binding.get('roleRef', 'kind').text} ${roleName} grants${place}`;
      });
  const others = other.grantsOf(account).flatMap(accessesOf);
  const known = [...byTarget.values()].map((accesses) => describe(accesses, others));
  return [...known, ...unseen(one).filter((role) => !unseen(other).includes(role))];
}

/** A right that is only narrowed, to a name or a namespace, says what remains of it. */
function describe(accesses: readonly Access[], others: readonly Access[]): string {
  const isPartOf = (part: Access, whole: Access): boolean =>
    (['verb', 'group', 'resource'] as const).every((key) => part[key] === whole[key]) &&
    (whole.name === undefined || whole.name === part.name) &&
    (whole.within === undefined || whole.within.namespace === part.within?.namespace);
  const remaining = others.filter((other) => accesses.some((access) => isPartOf(other, access)));
  const text = formatApiCalls(accesses).replace(/^\* \*\.\*/, 'everything');
  return remaining.length === 0 ? text : `${text} (except ${formatApiCalls(remaining)})`;
}

function accessesOf({ binding, rules }: Grant): Access[] {
  const within = binding.kind === 'RoleBinding' ? { namespace: binding.namespace } : undefined;
  return rules.flatMap(({ apiGroups, resources, verbs, resourceNames }) => {
    const names = resourceNames.length > 0 ? resourceNames : [undefined];
    const targets = apiGroups.flatMap((group) => resources.map((resource) => ({ group, resource, within })));
    return targets.flatMap((target) => names.flatMap((name) => verbs.map((verb) => ({ ...target, name, verb }))));
  });
}
