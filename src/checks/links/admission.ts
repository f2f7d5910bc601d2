import type { Field } from '../../manifest/field';
import { KUBE_SINCE } from '../../manifest/kube-version';
import { NamespacedMap } from '../../manifest/namespaced-map';
import { ObjectIndex } from '../../manifest/object-index';
import { Account, parseUsername } from '../../manifest/rbac';
import type { Resource } from '../../manifest/resource';
import { append, memoize } from '../../util/maps';
import { driversWantedBy } from './cel';

const NODE_CLAIM = 'authentication.kubernetes.io/node-name';

const QUOTED_USERNAME = /(?<=['"])system:serviceaccount:[-a-z0-9]+:[-.a-z0-9]*[a-z0-9](?=['"])/g;

/** The first minor version of Kubernetes that has the policies, and puts a node's name into pods' tokens. */
export const POLICIES_SINCE = KUBE_SINCE.admissionPolicies;

export const POLICY_KINDS = [
  { policy: 'ValidatingAdmissionPolicy', binding: 'ValidatingAdmissionPolicyBinding' },
  { policy: 'MutatingAdmissionPolicy', binding: 'MutatingAdmissionPolicyBinding' },
] as const;

type ExpressionList = 'matchConditions' | 'variables' | 'validations';

/** Under each list's name is that list's CEL. */
export interface AdmissionPolicy extends Readonly<Record<ExpressionList, readonly Field[]>> {
  readonly resource: Resource;
  readonly bindings: readonly Resource[];
  /** The accounts that its match conditions narrow it to. None when they do not. */
  readonly accounts: readonly { readonly account: Account; readonly at: Field }[];
  /** The accounts that its variables and validations name, whether to confine or to exempt them. */
  readonly mentions: AdmissionPolicy['accounts'];
  /** Whether it reads the node's name in a pod-bound token. */
  readonly readsNodeClaim: boolean;
  readonly constraints: Field;
  readonly rules: readonly Field[];
}

/** A write as admission sees it. */
export interface Write {
  readonly operation: 'CREATE' | 'UPDATE' | 'DELETE';
  readonly group: string;
  readonly resource: string;
}

function expressionsOf(policy: Resource, list: ExpressionList): Field[] {
  return policy.get('spec', list).items.map((entry) => entry.get('expression'));
}

export const admissionPoliciesOf = memoize((index: ObjectIndex): readonly AdmissionPolicy[] =>
  POLICY_KINDS.flatMap((kinds) => {
    const bindings = new Map<string | undefined, Resource[]>();
    for (const binding of index.all(kinds.binding)) append(bindings, binding.get('spec', 'policyName').text, binding);
    return index.all(kinds.policy).map((resource) => {
      const matchConditions = expressionsOf(resource, 'matchConditions');
      const [variables, validations] = [expressionsOf(resource, 'variables'), expressionsOf(resource, 'validations')];
      const [body, constraints] = [[...variables, ...validations], resource.get('spec', 'matchConstraints')];
      return {
        resource,
        bindings: bindings.get(resource.name) ?? [],
        matchConditions,
        variables,
        validations,
        accounts: matchConditions.flatMap((at) => requiredAccounts(at.text ?? '').map((account) => ({ account, at }))),
        mentions: body
          .filter(({ text }) => text?.includes('system:serviceaccount:'))
          .flatMap((at) =>
            (at.text?.match(QUOTED_USERNAME) ?? [])
              .flatMap((name) => parseUsername(name) ?? [])
              .map((account) => ({ account, at })),
          ),
        readsNodeClaim: body.some(({ text }) => text?.includes(NODE_CLAIM)),
        constraints,
        rules: constraints.get('resourceRules').items,
      };
    });
  }),
);

/**
 * The accounts in a condition that holds for them alone: `username == '...'`, `username in [...]`, or several of these
 * joined by `||`. Any other shape may exempt the account instead, and gives none.
 */
export function requiredAccounts(expression: string): Account[] {
  const compact = expression.replace(/\s+|[()]/g, '').replaceAll('"', "'");
  const form = /^(?:request\.userInfo\.username(?:==('[^']*')|in\[([^\]]*)\])|('[^']*')==request\.userInfo\.username)$/;
  const conjuncts = /\|\||\?|!\s*\(/.test(expression) ? [compact] : compact.split('&&');
  return conjuncts.flatMap((conjunct) => {
    const alternatives = conjunct.split('||').map((alternative) => form.exec(alternative)?.slice(1).find(Boolean));
    if (alternatives.includes(undefined)) return [];
    const usernames = alternatives.flatMap((list) => list?.split(',') ?? []);
    return usernames.flatMap((quoted) => parseUsername(quoted.slice(1, -1)) ?? []);
  });
}

const policyIndexOf = memoize((index: ObjectIndex) => {
  const byAccount = new NamespacedMap<AdmissionPolicy>();
  const validating = admissionPoliciesOf(index).filter(({ resource }) => resource.kind === 'ValidatingAdmissionPolicy');
  for (const policy of validating) {
    for (const { account } of policy.accounts) byAccount.add(account.namespace, account.name, policy);
  }
  return { byAccount, general: validating.filter((policy) => policy.accounts.length === 0 && policy.readsNodeClaim) };
});

/** The validating policies aimed at an account: by name, or at every holder of a pod-bound token. */
export function policiesFor(index: ObjectIndex, { name, namespace }: Account): AdmissionPolicy[] {
  const { byAccount, general } = policyIndexOf(index);
  return [...byAccount.get(namespace, name), ...general];
}

export function isEnforced({ bindings }: AdmissionPolicy): boolean {
  return bindings.some((binding) => binding.get('spec', 'validationActions').texts.includes('Deny'));
}

export function policyMatches({ constraints, rules }: AdmissionPolicy, write: Write): boolean {
  return rules.length > 0 && selectsWrite(constraints, write);
}

/** The rules of some constraints, less those with names, which leave every other object as it was. */
const rulesOf = memoize((constraints: Field) => {
  const [included, excluded] = [constraints.get('resourceRules').items, constraints.get('excludeResourceRules').items];
  const isUnnamed = (rule: Field): boolean => rule.get('resourceNames').texts.length === 0;
  return { hasNone: included.length === 0, included: included.filter(isUnnamed), excluded: excluded.filter(isUnnamed) };
});

export function selectsWrite(constraints: Field, write: Write): boolean {
  const { hasNone, included, excluded } = rulesOf(constraints);
  const matches = (rule: Field): boolean => ruleMatches(rule, write);
  return (hasNone || included.some(matches)) && !excluded.some(matches);
}

/** Whether one rule of a policy or a webhook matches a write. */
export function ruleMatches(rule: Field, { operation, group, resource }: Write): boolean {
  const lists = (key: string, value: string): boolean => {
    const listed = rule.get(key).value;
    return Array.isArray(listed) && (listed.includes(value) || listed.includes('*'));
  };
  if (!lists('operations', operation) || !lists('apiGroups', group)) return false;
  const [main, sub] = partsOf(resource);
  return rule.get('resources').texts.some((pattern) => {
    const [wantedMain, wantedSub] = partsOf(pattern);
    return (wantedMain === '*' || wantedMain === main) && (wantedSub === '*' || wantedSub === sub);
  });
}

function partsOf(resource: string): [main: string, subresource: string] {
  const slash = resource.indexOf('/');
  return slash < 0 ? [resource, ''] : [resource.slice(0, slash), resource.slice(slash + 1)];
}

/** The DRA drivers that some of a policy's expressions limit it to, and the first field that does. */
export function driversOf(
  policy: AdmissionPolicy,
  ...lists: ExpressionList[]
): { names: string[]; at: Field } | undefined {
  for (const list of lists) {
    for (const at of policy[list]) {
      const names = at.text?.includes('.driver') ? driversWantedBy(at.text) : [];
      if (names.length > 0) return { names, at };
    }
  }
  return undefined;
}
