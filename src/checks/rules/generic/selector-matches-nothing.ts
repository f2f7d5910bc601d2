import type { Field } from '../../../manifest/field';
import type { Resource } from '../../../manifest/resource';
import { formatSelector, labelSelector, mapSelector, matches, Selector } from '../../../manifest/selector';
import { Workload, workloadsOf } from '../../../manifest/workload';
import type { CheckIndex } from '../../check-index';
import { brokenLink } from '../../links/faults';
import { podMaker, unlessMade } from '../../links/made-elsewhere';
import { selectPods } from '../../links/pods';
import type { Problem, Rule } from '../../rule';

export const selectorMatchesNothing: Rule = {
  id: 'selector-matches-nothing',
  topic: 'Ports',
  summary: 'A selector matches no pod',
  why: 'A Service then has no endpoints, and a NetworkPolicy or disruption budget guards nothing.',
  severities: {
    error: "for a Service of HAMi's, and for a workload whose selector misses its own template",
    warning: 'otherwise',
    info: 'when a custom resource or an operator among the objects shows that the pods are made at run time',
  },
  fix: 'Make the selector and the labels of the pod template agree.',
  *check(index) {
    for (const service of index.all('Service').filter((each) => each.get('spec', 'type').text !== 'ExternalName')) {
      const at = service.get('spec', 'selector');
      const isCalled = index.programs.ownsService(index, service);
      yield* unmatched(index, at, mapSelector(at), isCalled);
      if (isCalled && at.keys.length === 0 && !hasOwnEndpoints(index, service)) {
        const message = `${service} has no selector, and no endpoints among the objects, so calls to it reach no pod.`;
        yield {
          severity: 'error',
          at,
          message,
          remedy: 'Select the pods that answer. If its Endpoints are made elsewhere, declare them as external.',
        };
      }
    }
    for (const resource of index.all('NetworkPolicy', 'PodDisruptionBudget')) {
      const at = resource.get('spec', resource.kind === 'NetworkPolicy' ? 'podSelector' : 'selector');
      for (const problem of unmatched(index, at, labelSelector(at), false)) {
        yield problem.severity === 'error' ? { ...problem, severity: 'warning' } : problem;
      }
    }
    for (const { resource, labels, template } of workloadsOf(index)) {
      const at = resource.get('spec', 'selector');
      const isMap = ['DeploymentConfig', 'ReplicationController'].includes(resource.kind);
      const selector = isMap ? mapSelector(at) : labelSelector(at);
      if ((resource.group !== 'apps' && !isMap) || matches(selector, labels)) continue;
      const message = `${resource} selects ${formatSelector(selector)}, which its own pod template does not match.`;
      yield { severity: 'error', at, related: template.get('metadata', 'labels'), message };
    }
  },
};

function hasOwnEndpoints(index: CheckIndex, { name, namespace }: Resource): boolean {
  const isItsSlice = ({ labels }: Resource): boolean => labels.get('kubernetes.io/service-name') === name;
  return index.has('Endpoints', name, namespace) || index.all('EndpointSlice').some(isItsSlice);
}

function* unmatched(index: CheckIndex, at: Field, selector: Selector, isCalled: boolean): Iterable<Problem> {
  if (selector.length === 0 || selectPods(index, at.owner.namespace, selector).length > 0) return;
  const near = nearestMiss(index, at.owner.namespace, selector);
  // With fewer labels, an owned pod may come close by chance.
  const isOwned =
    isCalled ||
    selector.some(({ key }) => index.programs.runTimeLabels.has(key)) ||
    (selector.length > 2 && !!near && index.programs.runIn(near.workload));
  const actual = near && index.programs.runningLabels(near.workload)[0].get(near.key);
  const hint = near ? ` The nearest is ${near.workload}, whose label ${near.key} is ${actual ?? 'not set'}.` : '';
  const problem = {
    severity: brokenLink(isOwned),
    at,
    related: near?.workload.template.get('metadata', 'labels'),
    message: `${at.owner} selects ${formatSelector(selector)}, which no pod matches.${hint}`,
    remedy: near && actual === undefined ? index.programs.runTimeLabels.get(near.key) : undefined,
  };
  yield unlessMade(problem, podMaker(index, at.owner.namespace, selector));
}

/** A pod that meets all requirements but one. Long selectors are not searched. */
function nearestMiss(
  index: CheckIndex,
  namespace: string | undefined,
  selector: Selector,
): { workload: Workload; key: string } | undefined {
  if (selector.length < 2 || selector.length > 16) return undefined;
  const misses = selector.flatMap((dropped) => {
    const rest = selector.filter((each) => each !== dropped);
    return selectPods(index, namespace, rest)
      .slice(0, 1)
      .map((workload) => ({ workload, key: dropped.key }));
  });
  return misses[0];
}
