import { opensNodePorts, portsOf, portsOnNodePort, protocolOf } from '../../links/services';
import type { Rule } from '../../rule';

export const nodePortClash: Rule = {
  id: 'node-port-clash',
  topic: 'Ports',
  summary: 'Two Service ports ask for one node port',
  why: 'The second is refused when it is applied, which leaves an install or an upgrade half done.',
  severities: { error: 'always' },
  fix: 'Give each a node port of its own, or leave `nodePort` out.',
  *check(index) {
    for (const port of index
      .all('Service')
      .filter(opensNodePorts)
      .flatMap((service) => portsOf(index, service))) {
      const at = port.field.get('nodePort');

      // One Service may use a node port once for each protocol.
      const first = portsOnNodePort(index, at.number).find(
        (other) => other.service !== port.service || protocolOf(other) === protocolOf(port),
      );
      if (!first || first === port) continue;
      const message = `${port.service} asks for node port ${at.number}, which ${first.service} already has.`;
      yield { severity: 'error', at, related: first.field.get('nodePort'), message };
    }
  },
};
