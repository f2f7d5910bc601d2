import type { Field } from '../../../manifest/field';
import { Backend, portsOf } from '../../links/services';
import type { Rule } from '../../rule';

export const serviceTargetPort: Rule = {
  id: 'service-target-port',
  topic: 'Ports',
  summary: 'A Service aims at a port that its pods do not open',
  why: 'The Service gets endpoints and refuses every connection.',
  severities: {
    error: 'when no port of the Service leads anywhere',
    warning: 'when the pod does not declare the port',
  },
  fix: 'Set `targetPort` to the number or the name of a port that the pod opens.',
  *check(index) {
    for (const service of index.all('Service')) {
      const ports = portsOf(index, service);
      const leadsNowhere = ports.every(({ backends }) => backends.every(({ port }) => port === undefined));
      for (const { field, target: at, backends } of ports) {
        const subject = `Port ${field.get('port').number} of ${service}`;
        const own = backends.filter(({ workload }) => index.programs.runIn(workload));
        const [first] = own.length > 0 ? own : backends;
        if (!first || at.numberOrText === undefined) continue;
        const isUnnamed = backends.every(({ port }) => port === undefined);
        if (!isUnnamed && (own.length > 0 || backends.some(mayOpen))) continue;
        const declared = first.workload.declaredPorts.map(formatPort).join(', ') || 'no port';
        yield {
          severity: isUnnamed && (own.length > 0 || leadsNowhere) ? 'error' : 'warning',
          at,
          related: first.workload.declaredPorts[0],
          message: `${subject} aims at port ${at.numberOrText}, but ${first.workload} declares ${declared}.`,
        };
      }
    }
  },
};

/** Declaring ports is optional, so a pod that declares none may open any. */
function mayOpen({ workload: { declaredPorts }, port }: Backend): boolean {
  return declaredPorts.length === 0 || declaredPorts.some((declared) => declared.get('containerPort').number === port);
}

function formatPort(declared: Field): string {
  const name = declared.get('name').text;
  return `${declared.get('containerPort').number}${name ? ` (${name})` : ''}`;
}
