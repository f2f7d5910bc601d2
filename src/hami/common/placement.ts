// Root on a GPU node holds the token of every pod there, so the scheduler and the Jobs prefer other nodes.
// These are preferences only: a cluster may have no other node.
import type { Affinity, StringMap } from '../../settings/kubernetes-types';
import { unique } from '../../util/data';
import { COMPONENT_LABELS, Names } from '../names';

export type NodeAffinity = NonNullable<Affinity['nodeAffinity']>;
export type PodTerm = NonNullable<
  NonNullable<Affinity['podAntiAffinity']>['preferredDuringSchedulingIgnoredDuringExecution']
>[number];

/** Avoiding these would send the pods to nodes that cannot run their images. */
export const PLATFORM_LABELS = '^(beta[.])?kubernetes[.]io/(os|arch)$';
export const PLACEMENT_WEIGHT = 100;

/** Prefers nodes that the plugins' selectors miss. It works on a first install too, before any plugin has a pod. */
export function awayFromNodes(selectors: readonly StringMap[]): NodeAffinity | undefined {
  const labels = selectors.flatMap((selector) =>
    Object.keys(selector)
      .sort()
      .filter((key) => !new RegExp(PLATFORM_LABELS).test(key))
      .map((key) => `${key}=${selector[key]}`),
  );
  const terms = unique(labels).map((label) => {
    const [key = '', value = ''] = label.split('=');
    return {
      weight: PLACEMENT_WEIGHT,
      preference: { matchExpressions: [{ key, operator: 'NotIn' as const, values: [value] }] },
    };
  });
  return terms.length > 0 ? { preferredDuringSchedulingIgnoredDuringExecution: terms } : undefined;
}

/** Prefers nodes without a plugin's pod, however that was placed. Every other pod of the release is a plugin's. */
export function awayFromPluginPods({ application, release }: Names, otherTerms: readonly PodTerm[] = []): Affinity {
  const values = [COMPONENT_LABELS.scheduler, COMPONENT_LABELS.admission];
  const labelSelector = {
    matchLabels: { 'app.kubernetes.io/name': application, 'app.kubernetes.io/instance': release },
    matchExpressions: [{ key: 'app.kubernetes.io/component', operator: 'NotIn' as const, values }],
  };
  const term = { weight: PLACEMENT_WEIGHT, podAffinityTerm: { labelSelector, topologyKey: 'kubernetes.io/hostname' } };
  return { podAntiAffinity: { preferredDuringSchedulingIgnoredDuringExecution: [...otherTerms, term] } };
}
