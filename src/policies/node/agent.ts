import { userNameOf } from '../../manifest/rbac';
import { Check, Policy } from '../admission-policy';
import { Cel, quote, text } from '../cel';
import { ServiceAccountName } from '../types';

const NODE_CLAIM = quote('authentication.kubernetes.io/node-name');
const EXTRA = 'request.userInfo.extra';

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

/** Narrows a policy to one account, and gives its checks OWN_NODE. */
export function forAgent(account: ServiceAccountName, policy: Policy): Policy {
  const hasClaim = `has(${EXTRA}) && ${NODE_CLAIM} in ${EXTRA} && size(${EXTRA}[${NODE_CLAIM}]) == 1`;
  return {
    ...policy,
    conditions: { 'is-the-agent': `request.userInfo.username == ${quote(userNameOf(account))}` },
    variables: {
      node: `${hasClaim} ? ${EXTRA}[${NODE_CLAIM}][0] : ''`,
      who: `request.userInfo.username + (${OWN_NODE} == '' ? ' with no node in its token' : ${text` on node ${OWN_NODE}`})`,
      ...policy.variables,
    },
    who: 'variables.who',
  };
}
