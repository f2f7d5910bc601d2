import { NamespacedMap } from '../../manifest/namespaced-map';
import type { Account } from '../../manifest/rbac';
import { LabelIndex, Labels, Selector } from '../../manifest/selector';
import { Workload, workloadsOf } from '../../manifest/workload';
import { memoize } from '../../util/maps';
import type { CheckIndex } from '../check-index';

/** Controllers add these to pods, with values that no template shows. */
const CONTROLLER_LABEL =
  /^((batch\.kubernetes\.io\/)?(job-name|controller-uid|job-completion-index)|statefulset\.kubernetes\.io\/pod-name|apps\.kubernetes\.io\/pod-index|pod-template-hash|controller-revision-hash)$/;

const podIndexOf = memoize((index: CheckIndex) => {
  const pods = new LabelIndex<Workload>();
  for (const workload of workloadsOf(index)) {
    for (const labels of index.programs.runningLabels(workload)) pods.add(workload.namespace, labels, workload);
  }
  return pods;
});

export function selectPods(index: CheckIndex, namespace: string | undefined, selector: Selector): readonly Workload[] {
  const visible = selector.filter(({ key }) => !CONTROLLER_LABEL.test(key));
  return podIndexOf(index).select(namespace, visible);
}

const accountIndexOf = memoize((index: CheckIndex) => {
  const workloads = new NamespacedMap<Workload>();
  for (const workload of workloadsOf(index)) workloads.add(workload.namespace, workload.account.name, workload);
  return workloads;
});

export function workloadsRunningAs(index: CheckIndex, { name, namespace }: Account): readonly Workload[] {
  return accountIndexOf(index).get(namespace, name);
}

/** A namespace's labels as far as the objects show them. Others may be set elsewhere, unless it `isHere`. */
export function namespaceLabels(index: CheckIndex, name: string | undefined): { labels: Labels; isHere: boolean } {
  const namespace = index.find('Namespace', name);
  const labels = namespace?.labels ?? new Map<string, string>();
  if (name !== undefined) labels.set('kubernetes.io/metadata.name', name);
  return { labels, isHere: namespace !== undefined };
}

const daemonSetIndexOf = memoize((index: CheckIndex) => {
  const daemonSets = new NamespacedMap<Workload>();
  for (const workload of workloadsOf(index)) if (workload.isDaemonSet) daemonSets.add(workload.namespace, '', workload);
  return daemonSets;
});

/** Without a namespace, all of them. */
export function daemonSetsIn(index: CheckIndex, namespace?: string): readonly Workload[] {
  return daemonSetIndexOf(index).get(namespace, '');
}
