import { workloadsOf } from '../../../manifest/workload';
import { admissionPoliciesOf, POLICY_KINDS } from '../../links/admission';
import { brokenLink, OR_DECLARE } from '../../links/faults';
import type { Rule } from '../../rule';

export const policyMissing: Rule = {
  id: 'policy-missing',
  topic: 'Admission',
  summary: 'A policy binding names a policy that is not there',
  why: 'The API server accepts the binding and ignores it.',
  severities: { error: 'beside HAMi, or beside a policy that has no binding', warning: 'otherwise' },
  fix: `Add the policy, or correct \`policyName\`. ${OR_DECLARE}`,
  *check(index) {
    const unbound = admissionPoliciesOf(index).find(({ bindings }) => bindings.length === 0)?.resource;
    const severity = brokenLink(unbound !== undefined || workloadsOf(index).some(index.programs.runIn));
    for (const kinds of POLICY_KINDS) {
      for (const at of index.all(kinds.binding).map((binding) => binding.get('spec', 'policyName'))) {
        if (index.has(kinds.policy, at.text)) continue;
        const message = `${at.owner} names ${kinds.policy} "${at.text ?? ''}", which is not among the objects.`;
        yield { severity, at, related: unbound?.get('metadata', 'name'), message };
      }
    }
  },
};
