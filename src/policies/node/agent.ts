import { userNameOf } from '../../manifest/rbac';
import { Check, Policy } from '../admission-policy';
import { Cel, quote, text } from '../cel';
import { ServiceAccountName } from '../types';

/** What the API server put in the requester's token when it bound the token to a pod, or ''. */
function tokenClaim(name: string): Cel {
  const [extra, key] = ['request.userInfo.extra', quote(`authentication.kubernetes.io/${name}`)];
  return `has(${extra}) && ${key} in ${extra} && size(${extra}[${key}]) == 1 ? ${extra}[${key}][0] : ''`;
}

/** The UID of the pod that the requester's token is bound to, or ''. */
export const OWN_POD_UID: Cel = `(${tokenClaim('pod-uid')})`;

/** The node that the requester's token names, or ''. */
export const OWN_NODE: Cel = 'variables.node';

/** Such as `pods` or `pods/status`. */
export const RESOURCE: Cel = "request.resource.resource + (has(request.subResource) ? '/' + request.subResource : '')";

/** What the request does, such as "create pods/eviction web-0". A deletecollection has no name. */
export const THIS_REQUEST: Cel = [
  "request.operation.lowerAscii() + (request.operation == 'CONNECT' ? ' to ' : ' ')",
  RESOURCE,
  "(has(request.name) ? ' ' + request.name : '')",
].join(' + ');

export const HAS_NODE_CLAIM: Check = {
  holds: `${OWN_NODE} != ''`,
  attempt: THIS_REQUEST,
  remedy: 'Use the token that the kubelet mounts in the pod: only that one names the node.',
};

export function isRequestOf(account: ServiceAccountName): Cel {
  return `request.userInfo.username == ${quote(userNameOf(account))}`;
}

/** The conditions that narrow a policy to one agent. */
export function isTheAgent(account: ServiceAccountName): Record<string, Cel> {
  return { 'is-the-agent': isRequestOf(account) };
}

/** Gives a policy's checks OWN_NODE. */
export function withOwnNode(policy: Policy): Policy {
  return {
    ...policy,
    variables: {
      node: tokenClaim('node-name'),
      who: `request.userInfo.username + (${OWN_NODE} == '' ? ' with no node in its token' : ${text` on node ${OWN_NODE}`})`,
      ...policy.variables,
    },
    who: 'variables.who',
  };
}
