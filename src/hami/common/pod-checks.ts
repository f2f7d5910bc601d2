// Pod settings that are valid one by one, but that no node, or not this cluster, can honour.
import { KUBE_SINCE } from '../../manifest/kube-version';
import { canMatch, formatSelector, Selector } from '../../manifest/selector';
import type { Affinity, LabelSelector, SecurityContext, StringMap } from '../../settings/kubernetes-types';
import { within } from '../../settings/report';
import type { Context, HamiPath } from '../context';

interface Expression {
  readonly key: string;
  readonly operator: string;
  readonly values?: readonly string[];
}

export function selectorOf({
  matchLabels = {},
  matchExpressions = [],
}: Omit<LabelSelector, 'matchExpressions'> & { readonly matchExpressions?: readonly Expression[] }): Selector {
  return [
    ...Object.entries(matchLabels).map(([key, value]) => ({ key, operator: 'In', values: [value] })),
    ...matchExpressions.map(({ values = [], ...rest }) => ({ ...rest, values })),
  ];
}

export function checkPlacement(
  { report, kube }: Context,
  path: HamiPath,
  nodeSelector: StringMap,
  affinity: Affinity,
): void {
  const terms = affinity.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution?.nodeSelectorTerms ?? [];
  const choices = terms.map(({ matchExpressions }) => selectorOf({ matchLabels: nodeSelector, matchExpressions }));
  if (choices[0] && !choices.some(canMatch)) {
    const message = `No node can match ${formatSelector(choices[0])}, so the pods never run. Correct this, or ${report.name(within(path, 'nodeSelector'))}.`;
    report.warn('matches-no-node', within(path, 'affinity'), message);
  }
  const podTerms = [affinity.podAffinity, affinity.podAntiAffinity].flatMap((part) => [
    ...(part?.requiredDuringSchedulingIgnoredDuringExecution ?? []),
    ...(part?.preferredDuringSchedulingIgnoredDuringExecution ?? []).map(({ podAffinityTerm }) => podAffinityTerm),
  ]);
  if (
    kube.minor < KUBE_SINCE.affinityLabelKeys &&
    podTerms.some((term) => term.matchLabelKeys ?? term.mismatchLabelKeys)
  ) {
    const message = `Before Kubernetes 1.${KUBE_SINCE.affinityLabelKeys}, matchLabelKeys and mismatchLabelKeys are dropped or refused, unless a feature gate is on.`;
    report.warn('no-effect', within(path, 'affinity'), message);
  }
}

/** For a container of HAMi's image, which runs as root. */
export function checkSecurityContext({ report, kube }: Context, path: HamiPath, given: SecurityContext): void {
  const at = (field: keyof SecurityContext): ReturnType<typeof within> => within(path, 'securityContext', field);
  if (given.runAsNonRoot && given.runAsUser === undefined) {
    report.warn(
      'unprivileged-plugin',
      at('runAsNonRoot'),
      "HAMi's image runs as root, so the kubelet refuses to start it. Remove this, or set runAsUser.",
    );
  }
  if (given.appArmorProfile && kube.minor < KUBE_SINCE.appArmorField) {
    report.error(
      at('appArmorProfile'),
      `This field needs Kubernetes 1.${KUBE_SINCE.appArmorField}. Use the pod annotation container.apparmor.security.beta.kubernetes.io/NAME.`,
    );
  }
}
