import { formatAccount, rbacOf, subjectAccount } from '../../../manifest/rbac';
import { OR_DECLARE } from '../../links/faults';
import { workloadsRunningAs } from '../../links/pods';
import type { Rule } from '../../rule';

export const bindingSubjectMissing: Rule = {
  id: 'binding-subject-missing',
  topic: 'Identity',
  summary: 'A role binding names a service account that nothing makes or uses',
  why: 'Kubernetes accepts any subject. The intended account gets no rights, and whoever later takes the name gets them.',
  severities: { warning: 'always' },
  fix: `Correct the subject's name and namespace. ${OR_DECLARE}`,
  *check(index) {
    for (const { binding } of rbacOf(index).grants) {
      for (const at of binding.get('subjects').items) {
        const account = at.get('kind').text === 'ServiceAccount' ? subjectAccount(at) : undefined;
        if (!account || account.name === 'default' || workloadsRunningAs(index, account).length > 0) continue;
        if (index.has('ServiceAccount', account.name, account.namespace)) continue;
        const message = `${binding} names ServiceAccount ${formatAccount(account)}, which is not among the objects.`;
        yield { severity: 'warning', at, message };
      }
    }
  },
};
