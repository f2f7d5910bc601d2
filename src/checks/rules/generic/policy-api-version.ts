import type { Field } from '../../../manifest/field';
import { append } from '../../../manifest/namespaced-map';
import { admissionPoliciesOf, POLICIES_SINCE } from '../../links/admission';
import type { Rule } from '../../rule';

/** The minor version of Kubernetes that stopped serving each of these, as `group/version` or with a resource. */
const REMOVED_IN = new Map([
  ['apps/v1beta1', 16],
  ['apps/v1beta2', 16],
  ['extensions/v1beta1', 22],
  ['networking.k8s.io/v1beta1/ingresses', 22],
  ['rbac.authorization.k8s.io/v1beta1', 22],
  ['apiextensions.k8s.io/v1beta1', 22],
  ['coordination.k8s.io/v1beta1/leases', 22],
  ['batch/v1beta1', 25],
  ['policy/v1beta1', 25],
  ['discovery.k8s.io/v1beta1', 25],
  ['events.k8s.io/v1beta1', 25],
  ['node.k8s.io/v1beta1', 25],
  ['autoscaling/v2beta1', 25],
  ['autoscaling/v2beta2', 26],
  ['resource.k8s.io/v1alpha1', 27],
  ['resource.k8s.io/v1alpha2', 31],
  ...['resourceslices', 'resourceclaims', 'resourceclaimtemplates', 'deviceclasses'].map(
    (resource) => [`resource.k8s.io/v1alpha3/${resource}`, 34] as const,
  ),
]);
const DRA_STABLE_SINCE = 34;
const NEVER_SERVED = 0;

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
      const matched = new Map<string, Match[]>();
      for (const match of rules.flatMap(matchesOf)) append(matched, `${match.resource} in "${match.group}"`, match);
      for (const [what, versions] of matched) {
        const lastUntil = Math.max(...versions.map(removedIn));
        const isGone = lastUntil <= (kubeMinor ?? POLICIES_SINCE);
        const isOff =
          (kubeMinor ?? 0) >= DRA_STABLE_SINCE &&
          versions.every((each) => isDraBeta(each) || removedIn(each) < Infinity);
        if (!isGone && !isOff && (kubeMinor !== undefined || lastUntil === Infinity)) continue;
        const fate =
          lastUntil === NEVER_SERVED
            ? 'but the core API has only v1'
            : lastUntil < Infinity
              ? `which Kubernetes does not serve from 1.${lastUntil}`
              : `which Kubernetes 1.${kubeMinor} serves only on request`;
        const message = `${policy} matches ${what} only at ${versions.map(({ version }) => version).join(', ')}, ${fate}.`;
        yield { severity: isGone ? 'error' : 'warning', at: versions[0]?.at, message };
      }
    }
  },
};

interface Match {
  readonly group: string;
  /** Whether the rule lists no other group, for which the version may be meant. */
  readonly isAlone: boolean;
  readonly version: string;
  readonly resource: string;
  readonly at: Field;
}

function matchesOf(rule: Field): Match[] {
  const at = rule.get('apiVersions');
  const groups = rule.get('apiGroups').texts;
  // A rule that lists an old group beside its successor is served by the latter.
  const current = groups.length > 1 ? groups.filter((group) => group !== 'extensions') : groups;
  const resources = new Set(rule.get('resources').texts.map((resource) => resource.replace(/\/.*/, '')));
  return current.flatMap((group) =>
    [...resources].flatMap((resource) =>
      at.texts.map((version) => ({ group, isAlone: groups.length === 1, version, resource, at })),
    ),
  );
}

function removedIn({ group, isAlone, version, resource }: Match): number {
  if (group === '' && isAlone && !['v1', '*'].includes(version)) return NEVER_SERVED;
  return REMOVED_IN.get(`${group}/${version}`) ?? REMOVED_IN.get(`${group}/${version}/${resource}`) ?? Infinity;
}

function isDraBeta({ group, version }: Match): boolean {
  return group === 'resource.k8s.io' && /^v1beta[12]$/.test(version);
}
