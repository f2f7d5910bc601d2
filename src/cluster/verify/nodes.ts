import { nameSome } from '../../checks/report/text';
import { hasCondition } from '../../diff/status';
import type { Resource } from '../../manifest/resource';
import { formatSelector } from '../../manifest/selector';
import { memoize } from '../../util/maps';
import { ForbiddenError, orForbidden } from '../errors';
import { selectsNode, untoleratedTaint } from '../nodes/placement';
import { ascendChipsOf } from '../nodes/registration';
import { ascendChipsKnownTo, DevicePlugin, pluginsOf, probePlugins } from './plugins';
import { podsOf } from './probe';
import { Check, count, failed, notTried, passed, PluginNode, Verdict } from './report';
import { listLive, needConfig, Snapshot } from './snapshot';

export const nodesOf = memoize((snapshot: Snapshot): Promise<Resource[]> => listLive(snapshot, 'Node'));

export function checkNodes(snapshot: Snapshot): Promise<Check>[] {
  return [
    ...probePlugins(snapshot, 'plugin-nodes', (plugin) => selectsNodes(snapshot, plugin)),
    ...probePlugins(snapshot, 'registered-gpus', (plugin) => hasRegistered(snapshot, plugin)),
  ];
}

async function selectsNodes(snapshot: Snapshot, plugin: DevicePlugin): Promise<Verdict> {
  const nodes = await pluginNodes(snapshot, plugin);
  const selector = plugin.workload.nodeSelectors.map(formatSelector).join(' or ');
  const tainted = nodes
    .filter((node) => node.untoleratedTaint)
    .map((node) => `${node.name} (${node.untoleratedTaint})`);
  if (nodes.length === 0) {
    return failed(`No node matches ${selector}. Label the ${plugin.deviceNoun} nodes, or change the selector.`);
  }
  if (tainted.length > 0) {
    return failed(
      `A taint keeps the ${plugin.title} off ${nameSome(tainted)}, which ${selector} selects. Add a toleration.`,
    );
  }
  return passed(`${selector} selects ${count(nodes.length, 'node')}: ${nameSome(nodes.map(({ name }) => name))}.`);
}

async function hasRegistered(snapshot: Snapshot, plugin: DevicePlugin): Promise<Verdict> {
  const { workload, title, deviceNoun, vendor } = plugin;
  const nodes = (await nodesOf(snapshot)).filter(
    (node) => selectsNode(workload, node) && !untoleratedTaint(workload, node),
  );
  const empty = nodes.filter((node) => plugin.countOn(node) === 0).map(({ name }) => name);
  if (nodes.length === 0) return notTried(`The ${title} runs on no node.`);
  if (empty.length > 0) {
    return failed(`No ${deviceNoun}s are registered on ${nameSome(empty)}. Read the ${title}'s log there.`);
  }
  // The annotation outlives the pod that wrote it.
  const ready = (await podsOf(snapshot, workload)).filter((pod) => hasCondition(pod, 'Ready'));
  const served = new Set(ready.map((pod) => pod.get('spec', 'nodeName').text));
  const stale = nodes.map(({ name }) => name).filter((name) => !served.has(name));
  if (stale.length > 0) {
    return failed(
      `${deviceNoun}s are registered on ${nameSome(stale)}, but no ${title} is ready there. Read its pod's events and log.`,
    );
  }
  const counts = nodes.map((node) => `${node.name} has ${count(plugin.countOn(node), deviceNoun)}`);
  return (vendor === 'vnpus' && unscheduledChips(snapshot, nodes)) || passed(`${nameSome(counts)}.`);
}

/** The scheduler reads only the annotations of the chips that its own config names. */
function unscheduledChips(snapshot: Snapshot, nodes: readonly Resource[]): Verdict | undefined {
  const { extender } = snapshot.install;
  if (!extender.booleanFlag('enable-ascend')) {
    return failed(
      'NPUs are registered, but the scheduler lacks --enable-ascend and ignores them. Set devices.ascend.enabled to true.',
    );
  }
  needConfig(snapshot, extender.workload);
  const known = ascendChipsKnownTo(snapshot);
  const strangers = nodes.flatMap((node) => {
    const chips = [...ascendChipsOf(node).keys()];
    return chips.some((chip) => known.includes(chip)) ? [] : `${node.name} (${chips.join(', ')})`;
  });
  if (strangers.length === 0) return undefined;
  return failed(
    `The scheduler's device config has no commonWord for the NPUs on ${nameSome(strangers)}, so it ignores them. Give the scheduler and the Ascend plugin the same vnpus section.`,
  );
}

/** For the report. Empty if the caller may not list nodes. */
export async function allPluginNodes(snapshot: Snapshot): Promise<PluginNode[]> {
  const lists = await orForbidden(Promise.all(pluginsOf(snapshot).map((plugin) => pluginNodes(snapshot, plugin))));
  return lists instanceof ForbiddenError ? [] : lists.flat();
}

export async function pluginNodes(snapshot: Snapshot, plugin: DevicePlugin): Promise<PluginNode[]> {
  return (await nodesOf(snapshot))
    .filter((node) => selectsNode(plugin.workload, node))
    .map((node) => ({
      name: node.name,
      gpus: plugin.countOn(node),
      plugin: plugin.vendor === 'vnpus' ? 'ascend' : undefined,
      untoleratedTaint: untoleratedTaint(plugin.workload, node),
    }));
}
