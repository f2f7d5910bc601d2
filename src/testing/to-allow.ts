import { declaredExternal } from '../checks/external';
import { ObjectIndex } from '../manifest/object-index';
import { Access, allows, formatAccount, Grant, Rbac } from '../manifest/rbac';
import { Manifests, MatchResult, objectsOf } from './manifests';
import { AccountReference, assertResource, parseResource, toAccount, withSubresource } from './references';

export interface RequestScope {
  /**
   * The namespace of the request.
   * @default - the whole cluster; after `.not`, any namespace
   */
  readonly namespace?: string;
  /**
   * The name of the object.
   * @default - every object; after `.not`, any object
   */
  readonly name?: string;
}

const VERBS =
  /^(get|list|watch|create|update|patch|delete|deletecollection|use|bind|escalate|impersonate|approve|sign|attest|\*)$|^[a-z]+[-:][-:a-z]+$/;

function toAccess(verb: string, resource: string, { namespace, name }: RequestScope): Access {
  const parsed = parseResource(resource);
  if (!VERBS.test(verb)) throw new Error(`"${verb}" is not a verb of RBAC. Give one such as get, list or patch.`);
  // The kubelet's grants have an audience or a signer in the place of a resource.
  if (!verb.startsWith('request-')) assertResource(parsed);
  return {
    verb,
    group: parsed.group,
    resource: withSubresource(parsed),
    name,
    within: namespace === undefined ? undefined : { namespace },
  };
}

/** The request, and the narrower ones that a grant could allow, since "cannot" must not overlook one namespace or name. */
function narrowings(access: Access, grants: readonly Grant[]): Access[] {
  return grants.flatMap(({ binding, rules }) =>
    [undefined, ...rules.flatMap((rule) => rule.resourceNames)].map((name) => ({
      ...access,
      within: access.within ?? { namespace: binding.namespace },
      name: access.name ?? name,
    })),
  );
}

function describeGrant({ binding, roleName }: Grant): string {
  return `${binding.toString()}, to the role ${roleName}`;
}

/** It throws where the answer would mean nothing, so that `.not` cannot pass on a misspelt account. */
export function toAllow(
  this: { readonly isNot?: boolean },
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
  const what = [
    verb,
    resource,
    scope.name,
    scope.namespace ? `in ${scope.namespace}` : this.isNot ? 'anywhere' : 'across the cluster',
  ]
    .filter(Boolean)
    .join(' ');
  if (grants.length === 0 && !index.has('ServiceAccount', account.name, account.namespace)) {
    throw new Error(
      `The objects hold no account ${who}. They hold: ${index.all('ServiceAccount').map(formatAccount).join(', ') || 'none'}.`,
    );
  }
  const requests = this.isNot ? narrowings(access, grants) : [access];
  const granted = grants.find((grant) => requests.some((request) => allows(grant, request)));
  if (!granted && requests.some((request) => rbac.can(account, request) === 'unknown')) {
    const roles = grants.filter((grant) => grant.isOpenEnded).map(({ roleName }) => roleName);
    throw new Error(
      `Cannot tell whether ${who} may ${what}: the rules of ${roles.join(', ')} are not among the objects. Add them.`,
    );
  }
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
