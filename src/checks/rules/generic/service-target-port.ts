import type { Field } from '../../../manifest/field';
import type { Workload } from '../../../manifest/workload';
import { memoize } from '../../../util/maps';
import { portsOf, ServicePort } from '../../links/services';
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
    const firstOwned = memoize((workloads: readonly Workload[]) => workloads.find(index.programs.runIn));
    for (const service of index.all('Service')) {
      const ports = portsOf(index, service);
      for (const port of ports) {
        const { field, target: at, workloads } = port;
        const owned = firstOwned(workloads);
        const first = owned ?? workloads[0];
        if (!first || at.numberOrText === undefined) continue;
        const isUnnamed = leadsNowhere(port);
        if (!isUnnamed && (owned || workloads.some((workload) => mayOpen(workload, at)))) continue;
        const declared = first.declaredPorts.map(formatPort).join(', ') || 'no port';
        yield {
          severity: isUnnamed && (owned || ports.every(leadsNowhere)) ? 'error' : 'warning',
          at,
          related: first.declaredPorts[0],
          message: `Port ${field.get('port').number} of ${service} aims at port ${at.numberOrText}, but ${first} declares ${declared}.`,
        };
      }
    }
  },
};

function leadsNowhere({ workloads, target }: ServicePort): boolean {
  return workloads.every((workload) => workload.portNumber(target.numberOrText) === undefined);
}

/** Declaring ports is optional, so a pod that declares none may open any. */
function mayOpen(workload: Workload, target: Field): boolean {
  const [{ declaredPorts }, port] = [workload, workload.portNumber(target.numberOrText)];
  return declaredPorts.length === 0 || declaredPorts.some((declared) => declared.get('containerPort').number === port);
}

function formatPort(declared: Field): string {
  const name = declared.get('name').text;
  return `${declared.get('containerPort').number}${name ? ` (${name})` : ''}`;
}
