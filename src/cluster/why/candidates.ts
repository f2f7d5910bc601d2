import type { ApplicationPod } from '../../checks/hami/workloads/pods';
import { nameSome } from '../../checks/report/text';
import { amountOf } from '../../manifest/quantity';
import type { Resource } from '../../manifest/resource';
import { formatSelector, matches } from '../../manifest/selector';
import { unique } from '../../util/data';
import { selectsNode, untoleratedTaint } from '../nodes/placement';
import { cardsOf } from '../nodes/registration';
import { schedulerSelectorOf, unselectedNodesFault } from '../nodes/scheduler-selector';
import type { Cause } from './report';

/** The NVIDIA nodes that a pod may go to, or why there are none. */
export function candidateNodes(
  { workload, platform }: ApplicationPod,
  countResource: string,
  all: readonly Resource[],
): readonly Resource[] | Cause {
  const selector = platform.install ? schedulerSelectorOf(platform.install.extender) : [];
  const names = (nodes: readonly Resource[]): string =>
    nameSome(
      nodes.map(({ name }) => name),
      5,
    );
  const steps: [keeps: (node: Resource) => boolean, explain: (nodes: readonly Resource[]) => Cause][] = [
    [
      (node) => cardsOf(node).length > 0,
      () => ({
        id: 'no-gpu-nodes',
        message: 'No node has registered a GPU with HAMi.',
        remedy:
          "Label the GPU nodes so that the device plugin runs there, by default with gpu=on. `cdk8s-hami verify` shows the plugin's state.",
      }),
    ],
    [
      (node) => matches(selector, node.labels),
      (nodes) => ({ id: 'scheduler-nodes', ...unselectedNodesFault(selector, nodes) }),
    ],
    [
      (node) => selectsNode(workload, node),
      (nodes) => ({
        id: 'node-selector',
        message: `The pod's nodeSelector and affinity (${workload.nodeSelectors.map(formatSelector).join(' or ')}) match none of the GPU nodes: ${names(nodes)}.`,
        remedy: 'Change them, or label a GPU node so.',
      }),
    ],
    [
      (node) => !untoleratedTaint(workload, node),
      (nodes) => ({
        id: 'node-taint',
        message: `The pod does not tolerate ${nameSome(unique(nodes.flatMap((node) => untoleratedTaint(workload, node) ?? [])))}, which taints ${names(nodes)}.`,
        remedy:
          'Add a toleration. A taint under node.kubernetes.io means that the node is cordoned or unwell: fix the node instead.',
      }),
    ],
    [
      // The scheduler forgets a node's cards when its plugin stops, although the annotation stays.
      (node) => amountOf(node.get('status', 'allocatable', countResource).value) !== 0,
      (nodes) => ({
        id: 'node-capacity',
        message: `The kubelet offers 0 ${countResource} on ${names(nodes)}.`,
        remedy: "The device plugin is down, or finds its GPUs unhealthy. Read the plugin's log there.",
      }),
    ],
  ];
  let nodes = all;
  for (const [keeps, explain] of steps) {
    const left = nodes.filter(keeps);
    if (left.length === 0) return explain(nodes);
    nodes = left;
  }
  return nodes;
}
