import type { Field } from '../../manifest/field';
import type { Resource } from '../../manifest/resource';
import { formatSelector, labelSelector, Selector } from '../../manifest/selector';
import type { Workload } from '../../manifest/workload';
import { unique } from '../../util/data';
import type { CheckIndex } from '../check-index';
import type { Problem } from '../rule';
import { IF_NOT_SO, isForeign } from './made-elsewhere';
import { selectPods } from './pods';
import { selectServices } from './services';

/** Where a ServiceMonitor or a PodMonitor looks. No namespace stands for all. */
export function monitoredNamespaces(monitor: Resource): (string | undefined)[] {
  const scope = monitor.get('spec', 'namespaceSelector');
  const named = scope.get('matchNames').texts;
  return scope.get('any').isTrue ? [undefined] : named.length > 0 ? named : [monitor.namespace];
}

function monitored<T>(
  monitor: Resource,
  select: (namespace: string | undefined, selector: Selector) => readonly T[],
): T[] {
  const selector = labelSelector(monitor.get('spec', 'selector'));
  return unique(monitoredNamespaces(monitor).flatMap((namespace) => select(namespace, selector)));
}

export function monitoredServices(index: CheckIndex, monitor: Resource): Resource[] {
  return monitored(monitor, (namespace, selector) => selectServices(index, namespace, selector));
}

export function monitoredPods(index: CheckIndex, monitor: Resource): Workload[] {
  return monitored(monitor, (namespace, selector) => selectPods(index, namespace, selector));
}

/** Whether a monitor is for something that is installed apart, such as the cluster's own components. */
function looksElsewhere(index: CheckIndex, monitor: Resource): boolean {
  const selector = labelSelector(monitor.get('spec', 'selector'));
  const select = monitor.kind === 'PodMonitor' ? selectPods : selectServices;
  // A match in another namespace shows that the namespace is the mistake.
  return (
    monitoredNamespaces(monitor).every((namespace) => namespace !== monitor.namespace && isForeign(index, namespace)) &&
    select(index, undefined, selector).length === 0
  );
}

/** The finding for a monitor that selects nothing. */
export function unmatchedMonitor(index: CheckIndex, monitor: Resource, wanted: 'Service' | 'pod'): Problem {
  const at = monitor.get('spec', 'selector');
  const lead = `${monitor} selects ${formatSelector(labelSelector(at))}, which no ${wanted} among the objects matches.`;
  if (!looksElsewhere(index, monitor)) return { severity: 'warning', at, message: lead };
  const message = `${lead} It looks only in ${monitoredNamespaces(monitor).join(', ')}, where they install nothing.`;
  return { severity: 'info', at, message, remedy: IF_NOT_SO };
}

/** Prometheus finds only the ports that a pod declares, by name or by number. */
export function declaresPort({ declaredPorts }: Workload, wanted: Field): boolean {
  return declaredPorts.some((port) => port.get(wanted.text ? 'name' : 'containerPort').value === wanted.value);
}
