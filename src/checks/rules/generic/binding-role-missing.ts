import { rbacOf, subjectAccount } from '../../../manifest/rbac';
import { brokenLink, OR_DECLARE } from '../../links/faults';
import { workloadsRunningAs } from '../../links/pods';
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
    for (const { binding, roleName } of rbacOf(index).grants.filter(({ isDangling }) => isDangling)) {
      const accounts = binding.get('subjects').items.flatMap((subject) => subjectAccount(subject) ?? []);
      const isOwned = accounts.some((account) =>
        workloadsRunningAs(index, account).some((each) => index.programs.ownsWorkload(index, each)),
      );
      const kind = binding.get('roleRef', 'kind').text ?? 'role';
      yield {
        severity: brokenLink(isOwned && !roleName.startsWith('system:')),
        at: binding.get('roleRef', 'name'),
        message: `${binding} refers to ${kind} "${roleName}", which is neither among the objects nor built in.`,
      };
    }
  },
};
