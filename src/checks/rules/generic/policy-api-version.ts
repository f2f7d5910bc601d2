import { append } from '../../../util/maps';
import { admissionPoliciesOf } from '../../links/admission';
import { Match, matchesOf, NEVER_SERVED, removedIn, takesEveryVersion, unserved } from '../../links/api-versions';
import type { Rule } from '../../rule';

export const policyApiVersion: Rule = {
  id: 'policy-api-version',
  topic: 'Admission',
  summary: 'An admission policy matches only API versions that are no longer served',
  why: 'The API server accepts any version in a rule. Once that version is gone, the policy never fires.',
  severities: {
    error: "when the cluster's version no longer has them",
    warning: 'when its version is unknown, or it serves them only on request',
  },
  fix: 'Match `apiVersions: ["*"]`, which cannot go stale.',
  *check(index, { kubeMinor }) {
    for (const { resource: policy, rules } of admissionPoliciesOf(index)) {
      if (rules.every(takesEveryVersion)) continue;
      const matched = new Map<string, Match[]>();
      for (const match of rules.flatMap(matchesOf)) append(matched, `${match.resource} in "${match.group}"`, match);
      for (const [what, versions] of matched) {
        const lastUntil = Math.max(...versions.map(removedIn));
        const state = unserved(versions, kubeMinor);
        if (!state && (kubeMinor !== undefined || lastUntil === Infinity)) continue;
        const fate =
          lastUntil === NEVER_SERVED
            ? 'but the core API has only v1'
            : lastUntil < Infinity
              ? `which Kubernetes does not serve from 1.${lastUntil}`
              : `which Kubernetes 1.${kubeMinor} serves only on request`;
        const message = `${policy} matches ${what} only at ${versions.map(({ version }) => version).join(', ')}, ${fate}.`;
        yield { severity: state === 'gone' ? 'error' : 'warning', at: versions[0]?.at, message };
      }
    }
  },
};
