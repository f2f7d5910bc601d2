import type { Field } from '../../../manifest/field';
import { isKnownKind } from '../../../manifest/kinds';
import type { Resource } from '../../../manifest/resource';
import { labelSelector } from '../../../manifest/selector';
import type { Workload } from '../../../manifest/workload';
import { memoize } from '../../../util/maps';
import type { CheckIndex } from '../../check-index';
import { autoscalersOf } from '../../links/autoscalers';
import { selectPods } from '../../links/pods';
import type { Rule } from '../../rule';

const REPLICATED = ['Deployment', 'DeploymentConfig', 'ReplicaSet', 'ReplicationController', 'StatefulSet'];

export const disruptionBudgetBlocks: Rule = {
  id: 'disruption-budget-blocks',
  topic: 'Pods',
  summary: 'A PodDisruptionBudget allows no eviction, even when every pod is healthy',
  why: 'Draining a node with such a pod waits for ever, and so do node upgrades and the cluster autoscaler.',
  severities: { warning: 'always' },
  fix: 'Set `maxUnavailable: 1`, or run more replicas than `minAvailable`.',
  *check(index) {
    const budgets = index.all('PodDisruptionBudget').filter((each) => each.get('spec', 'selector').exists);
    const fewestOf = memoize((pods: readonly Workload[]) => fewestPods(index, pods));
    for (const budget of budgets) {
      const pods = selectPods(index, budget.namespace, labelSelector(budget.get('spec', 'selector')));
      const [most, least] = [budget.get('spec', 'maxUnavailable'), budget.get('spec', 'minAvailable')];
      const count = fewestOf(pods);
      const always = most.value === 0 || most.value === '0%' ? most : least.value === '100%' ? least : undefined;
      if (count === 0) continue;
      if (always) {
        const message = `${budget} has ${always.path.at(-1)}: ${always.value}, so none of its pods can ever be evicted.`;
        yield { severity: 'warning', at: always, message };
      } else if (count !== undefined && wanted(least, count) >= count) {
        yield {
          severity: 'warning',
          at: least,
          related: pods[0]?.resource.get('spec', 'replicas'),
          message: `${budget} has minAvailable: ${least.value}, so no pod of ${pods[0]} can be evicted while it selects only ${count}.`,
        };
      }
    }
  },
};

/** Kubernetes rounds a percentage up. */
function wanted(minAvailable: Field, count: number): number {
  const percent = /^(\d+)%$/.exec(minAvailable.text ?? '')?.[1];
  return percent === undefined ? (minAvailable.number ?? 0) : Math.ceil((Number(percent) * count) / 100);
}

const minimumsOf = memoize((index: CheckIndex) => {
  const minimums = new Map<Resource | undefined, number>();
  for (const { target, minReplicas } of autoscalersOf(index)) {
    if (minReplicas === undefined || !isKnownKind(target.kind)) continue;
    // With no pod there is nothing to evict, so the first pod is the worst case.
    minimums.set(index.find(target.kind, target.name, target.namespace), Math.max(minReplicas, 1));
  }
  return minimums;
});

/** Nothing when the objects do not show it, as for a DaemonSet. */
function fewestPods(index: CheckIndex, pods: readonly Workload[]): number | undefined {
  if (pods.length === 0 || !pods.every(({ resource }) => REPLICATED.includes(resource.kind))) return undefined;
  const counts = pods.map(
    ({ resource }) => minimumsOf(index).get(resource) ?? resource.get('spec', 'replicas').number ?? 1,
  );
  return counts.reduce((sum, count) => sum + count);
}
