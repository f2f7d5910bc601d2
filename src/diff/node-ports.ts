import { opensNodePorts } from '../checks/links/services';
import type { ObjectIndex } from '../manifest/object-index';
import { formatRef } from '../manifest/resource';
import type { NodePortChange } from './report';

type NodePort = Omit<NodePortChange, 'change'>;

function nodePortsOf(index: ObjectIndex): NodePort[] {
  return index
    .all('Service')
    .filter(opensNodePorts)
    .flatMap((service) =>
      service.get('spec', 'ports').items.map((port) => ({
        object: service.ref,
        nodePort: port.get('nodePort').number,
        port: String(port.get('name').text ?? port.get('port').number),
      })),
    );
}

export function nodePortChanges(before: ObjectIndex, after: ObjectIndex): NodePortChange[] {
  const [older, newer] = [nodePortsOf(before), nodePortsOf(after)];
  // A port that states no number keeps the one it has.
  const stays = (old: NodePort, next: NodePort): boolean =>
    formatRef(old.object) === formatRef(next.object) &&
    (next.nodePort === undefined ? old.port === next.port : old.nodePort === next.nodePort);
  return [
    ...older
      .filter((old) => !newer.some((next) => stays(old, next)))
      .map((port) => ({ ...port, change: 'closes' as const })),
    ...newer
      .filter((next) => !older.some((old) => stays(old, next)))
      .map((port) => ({ ...port, change: 'opens' as const })),
  ];
}
