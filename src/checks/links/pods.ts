import { NamespacedMap } from '../../manifest/namespaced-map';
import { memoize, ObjectIndex } from '../../manifest/object-index';
import type { Account } from '../../manifest/rbac';
import { LabelIndex, Labels, Selector } from '../../manifest/selector';
import { Workload, workloadsOf } from '../../manifest/workload';
import { containerIn } from '../hami/components';

/** The leading extender sets this on each pod of its namespace that has `COMPONENT_LABEL`. */
export const ROLE_LABEL = 'hami.io/scheduler-role';
export const COMPONENT_LABEL = { key: 'app.kubernetes.io/component', value: 'hami-scheduler' } as const;

/** Controllers add these to pods, with values that no template shows. */
const CONTROLLER_LABEL =
  /^((batch\.kubernetes\.io\/)?(job-name|controller-uid|job-completion-index)|statefulset\.kubernetes\.io\/pod-name|apps\.kubernetes\.io\/pod-index|pod-template-hash|controller-revision-hash)$/;

/** The sets of labels that a workload's running pods have. The first is that of the pod that does the work. */
export const runningLabels = memoize((workload: Workload): [Labels, ...Labels[]] => {
  const { labels } = workload;
  if (labels.get(COMPONENT_LABEL.key) !== COMPONENT_LABEL.value || !containerIn(workload, 'extender')) return [labels];
  return [new Map(labels).set(ROLE_LABEL, 'leader'), new Map(labels).set(ROLE_LABEL, 'follower')];
});

const podIndexOf = memoize((index: ObjectIndex) => {
  const pods = new LabelIndex<Workload>();
  for (const workload of workloadsOf(index)) {
    for (const labels of runningLabels(workload)) pods.add(workload.namespace, labels, workload);
  }
  return pods;
});

export function selectPods(index: ObjectIndex, namespace: string | undefined, selector: Selector): Workload[] {
  const visible = selector.filter(({ key }) => !CONTROLLER_LABEL.test(key));
  return podIndexOf(index).select(namespace, visible);
}

const accountIndexOf = memoize((index: ObjectIndex) => {
  const workloads = new NamespacedMap<Workload>();
  for (const workload of workloadsOf(index)) workloads.add(workload.namespace, workload.account.name, workload);
  return workloads;
});

export function workloadsRunningAs(index: ObjectIndex, { name, namespace }: Account): readonly Workload[] {
  return accountIndexOf(index).get(namespace, name);
}

/** A namespace's labels as far as the objects show them. Others may be set elsewhere, unless it `isHere`. */
export function namespaceLabels(index: ObjectIndex, name: string | undefined): { labels: Labels; isHere: boolean } {
  const namespace = index.find('Namespace', name);
  const labels = namespace?.labels ?? new Map<string, string>();
  if (name !== undefined) labels.set('kubernetes.io/metadata.name', name);
  return { labels, isHere: namespace !== undefined };
}

const daemonSetIndexOf = memoize((index: ObjectIndex) => {
  const daemonSets = new NamespacedMap<Workload>();
  for (const workload of workloadsOf(index)) if (workload.isDaemonSet) daemonSets.add(workload.namespace, '', workload);
  return daemonSets;
});

/** Without a namespace, all of them. */
export function daemonSetsIn(index: ObjectIndex, namespace?: string): readonly Workload[] {
  return daemonSetIndexOf(index).get(namespace, '');
}
