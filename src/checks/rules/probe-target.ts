import { workloadsOf } from '../../manifest/workload';
import { listenerFaults, portFaults } from '../links/faults';
import type { Rule } from '../rule';

const PROBES = ['startupProbe', 'livenessProbe', 'readinessProbe'];

export const probeTarget: Rule = {
  id: 'probe-target',
  topic: 'Ports',
  summary: 'A probe has the wrong port, scheme or path',
  why: 'The pod never becomes ready, or is restarted for ever, although the program is healthy.',
  severities: {
    error: 'when the container has no port of that name, or HAMi does not answer there',
    warning: 'when an unknown container in the pod might answer',
  },
  fix: 'Probe the port in the listen flag, with its scheme. The extender serves /healthz and /readyz on --http_bind.',
  *check(index) {
    for (const container of workloadsOf(index).flatMap(({ containers }) => containers)) {
      for (const probe of PROBES.filter((name) => container.field.get(name).exists)) {
        const [http, tcp] = [container.field.get(probe, 'httpGet'), container.field.get(probe, 'tcpSocket')];
        const at = (http.exists ? http : tcp).get('port');
        const subject = `The ${probe} of container ${container.name}`;
        const ports = container.field.get('ports');
        const port =
          at.number ?? ports.items.find((each) => each.get('name').text === at.text)?.get('containerPort').number;
        if (at.text !== undefined && port === undefined) {
          const names = ports.items.flatMap((each) => each.get('name').text ?? []).join(', ') || 'none';
          const message = `${subject} uses the port named "${at.text}", but the container's port names are: ${names}.`;
          yield {
            severity: 'error',
            at,
            related: ports,
            message,
            remedy: 'Use a number, or the name of a port of this container.',
          };
        }
        if (!at.exists || (http.exists ? http : tcp).get('host').exists) continue;
        const backend = { workload: container.workload, port };
        yield* portFaults(backend, at, subject, 'outside');
        const request = {
          scheme: http.get('scheme').text?.toLowerCase() ?? 'http',
          path: http.get('path').text ?? '/',
        };
        if (http.exists) yield* listenerFaults(backend, request, http, subject);
      }
    }
  },
};
