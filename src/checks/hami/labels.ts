import type { Labels } from '../../manifest/selector';
import type { Workload } from '../../manifest/workload';
import { memoize } from '../../util/maps';
import { containerIn } from './components';

/** The leading extender sets this on each pod of its namespace that has `COMPONENT_LABEL`. */
export const ROLE_LABEL = 'hami.io/scheduler-role';
export const COMPONENT_LABEL = { key: 'app.kubernetes.io/component', value: 'hami-scheduler' } as const;

/** The sets of labels that a workload's running pods have. The first is that of the pod that does the work. */
export const runningLabels = memoize((workload: Workload): [Labels, ...Labels[]] => {
  const { labels } = workload;
  if (labels.get(COMPONENT_LABEL.key) !== COMPONENT_LABEL.value || !containerIn(workload, 'extender')) return [labels];
  return [new Map(labels).set(ROLE_LABEL, 'leader'), new Map(labels).set(ROLE_LABEL, 'follower')];
});
