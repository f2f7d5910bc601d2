import { unique } from '../util/data';
import { memoize, remember } from '../util/maps';
import { BuiltInRole, builtInRole, isBuiltInRole, PolicyRule } from './built-in-roles';
import type { Field } from './field';
import { NamespacedMap, sameNamespace } from './namespaced-map';
import { ObjectIndex } from './object-index';
import type { Resource } from './resource';
import { LabelIndex, labelSelector } from './selector';

/** A ServiceAccount. */
export interface Account {
  readonly name: string;
  readonly namespace?: string;
}

/** One request to the API server, as RBAC sees it. */
export interface Access {
  readonly verb: string;
  readonly group: string;
  /** With its subresource, as in `pods/binding`. */
  readonly resource: string;
  /** Absent for a request across the cluster. `{}` is a namespace that the manifests leave open. */
  readonly within?: { readonly namespace?: string };
  readonly name?: string;
  /** Asks whether there is any object that it is allowed for, whatever its name. */
  readonly isForAnyName?: boolean;
}

/** What one binding gives to its subjects. */
export interface Grant {
  readonly binding: Resource;
  readonly roleName: string;
  readonly role?: Resource;
  readonly isBuiltIn: boolean;
  readonly rules: readonly PolicyRule[];
  /** The role is neither here, nor built in, nor declared as made elsewhere. It grants nothing. */
  readonly isDangling: boolean;
  /** The role may hold more than `rules`. */
  readonly isOpenEnded: boolean;
}

export function formatAccount({ name, namespace }: Account): string {
  return namespace === undefined ? name : `${namespace}/${name}`;
}

export function userNameOf({ namespace, name }: Account): string {
  return `system:serviceaccount:${namespace}:${name}`;
}

/** The account in `system:serviceaccount:NAMESPACE:NAME`. */
export function parseUsername(username: string): Account | undefined {
  const [, namespace, name] = /^system:serviceaccount:([^:]+):([^:]+)$/.exec(username) ?? [];
  return name === undefined ? undefined : { name, namespace };
}

/** The service account that one of a binding's subjects names, if it names one. */
export function subjectAccount(subject: Field): Account | undefined {
  const [kind, name] = [subject.get('kind').text, subject.get('name').text];
  if (name === undefined) return undefined;
  if (kind === 'User') return parseUsername(name);
  return kind === 'ServiceAccount'
    ? { name, namespace: subject.get('namespace').text ?? subject.owner.namespace }
    : undefined;
}

/** The ServiceAccounts that a grant's binding names one by one. */
export function accountsOf({ binding }: Grant): Account[] {
  return binding.get('subjects').items.flatMap((subject) => subjectAccount(subject) ?? []);
}

/** Stands for every account's name, in a binding to a group of accounts. */
const EVERY_ACCOUNT = '';

/** The grants of one subject. Many workloads may share it and ask the same, so a long list remembers its answers. */
class GrantList {
  readonly openEnded: readonly Grant[];
  private readonly answers = new Map<string, Grant | undefined>();
  private readonly listedNames = new Map<string, string[]>();

  constructor(readonly grants: readonly Grant[]) {
    this.openEnded = grants.filter(({ isOpenEnded }) => isOpenEnded);
  }

  allowing(access: Access): Grant | undefined {
    const search = (): Grant | undefined => this.grants.find((grant) => allows(grant, access));
    return this.grants.length > 8 ? remember(this.answers, JSON.stringify(access), search) : search();
  }

  names(access: Access): string[] {
    return remember(this.listedNames, JSON.stringify(access), () => {
      const rules = this.grants.filter((grant) => reaches(grant, access)).flatMap((grant) => grant.rules);
      return unique(
        rules
          .filter((rule) => ruleAllows(rule, { ...access, isForAnyName: true }))
          .flatMap((rule) => rule.resourceNames),
      );
    });
  }
}

/** Effective RBAC: what the bindings among a set of objects let an account do. */
export class Rbac {
  readonly grants: readonly Grant[];
  private readonly byAccount = new NamespacedMap<Grant>();
  private readonly clusterRoles = new LabelIndex<Resource>();
  private readonly lists = new Map<string | undefined, Map<string, GrantList>>();
  private readonly rulesWithAggregated = memoize((role: Resource) => this.aggregated([role]).flatMap(rulesOf));
  private readonly builtInRules = memoize(({ rules, aggregates = [] }: BuiltInRole) => {
    const parts = aggregates.flatMap((label) =>
      this.clusterRoles.select(undefined, [{ key: label, operator: 'In', values: ['true'] }]),
    );
    return [...rules, ...this.aggregated(parts).flatMap(rulesOf)];
  });

  constructor(private readonly index: ObjectIndex) {
    for (const role of index.all('ClusterRole')) this.clusterRoles.add(undefined, role.labels, role);
    this.grants = index.all('ClusterRoleBinding', 'RoleBinding').map((binding) => this.readGrant(binding));
    for (const grant of this.grants) {
      for (const subject of grant.binding.get('subjects').items) {
        const account = subjectAccount(subject) ?? groupOfAccounts(subject);
        if (account) this.byAccount.add(account.namespace, account.name, grant);
      }
    }
  }

