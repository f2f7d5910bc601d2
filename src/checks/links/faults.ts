import type { Container } from '../../manifest/container';
import type { Field } from '../../manifest/field';
import type { ObjectIndex } from '../../manifest/object-index';
import { formatRef } from '../../manifest/resource';
import type { Severity } from '../finding';
import { runsHami } from '../hami/components';
import { installOf, isPartOfHami } from '../hami/installs';
import { closedPort, describeListeners, listenerFor, listenerOn, listenersOf, serves } from '../hami/listeners';
import type { Problem } from '../rule';
import type { Address, Call } from './calls';
import { Backend, portsOf, protocolOf } from './services';

/** A link that is broken in HAMi cannot work. In other manifests the far end is often made elsewhere. */
export function brokenLink(isHami: boolean): Severity {
  return isHami ? 'error' : 'warning';
}

export const OR_DECLARE = 'If it is made elsewhere, declare it as external.';

/** Whether a call goes to HAMi, or is meant to. */
export function callsHami(index: ObjectIndex, call: Call): boolean {
  const isOwn = typeof call.caller !== 'string' && isPartOfHami(index, call.caller.workload);
  return isOwn || installOf(index, call) !== undefined || call.backends.some(({ workload }) => runsHami(workload));
}

/** A call to a Service that is not there, or to a port that the Service lacks. */
export function* serviceFaults(index: ObjectIndex, call: Call, subject: string): Iterable<Problem> {
  const { serviceRef, service, servicePort, address, at } = call;
  const severity = brokenLink(callsHami(index, call));
  if (serviceRef && !index.has('Service', serviceRef.name, serviceRef.namespace)) {
    const message = `${subject} calls ${formatRef(serviceRef)}, which is not among the objects.`;
    yield { severity, at, message, remedy: `Name the Service in front of the pods that answer. ${OR_DECLARE}` };
  } else if (service && !servicePort && service.get('spec', 'type').text !== 'ExternalName') {
    const ports = portsOf(index, service).flatMap((each) => {
      const [number, protocol] = [each.field.get('port').number, protocolOf(each)];
      return number === undefined ? [] : protocol === 'TCP' ? number : `${number}/${protocol}`;
    });
    const message = `${subject} calls port ${address?.port} of ${service}, which offers ${ports.join(', ') || 'none'}.`;
    yield {
      severity,
      at,
      related: service.get('spec', 'ports'),
      message,
      remedy: 'Call a port that the Service offers.',
    };
  }
}

/** A call from a pod to an address that leads to nothing among the objects. Something else may forward it. */
export function* strayCall(call: Call, extender: Container, subject: string): Iterable<Problem> {
  if (call.serviceRef || call.service || call.backends.length > 0) return;
  const message = `${subject} names no Service, node port or host port that leads to ${extender.workload}.`;
  yield { severity: 'warning', at: call.at, related: extender.commandField, message };
}

/** A request that reaches a listener of HAMi's which speaks another scheme, or lacks the path. */
export function* listenerFaults(
  { workload, port }: Backend,
  { scheme, path }: Pick<Address, 'scheme' | 'path'>,
  at: Field,
  subject: string,
): Iterable<Problem> {
  const listener = listenerOn(workload, port);
  if (!listener) return;
  const end = `port ${port} of ${workload} (${listener.source})`;
  const fault = { severity: 'error', at, related: listener.at } as const;
  if (!serves(listener, path)) {
    const right = listenerFor(workload, path);
    const remedy = right ? `Aim it at port ${right.port} (${right.source}).` : 'Use a path that the port serves.';
    const message = `${subject} asks for ${path || '/'}, but ${end} serves only ${listener.paths.join(', ')}.`;
    yield { ...fault, message, remedy };
  } else if (listener.scheme !== scheme) {
    const remedy = `Use one scheme at both ends. The extender's API is https once it has --cert_file and --key_file.`;
    yield { ...fault, message: `${subject} speaks ${scheme}, but ${end} speaks ${listener.scheme}.`, remedy };
  }
}

/** Traffic aimed at a port of a HAMi pod that is closed, or that only the pod itself can reach. */
export function* portFaults(
  { workload, port }: Backend,
  at: Field,
  subject: string,
  from: 'inside' | 'outside',
): Iterable<Problem> {
  if (port === undefined) return;
  const [listener, closed] = [listenerOn(workload, port), closedPort(workload, port)];
  if (closed) {
    const message = `${subject} aims at port ${port}, but ${workload} listens on ${describeListeners(workload)}.`;
    const related = (listenerFor(workload, '/webhook') ?? listenersOf(workload).all[0])?.at;
    yield { severity: closed === 'closed' ? 'error' : 'warning', at, related, message };
  } else if (listener?.isLoopback && from === 'outside') {
    const message = `${subject} aims at port ${port}, which ${workload} opens on loopback only (${listener.source}).`;
    const remedy = 'Aim at a port that is open on every address, or listen on 0.0.0.0.';
    yield { severity: 'error', at, related: listener.at, message, remedy };
  }
}

export function webhookName({ entry }: Call): string {
  return `Webhook ${entry.get('name').text ?? '(no name)'}`;
}
