import type { Field } from '../../manifest/field';
import { KUBE_SINCE } from '../../manifest/kube-version';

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
export const NEVER_SERVED = 0;

/** One version of one resource that a rule of a policy names. */
export interface Match {
  readonly group: string;
  /** Whether the rule lists no other group, for which the version may be meant. */
  readonly isAlone: boolean;
  readonly version: string;
  readonly resource: string;
  readonly at: Field;
}

/** Such a rule cannot go stale. */
export function takesEveryVersion(rule: Field): boolean {
  return rule.get('apiVersions').texts.includes('*');
}

export function matchesOf(rule: Field): Match[] {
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

export function removedIn({ group, isAlone, version, resource }: Match): number {
  if (group === '' && isAlone && !['v1', '*'].includes(version)) return NEVER_SERVED;
  return REMOVED_IN.get(`${group}/${version}`) ?? REMOVED_IN.get(`${group}/${version}/${resource}`) ?? Infinity;
}

function isDraBeta({ group, version }: Match): boolean {
  return group === 'resource.k8s.io' && /^v1beta[12]$/.test(version);
}

/** Whether the cluster serves none of these: surely, or unless someone has switched a beta API on. */
export function unserved(versions: readonly Match[], kubeMinor: number | undefined): 'gone' | 'off' | undefined {
  if (versions.every((each) => removedIn(each) <= (kubeMinor ?? KUBE_SINCE.admissionPolicies))) return 'gone';
  const isOff =
    (kubeMinor ?? 0) >= DRA_STABLE_SINCE && versions.every((each) => isDraBeta(each) || removedIn(each) < Infinity);
  return isOff ? 'off' : undefined;
}
