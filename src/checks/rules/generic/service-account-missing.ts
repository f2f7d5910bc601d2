import { formatAccount } from '../../../manifest/rbac';
import { workloadsOf } from '../../../manifest/workload';
import { brokenLink, OR_DECLARE } from '../../links/faults';
import type { Rule } from '../../rule';

export const serviceAccountMissing: Rule = {
  id: 'service-account-missing',
  topic: 'Identity',
  summary: 'A workload runs as a service account that nothing makes',
  why: 'The workload is accepted, and its controller then fails to create any pod.',
  severities: { error: 'for a part of HAMi', warning: 'for any other workload' },
  fix: `Add the ServiceAccount, or correct the name. ${OR_DECLARE}`,
  *check(index) {
    for (const workload of workloadsOf(index)) {
      const { account } = workload;
      if (account.name === 'default' || index.has('ServiceAccount', account.name, account.namespace)) continue;
      yield {
        severity: brokenLink(index.programs.ownsWorkload(index, workload)),
        at: workload.accountField,
        message: `${workload} runs as ServiceAccount ${formatAccount(account)}, which is not among the objects.`,
      };
    }
  },
};
