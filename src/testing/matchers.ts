import type { CheckOptions } from '../checks/options';
import { formatFindings } from '../checks/report/text';
import { checkManifests } from '../checks/run';
import { declaredExternal } from '../checks/external';
import { ObjectIndex } from '../manifest/object-index';
import { Access, Account, allows, formatAccount, Grant, Rbac } from '../manifest/rbac';
import { Manifests, objectsOf } from './manifests';

export interface ConsistencyOptions extends CheckOptions {
  /**
   * Whether warnings fail too.
   * @default false
   */
  readonly strict?: boolean;
}

/** `NAMESPACE/NAME`, or a component such as `hami.scheduler`. */
export type AccountReference = string | { readonly serviceAccountName: string; readonly namespace: string };

export interface RequestScope {
  /**
   * The namespace of the request.
   * @default - the whole cluster
   */
  readonly namespace?: string;
  /**
   * The name of the object.
   * @default - any object
   */
  readonly name?: string;
}

export interface HamiMatchers<Result> {
  /** The objects give no error in the consistency checks. */
  toBeConsistent(options?: ConsistencyOptions): Result;
  /**
   * The objects' RBAC lets the account do this. `resource` is written as for kubectl: `nodes`, `pods/binding`,
   * `leases.coordination.k8s.io`. Admission policies are not taken into account.
   */
  toAllow(account: AccountReference, verb: string, resource: string, scope?: RequestScope): Result;
}

interface MatchResult {
  readonly pass: boolean;
  readonly message: () => string;
}

function toBeConsistent(manifests: Manifests, { strict = false, ...options }: ConsistencyOptions = {}): MatchResult {
  const failing = checkManifests(objectsOf(manifests), options).filter(
    ({ severity }) => severity === 'error' || (strict && severity === 'warning'),
  );
  return {
    pass: failing.length === 0,
    message: () =>
      failing.length === 0
        ? `Expected the checks to find ${strict ? 'an error or a warning' : 'an error'}, but the objects are consistent.`
        : `Expected consistent objects, but:\n\n${formatFindings(failing, { colour: false })}`,
  };
}

function toAccount(reference: AccountReference): Account {
  if (typeof reference !== 'string') return { name: reference.serviceAccountName, namespace: reference.namespace };
  const [, namespace, name] = /^([^/]+)\/([^/]+)$/.exec(reference) ?? [];
  if (name === undefined) throw new Error(`"${reference}" does not name an account. Write NAMESPACE/NAME.`);
  return { name, namespace };
}

function toAccess(verb: string, resource: string, { namespace, name }: RequestScope): Access {
  // The subresource may follow the resource or the group.
  const [subresource = ''] = /\/[^./]+/.exec(resource) ?? [];
  const [plural = '', ...group] = resource.replace(subresource, '').split('.');
  return {
    verb,
    group: group.join('.'),
    resource: plural + subresource,
    name,
    within: namespace === undefined ? undefined : { namespace },
  };
}

function describeGrant({ binding, roleName }: Grant): string {
  return `${binding.toString()}, to the role ${roleName}`;
}

/** It throws where the answer would mean nothing, so that `.not` cannot pass on a misspelt account. */
function toAllow(
  manifests: Manifests,
  reference: AccountReference,
  verb: string,
  resource: string,
  scope: RequestScope = {},
): MatchResult {
  const index = new ObjectIndex(objectsOf(manifests), declaredExternal);
  const rbac = new Rbac(index);
  const [account, access] = [toAccount(reference), toAccess(verb, resource, scope)];
  const grants = rbac.grantsOf(account);
  const who = formatAccount(account);
  const what = [verb, resource, scope.name, scope.namespace ? `in ${scope.namespace}` : 'across the cluster']
    .filter(Boolean)
    .join(' ');
  if (grants.length === 0 && !index.has('ServiceAccount', account.name, account.namespace)) {
    throw new Error(
      `The objects hold no account ${who}. They hold: ${index.all('ServiceAccount').map(formatAccount).join(', ') || 'none'}.`,
    );
  }
  if (rbac.can(account, access) === 'unknown') {
    const roles = grants.filter((grant) => grant.isOpenEnded).map(({ roleName }) => roleName);
    throw new Error(
      `Cannot tell whether ${who} may ${what}: the rules of ${roles.join(', ')} are not among the objects. Add them.`,
    );
  }
  const granted = grants.find((grant) => allows(grant, access));
  const onResource = grants.flatMap((grant) =>
    grant.rules
      .filter(({ resources }) => resources.includes(access.resource))
      .map(({ verbs, resourceNames, apiGroups }) => {
        const only = resourceNames.length > 0 ? `, only for ${resourceNames.join(', ')}` : '';
        return `\n  ${verbs.join(', ')} in the group ${JSON.stringify(apiGroups.join())}${only}, by ${describeGrant(grant)}`;
      }),
  );
  return {
    pass: granted !== undefined,
    message: () =>
      granted
        ? `Expected that ${who} cannot ${what}, but it can, by ${describeGrant(granted)}.`
        : `Expected that ${who} can ${what}. On ${access.resource} it may:${onResource.join('') || ' nothing'}`,
  };
}

/** For `expect.extend(matchers)`. */
export const matchers = { toBeConsistent, toAllow };
