import { nameSome } from '../../checks/report/text';
import type { Resource } from '../../manifest/resource';
import { formatSelector, Selector } from '../../manifest/selector';
import type { Container } from '../../manifest/workload';
import type { Fault } from '../fault';

/** The scheduler registers only the nodes that match this. A repeated flag adds to it. */
export function schedulerSelectorOf(extender: Container): Selector {
  const pairs = extender.flags
    .filter(({ name }) => name === 'node-label-selector')
    .flatMap(({ value }) => value?.split(',') ?? [])
    .filter((pair) => pair.includes('='))
    .map((pair) => pair.split('=') as [string, string]);
  return [...new Map(pairs)].map(([key, value]) => ({ key, operator: 'In', values: [value] }));
}

/** For GPU nodes of which none matches the selector. */
export function unselectedNodesFault(selector: Selector, nodes: readonly Resource[]): Fault {
  const names = nodes.length > 0 ? ` (${nameSome(nodes.map(({ name }) => name))})` : '';
  return {
    message: `The scheduler uses only nodes with ${formatSelector(selector)}, and no GPU node${names} has that. GPU pods stay Pending with "node unregistered".`,
    remedy: 'Label the GPU nodes so, or change scheduler.nodeLabelSelector.',
  };
}
