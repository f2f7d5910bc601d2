import type { Field } from '../../../manifest/field';
import { formatRef, Resource } from '../../../manifest/resource';
import { OR_DECLARE } from '../../links/faults';
import type { Problem, Rule } from '../../rule';

export const ingressTarget: Rule = {
  id: 'ingress-target',
  topic: 'Ports',
  summary: 'An Ingress names a Service or a port that is not there',
  why: 'The Ingress is accepted and gets an address. Requests for that path are answered with an error by the controller.',
  severities: { warning: 'always' },
  fix: `Name a Service in the Ingress's namespace, and one of its ports. ${OR_DECLARE}`,
  *check(index) {
    for (const ingress of index.all('Ingress')) {
      const paths = ingress.get('spec', 'rules').items.flatMap((rule) => rule.get('http', 'paths').items);
      for (const backend of [ingress.get('spec', 'defaultBackend'), ...paths.map((path) => path.get('backend'))]) {
        const [name, port] = [backend.get('service', 'name'), backend.get('service', 'port')];
        // With this port name, AWS's controller takes the backend from an annotation.
        if (name.text === undefined || port.get('name').text === 'use-annotation') continue;
        const service = index.find('Service', name.text, ingress.namespace);
        if (!index.has('Service', name.text, ingress.namespace)) {
          const missing = formatRef({ kind: 'Service', name: name.text, namespace: ingress.namespace });
          yield {
            severity: 'warning',
            at: name,
            message: `${ingress} routes to ${missing}, which is not among the objects.`,
          };
        } else if (service && service.get('spec', 'type').text !== 'ExternalName') {
          yield* backendPortFaults(port, service);
        }
      }
    }
  },
};

function* backendPortFaults(port: Field, service: Resource): Iterable<Problem> {
  const [at, key] = port.get('name').text ? [port.get('name'), 'name'] : [port.get('number'), 'port'];
  const related = service.get('spec', 'ports');
  const offered = related.items.flatMap((each) => each.get(key).numberOrText ?? []);
  if (at.numberOrText === undefined || offered.includes(at.numberOrText)) return;
  const message = `${at.owner} routes to port ${at.numberOrText} of ${service}, which offers ${offered.join(', ') || `no port with a ${key === 'name' ? 'name' : 'number'}`}.`;
  yield { severity: 'warning', at, related, message, remedy: 'Name a port that the Service offers.' };
}
