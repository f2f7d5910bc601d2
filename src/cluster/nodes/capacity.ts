import type { Device } from '../../checks/hami/workloads/devices';
import { nameSome } from '../../checks/report/text';
import { kubectlOn, shellWord } from '../../diff/commands';
import { amountOf } from '../../manifest/quantity';
import type { Resource } from '../../manifest/resource';
import { unique } from '../../util/data';
import type { Fault } from '../fault';
import { cardsOf } from './registration';

/** The mock plugin lists a device for each unit of memory, and 123,011 of them fill the kubelet's 4 MiB message. */
const MAX_MOCK_DEVICES = 123_000;

/** A resource that a Node does not list is no obstacle, but the kubelet fails every pod that asks for one that it lists as 0. */
export function zeroCapacityFault(nodes: readonly Resource[], device: Device, hasMock: boolean): Fault | undefined {
  const { count, memory, cores, percentage } = device.names;
  const withZero = (name = ''): Resource[] =>
    nodes.filter((node) => amountOf(node.get('status', 'allocatable', name).value) === 0);
  const withoutCards = withZero(count);
  if (withoutCards.length > 0) {
    return {
      message: `The kubelet offers 0 ${count} on ${namesOf(withoutCards)}, so no pod that asks for it runs there.`,
      remedy: "The device plugin is down, or finds its devices unhealthy. Read the plugin's log there.",
    };
  }
  const names = [memory, cores, percentage].flatMap((name) => (name && withZero(name).length > 0 ? name : []));
  const affected = unique(names.flatMap((name) => withZero(name)));
  const [first] = affected;
  if (!first) return undefined;
  return {
    message: `The kubelet offers 0 ${names.join(', ')} on ${namesOf(affected)}, so a pod that asks for it fails there with OutOf${names[0]}.`,
    remedy: hasMock ? fixMockPlugin(withZero(memory), device) : removeFromStatus(first, names),
  };
}

function namesOf(nodes: readonly Resource[]): string {
  return nameSome(nodes.map(({ name }) => name));
}

function fixMockPlugin(nodes: readonly Resource[], { vendor, memoryUnit }: Device): string {
  const totals = nodes.map((node) => cardsOf(node).reduce((sum, { memory }) => sum + memory, 0));
  const needed = Math.ceil(Math.max(0, ...totals) / MAX_MOCK_DEVICES);
  if (vendor !== 'nvidia' || needed <= memoryUnit) return "The mock plugin offers it. Read that plugin's log there.";
  return (
    `The mock plugin's list of ${Math.max(...totals).toLocaleString('en-US')} MiB exceeds the kubelet's 4 MB message. ` +
    `Set devices.nvidia.memoryFactor to ${needed} or more, and divide the pods' memory requests by it. ` +
    'Or switch the mock plugin off, and verify again for the command that removes the 0.'
  );
}

function removeFromStatus(node: Resource, names: readonly string[]): string {
  const removed = Object.fromEntries(names.map((name) => [name, null]));
  const patch = shellWord(JSON.stringify({ status: { capacity: removed, allocatable: removed } }));
  return (
    'A plugin that is gone has left the 0 behind. Five minutes after it stopped, the kubelet no longer writes it back. ' +
    `Then run \`${kubectlOn('patch', node)} --subresource=status --type=merge -p ${patch}\` for each such node.`
  );
}
