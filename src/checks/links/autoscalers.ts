import type { Field } from '../../manifest/field';
import { ObjectIndex } from '../../manifest/object-index';
import type { ObjectRef } from '../../manifest/resource';
import { memoize } from '../../util/maps';

/** An autoscaler, and the workload that it names. */
export interface Autoscaler {
  readonly at: Field;
  readonly target: ObjectRef;
  /** Absent for one that does not change the number of pods. */
  readonly minReplicas?: number;
}

export const autoscalersOf = memoize((index: ObjectIndex): readonly Autoscaler[] =>
  index.all('HorizontalPodAutoscaler', 'ScaledObject', 'VerticalPodAutoscaler').map((resource) => {
    const spec = resource.get('spec');
    const at = spec.get(resource.kind === 'VerticalPodAutoscaler' ? 'targetRef' : 'scaleTargetRef');
    const minReplicas = {
      HorizontalPodAutoscaler: spec.get('minReplicas').number ?? 1,
      ScaledObject: spec.get('minReplicaCount').number ?? 0,
    }[resource.kind];
    // KEDA lets the kind be left out.
    const target = {
      kind: at.get('kind').text ?? 'Deployment',
      name: at.get('name').text ?? '',
      namespace: resource.namespace,
    };
    return { at, target, minReplicas };
  }),
);
