import type { Field } from '../../manifest/field';
import type { Resource } from '../../manifest/resource';
import { matches, meets } from '../../manifest/selector';
import type { Workload } from '../../manifest/workload';

/** Whether a pod's `nodeSelector` and required node affinity allow a node. */
export function selectsNode({ spec, nodeSelectors }: Workload, node: Resource): boolean {
  const required = spec.get('affinity', 'nodeAffinity', 'requiredDuringSchedulingIgnoredDuringExecution');
  // A term can match one field only: the node's name.
  const fitsName = (field: Field): boolean =>
    meets({ key: '', operator: field.get('operator').text ?? '', values: field.get('values').texts }, node.name);
  return nodeSelectors.some(
    (selector, at) =>
      matches(selector, node.labels) &&
      (required.get('nodeSelectorTerms').items[at]?.get('matchFields').items ?? []).every(fitsName),
  );
}

/** The key of a taint that keeps a workload's pods off a node. */
export function untoleratedTaint(workload: Workload, node: Resource): string | undefined {
  const taints = node.get('spec', 'taints').items;
  return taints.find((taint) => keepsOff(taint, workload))?.get('key').text;
}

function keepsOff(taint: Field, { spec, isDaemonSet }: Workload): boolean {
  const [key, effect] = [taint.get('key').text, taint.get('effect').text];
  // A DaemonSet's pods stay through the taints that tell of a node's passing state.
  if (effect === 'PreferNoSchedule' || (isDaemonSet && key?.startsWith('node.kubernetes.io/'))) return false;
  return !spec
    .get('tolerations')
    .items.some(
      (toleration) =>
        (toleration.get('key').text ?? key) === key &&
        (toleration.get('effect').text ?? effect) === effect &&
        (toleration.get('operator').text === 'Exists' || toleration.get('value').text === taint.get('value').text),
    );
}
