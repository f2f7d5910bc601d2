import { workloadsOf } from '../../../manifest/workload';
import { runsHami } from '../../hami/components';
import { listenerFaults, portFaults } from '../../hami/faults';
import { Call, metricsCallsOf, webhookCallsOf } from '../../links/calls';
import { webhookName } from '../../links/faults';
import { probesOf } from '../../links/probes';
import { portsSelecting } from '../../links/services';
import { extendRule, Problem, Rule } from '../../rule';
import { probeTarget } from '../generic/probe-target';
import { serviceMonitorTarget } from '../generic/service-monitor-target';
import { serviceTargetPort } from '../generic/service-target-port';
import { webhookTarget } from '../generic/webhook-target';

/** The generic rules that can say more about HAMi, because its flags show which ports, schemes and paths it serves. */
export const EXTENDED_RULES: readonly Rule[] = [
  extendRule(serviceTargetPort, {
    why: `${serviceTargetPort.why} For HAMi the open ports come from the programs' flags.`,
    severities: {
      error: 'when HAMi does not listen there, or no port of the Service leads anywhere',
      warning: 'when another pod does not declare the port',
    },
    fix: 'Set `targetPort` to the port in the listen flag, or to the name of the container port with that number.',
    *check(index) {
      for (const workload of workloadsOf(index).filter(runsHami)) {
        for (const { service, field, target } of portsSelecting(index, workload)) {
          const backend = { workload, port: workload.portNumber(target.numberOrText) };
          yield* portFaults(backend, target, `Port ${field.get('port').number} of ${service}`, 'outside');
        }
      }
    },
  }),
  extendRule(webhookTarget, {
    fix: "Aim the webhook at /webhook, on the Service port that leads to the extender's --http_bind.",
    *check(index) {
      for (const call of webhookCallsOf(index)) yield* requestFaults(call, webhookName(call));
    },
  }),
  extendRule(probeTarget, {
    summary: 'A probe has the wrong port, scheme or path',
    severities: {
      error: 'when the container has no port of that name, or HAMi does not answer there',
      warning: 'when an unknown container in the pod might answer',
    },
    fix: 'Probe the port in the listen flag, with its scheme. The extender serves /healthz and /readyz on --http_bind.',
    *check(index) {
      for (const { container, subject, action, port } of workloadsOf(index).filter(runsHami).flatMap(probesOf)) {
        if (action.get('host').exists) continue;
        const backend = { workload: container.workload, port };
        yield* portFaults(backend, action.get('port'), subject, 'outside');
        const request = {
          scheme: action.get('scheme').text?.toLowerCase() ?? 'http',
          path: action.get('path').text ?? '/',
        };
        if (action.path.at(-1) === 'httpGet') yield* listenerFaults(backend, request, action, subject);
      }
    },
  }),
  extendRule(serviceMonitorTarget, {
    *check(index) {
      for (const call of metricsCallsOf(index)) yield* requestFaults(call, String(call.at.owner));
    },
  }),
];

function* requestFaults({ address, at, backends }: Call, subject: string): Iterable<Problem> {
  if (address) for (const backend of backends) yield* listenerFaults(backend, address, at, subject);
}
