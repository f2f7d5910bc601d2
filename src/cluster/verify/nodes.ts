import { nameSome } from '../../checks/report/text';
import { hasCondition } from '../../diff/status';
import { memoize } from '../../manifest/object-index';
import type { Resource } from '../../manifest/resource';
import { formatSelector } from '../../manifest/selector';
import type { Workload } from '../../manifest/workload';
import { ForbiddenError, orForbidden } from '../errors';
import { selectsNode, untoleratedTaint } from '../nodes/placement';
import { cardsOf } from '../nodes/registration';
import { podsOf, probePlugins } from './probe';
import { Check, count, failed, notTried, passed, PluginNode } from './report';
import { listLive, Snapshot } from './snapshot';

export const nodesOf = memoize((snapshot: Snapshot): Promise<Resource[]> => listLive(snapshot, 'Node'));

export function checkNodes(snapshot: Snapshot): Promise<Check>[] {
  return [
    ...probePlugins(snapshot, 'plugin-nodes', async ({ workload }) => {
      const nodes = await pluginNodes(snapshot, workload);
      const selector = workload.nodeSelectors.map(formatSelector).join(' or ');
      const tainted = nodes
        .filter((node) => node.untoleratedTaint)
        .map((node) => `${node.name} (${node.untoleratedTaint})`);
      if (nodes.length === 0)
        return failed(`No node matches ${selector}. Label the GPU nodes, or change the selector.`);
      if (tainted.length > 0) {
        return failed(
          `A taint keeps the plugin off ${nameSome(tainted)}, which ${selector} selects. Add a toleration.`,
        );
      }
      return passed(`${selector} selects ${count(nodes.length, 'node')}: ${nameSome(nodes.map(({ name }) => name))}.`);
    }),
    ...probePlugins(snapshot, 'registered-gpus', async ({ workload }) => {
      const nodes = (await pluginNodes(snapshot, workload)).filter((node) => !node.untoleratedTaint);
      const empty = nodes.filter(({ gpus }) => gpus === 0).map(({ name }) => name);
      if (nodes.length === 0) return notTried('The plugin runs on no node.');
      if (empty.length > 0) return failed(`No GPUs are registered on ${nameSome(empty)}. Read the plugin's log there.`);
      // The annotation outlives the pod that wrote it.
      const ready = (await podsOf(snapshot, workload)).filter((pod) => hasCondition(pod, 'Ready'));
      const served = new Set(ready.map((pod) => pod.get('spec', 'nodeName').text));
      const stale = nodes.map(({ name }) => name).filter((name) => !served.has(name));
      if (stale.length > 0) {
        return failed(
          `GPUs are registered on ${nameSome(stale)}, but no plugin is ready there. Read its pod's events and log.`,
        );
      }
      return passed(`${nameSome(nodes.map(({ name, gpus }) => `${name} has ${count(gpus, 'GPU')}`))}.`);
    }),
  ];
}

/** For the report. Empty if the caller may not list nodes. */
export async function allPluginNodes(snapshot: Snapshot): Promise<PluginNode[]> {
  const lists = await orForbidden(
    Promise.all(snapshot.install.plugins.map(({ workload }) => pluginNodes(snapshot, workload))),
  );
  return lists instanceof ForbiddenError ? [] : lists.flat();
}

export async function pluginNodes(snapshot: Snapshot, plugin: Workload): Promise<PluginNode[]> {
  return (await nodesOf(snapshot))
    .filter((node) => selectsNode(plugin, node))
    .map((node) => ({ name: node.name, gpus: cardsOf(node).length, untoleratedTaint: untoleratedTaint(plugin, node) }));
}
