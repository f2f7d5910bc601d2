import { NamespacedMap } from '../../../manifest/namespaced-map';
import { accountsOf, rbacOf } from '../../../manifest/rbac';
import { Workload, workloadsOf } from '../../../manifest/workload';
import { brokenLink, OR_DECLARE } from '../../links/faults';
import type { Rule } from '../../rule';

export const bindingRoleMissing: Rule = {
  id: 'binding-role-missing',
  topic: 'Identity',
  summary: 'A role binding refers to a role that is neither here nor built in',
  why: 'An administrator can create such a binding. It grants nothing.',
  severities: {
    error: 'when a part of HAMi runs as a subject',
    warning: 'otherwise, and for an unknown `system:` role',
  },
  fix: `Add the role, or correct \`roleRef\`. ${OR_DECLARE}`,
  *check(index) {
    const owned = new NamespacedMap<Workload>();
    for (const workload of workloadsOf(index).filter((each) => index.programs.ownsWorkload(index, each))) {
      owned.add(workload.namespace, workload.account.name, workload);
    }
    for (const grant of rbacOf(index).grants.filter(({ isDangling }) => isDangling)) {
      const { binding, roleName } = grant;
      const isOwned = accountsOf(grant).some(({ name, namespace }) => owned.get(namespace, name).length > 0);
      const kind = binding.get('roleRef', 'kind').text ?? 'role';
      yield {
        severity: brokenLink(isOwned && !roleName.startsWith('system:')),
        at: binding.get('roleRef', 'name'),
        message: `${binding} refers to ${kind} "${roleName}", which is neither among the objects nor built in.`,
      };
    }
  },
};
