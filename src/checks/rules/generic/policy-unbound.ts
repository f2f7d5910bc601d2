import { admissionPoliciesOf } from '../../links/admission';
import { workloadsRunningAs } from '../../links/pods';
import type { Rule } from '../../rule';

export const policyUnbound: Rule = {
  id: 'policy-unbound',
  topic: 'Admission',
  summary: 'An admission policy has no binding',
  why: 'A policy does nothing until a binding names it, and looks the same as one that works.',
  severities: { error: 'when it is written for an account that a workload here runs as', warning: 'otherwise' },
  fix: 'Add a binding whose `policyName` is the name of this policy.',
  *check(index) {
    for (const { resource, accounts } of admissionPoliciesOf(index).filter(({ bindings }) => bindings.length === 0)) {
      yield {
        severity: accounts.some(({ account }) => workloadsRunningAs(index, account).length > 0) ? 'error' : 'warning',
        at: resource.get('metadata', 'name'),
        message: `No ${resource.kind}Binding names ${resource}, so it never fires.`,
      };
    }
  },
};
