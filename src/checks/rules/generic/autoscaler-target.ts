import { formatRef } from '../../../manifest/resource';
import { autoscalersOf } from '../../links/autoscalers';
import { OR_DECLARE } from '../../links/faults';
import type { Rule } from '../../rule';

export const autoscalerTarget: Rule = {
  id: 'autoscaler-target',
  topic: 'Pods',
  summary: 'An autoscaler names a workload that is not there',
  why: 'A HorizontalPodAutoscaler, a VerticalPodAutoscaler or a KEDA ScaledObject is accepted with any target. It scales nothing, and only its status says so.',
  severities: { warning: 'always' },
  fix: `Give the kind and the name of a workload in the autoscaler's namespace. ${OR_DECLARE}`,
  *check(index) {
    for (const { at, target } of autoscalersOf(index)) {
      if (index.holds(target)) continue;
      const message = `${at.owner} scales ${formatRef(target)}, which is not among the objects.`;
      yield { severity: 'warning', at: at.get('name'), message };
    }
  },
};