  grantsOf(account: Account): Grant[] {
    return this.listsOf(account).flatMap(({ grants }) => grants);
  }

  /** The grant that allows this request, if one is known to. */
  grantFor(account: Account, access: Access): Grant | undefined {
    const [own, ofGroups] = this.listsOf(account);
    return own.allowing(access) ?? ofGroups.allowing(access);
  }

  /** The names of the objects that this request is allowed for, where its grants list any. */
  namesFor(account: Account, access: Access): string[] {
    return this.listsOf(account).flatMap((list) => list.names(access));
  }

  /** `unknown` when the answer lies in a role whose rules are not among the objects. */
  can(account: Account, access: Access): 'yes' | 'no' | 'unknown' {
    if (this.grantFor(account, access)) return 'yes';
    const mayAllow = ({ openEnded }: GrantList): boolean => openEnded.some((grant) => reaches(grant, access));
    return this.listsOf(account).some(mayAllow) ? 'unknown' : 'no';
  }

  private listsOf({ name, namespace }: Account): [own: GrantList, ofGroups: GrantList] {
    const lists = remember(this.lists, namespace, () => new Map<string, GrantList>());
    const listOf = (subject: string): GrantList =>
      remember(lists, subject, () => new GrantList(this.byAccount.get(namespace, subject)));
    return [listOf(name), listOf(EVERY_ACCOUNT)];
  }

  private readGrant(binding: Resource): Grant {
    const kind = binding.get('roleRef', 'kind').text === 'Role' ? 'Role' : 'ClusterRole';
    const roleName = binding.get('roleRef', 'name').text ?? '';
    const namespace = kind === 'Role' ? binding.namespace : undefined;
    const role = this.index.find(kind, roleName, namespace);
    const isBuiltIn = isBuiltInRole(kind, roleName, namespace);
    const grant = { binding, roleName, role, isBuiltIn, isDangling: false };
    if (role) {
      // A controller fills an aggregated role, also from roles that are not here.
      const isOpenEnded = role.get('aggregationRule').exists && role.get('rules').items.length === 0;
      return { ...grant, rules: this.rulesWithAggregated(role), isOpenEnded };
    }
    const builtIn = builtInRole(kind, roleName, namespace);
    const exists = isBuiltIn || this.index.isExternal(kind, roleName, namespace);
    const isOpenEnded = exists && (!builtIn || builtIn.aggregates !== undefined);
    return { ...grant, rules: builtIn ? this.builtInRules(builtIn) : [], isOpenEnded, isDangling: !exists };
  }

  /** These roles, and those that they aggregate. */
  private aggregated(first: readonly Resource[]): Resource[] {
    const roles = new Set(first);
    for (const each of roles) {
      for (const selector of each.get('aggregationRule', 'clusterRoleSelectors').items) {
        for (const part of this.clusterRoles.select(undefined, labelSelector(selector))) roles.add(part);
      }
    }
    return [...roles];
  }
}

export const rbacOf = memoize((index: ObjectIndex) => new Rbac(index));

const rulesOf = memoize((role: Resource): PolicyRule[] =>
  role.get('rules').items.map((rule) => ({
    apiGroups: rule.get('apiGroups').texts,
    resources: rule.get('resources').texts,
    verbs: rule.get('verbs').texts,
    resourceNames: rule.get('resourceNames').texts,
  })),
);

function groupOfAccounts(subject: Field): Account | undefined {
  const match = /^system:(?:authenticated|serviceaccounts(?::(.+))?)$/.exec(subject.get('name').text ?? '');
  return match && subject.get('kind').text === 'Group' ? { name: EVERY_ACCOUNT, namespace: match[1] } : undefined;
}

function reaches({ binding }: Grant, { within }: Access): boolean {
  if (binding.kind === 'ClusterRoleBinding') return true;
  return within !== undefined && sameNamespace(binding.namespace, within.namespace);
}

export function allows(grant: Grant, access: Access): boolean {
  return reaches(grant, access) && grant.rules.some((rule) => ruleAllows(rule, access));
}

function ruleAllows(rule: PolicyRule, { verb, group, resource, name, isForAnyName }: Access): boolean {
  if (!lists(rule.apiGroups, group) || !lists(rule.verbs, verb)) return false;
  const slash = resource.indexOf('/');
  return (
    (lists(rule.resources, resource) || (slash > 0 && rule.resources.includes(`*${resource.slice(slash)}`))) &&
    (rule.resourceNames.length === 0 ||
      isForAnyName === true ||
      (name !== undefined && rule.resourceNames.includes(name)))
  );
}

function lists(values: readonly string[], value: string): boolean {
  return values.includes(value) || values.includes('*');
}
