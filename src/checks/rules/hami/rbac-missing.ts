import { formatAccount, rbacOf } from '../../../manifest/rbac';
import { workloadsOf } from '../../../manifest/workload';
import { apiCallsOf, formatApiCalls } from '../../hami/api-calls';
import { componentOf } from '../../hami/components';
import { isPartOfHami } from '../../hami/installs';
import { describeVersion, misfitSeverity, versionOf } from '../../hami/version';
import type { Rule } from '../../rule';

export const rbacMissing: Rule = {
  id: 'rbac-missing',
  topic: 'Identity',
  summary: 'Effective RBAC does not cover a call that a HAMi component makes',
  why: 'The pod starts, and then its caches never fill or its writes are refused. The calls depend on the version and flags.',
  severities: {
    error: 'when the component needs the call',
    warning: 'when it only logs the refusal, its version is a guess, or its account is made elsewhere',
  },
  fix: 'Grant the listed verbs to the account. Calls without a namespace need a ClusterRoleBinding.',
  *check(index, { kubeMinor }) {
    const rbac = rbacOf(index);
    for (const workload of workloadsOf(index).filter((each) => isPartOfHami(index, each))) {
      const { account } = workload;
      const isExternal = index.isExternal('ServiceAccount', account.name, account.namespace);
      const [grant] = rbac.grantsOf(account);
      // Whoever makes the account makes its bindings too.
      if (isExternal && !grant) continue;
      for (const container of workload.containers) {
        const refused = apiCallsOf(index, container, kubeMinor).filter((call) => rbac.can(account, call) === 'no');
        if (refused.length === 0) continue;
        const component = componentOf(container);
        const version =
          component === 'extender' || component === 'plugin' || component === 'monitor'
            ? versionOf(container)
            : undefined;
        const isSure = !isExternal && (!version || misfitSeverity(version) === 'error');
        const who = version ? `The ${component} of ${describeVersion(version)}` : `Container ${container.name}`;
        yield {
          severity: isSure && refused.some(({ isOptional }) => !isOptional) ? 'error' : 'warning',
          at: workload.accountField,
          related: grant?.role?.get('rules'),
          message: `${who} makes calls that account ${formatAccount(account)} is not granted: ${formatApiCalls(refused)}.`,
        };
      }
    }
  },
};
