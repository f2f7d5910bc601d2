import { formatAccount, rbacOf, subjectAccount } from '../../../manifest/rbac';
import { OR_DECLARE } from '../../links/faults';
import { IF_NOT_SO, isForeign } from '../../links/made-elsewhere';
import { workloadsRunningAs } from '../../links/pods';
import type { Rule } from '../../rule';

export const bindingSubjectMissing: Rule = {
  id: 'binding-subject-missing',
  topic: 'Identity',
  summary: 'A role binding names a ServiceAccount that nothing makes or uses',
  why: 'Kubernetes accepts any subject. The intended ServiceAccount gets no permissions, and whoever later takes the name gets them.',
  severities: { warning: 'as a rule', info: 'when the objects install nothing in that namespace' },
  fix: `Correct the subject's name and namespace. ${OR_DECLARE}`,
  *check(index) {
    for (const { binding } of rbacOf(index).grants) {
      for (const at of binding.get('subjects').items) {
        const account = at.get('kind').text === 'ServiceAccount' ? subjectAccount(at) : undefined;
        if (!account || account.name === 'default' || workloadsRunningAs(index, account).length > 0) continue;
        if (index.has('ServiceAccount', account.name, account.namespace)) continue;
        const message = `${binding} names ServiceAccount ${formatAccount(account)}, which is not among the objects.`;
        // The same name in another namespace shows that the namespace is the mistake.
        const isElsewhere =
          account.namespace !== binding.namespace &&
          isForeign(index, account.namespace) &&
          !index.has('ServiceAccount', account.name);
        if (!isElsewhere) yield { severity: 'warning', at, message };
        else
          yield {
            severity: 'info',
            at,
            message: `${message} They install nothing in that namespace, so it is probably someone else's.`,
            remedy: IF_NOT_SO,
          };
      }
    }
  },
};
