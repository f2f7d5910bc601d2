import type { Field } from '../../manifest/field';
import type { ObjectIndex } from '../../manifest/object-index';
import { allows, rbacOf, subjectAccount, userNameOf } from '../../manifest/rbac';
import { sameNamespace } from '../../manifest/namespaced-map';
import type { Authorize } from '../cel/authorizer';
import { withSubresource } from '../references';
import { UserInfo, userInfoOf } from './request';

/** All that the Node authorizer ever grants a kubelet. */
const NODE_VERBS = ['get', 'list', 'watch', 'create', 'update', 'patch', 'delete', 'deletecollection'];

/** Answers a policy's `authorizer` from the RBAC among the objects. */
export function authorizeFrom(index: ObjectIndex, requester: UserInfo): Authorize {
  return ({ serviceAccount, group = '', resource: plural = '', subresource, namespace, name }, verb) => {
    const user = serviceAccount ? userInfoOf(userNameOf(serviceAccount)) : requester;
    const resource = withSubresource({ plural, subresource });
    const access = { verb, group, resource, name: name || undefined, within: namespace ? { namespace } : undefined };
    const grants = rbacOf(index).grants.filter(
      ({ binding }) =>
        (binding.kind === 'ClusterRoleBinding' || (namespace && sameNamespace(binding.namespace, namespace))) &&
        binding.get('subjects').items.some((subject) => isUser(subject, user)),
    );
    if (user.groups.includes('system:masters') || grants.some((grant) => allows(grant, access))) return true;
    const unseen = grants.filter(({ isOpenEnded }) => isOpenEnded).map(({ roleName }) => `the role ${roleName}`);
    if (user.groups.includes('system:nodes') && NODE_VERBS.includes(verb)) unseen.push('the Node authorizer');
    if (unseen.length === 0) return false;
    throw new Error(`whether ${user.username} may ${verb} ${resource} depends on ${unseen.join(' and ')}`);
  };
}

function isUser(subject: Field, { username, groups }: UserInfo): boolean {
  const [kind, name = ''] = [subject.get('kind').text, subject.get('name').text];
  if (kind === 'Group') return groups.includes(name);
  const account = subjectAccount(subject);
  return username === (account ? userNameOf(account) : name);
}
