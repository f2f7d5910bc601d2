import type { Field } from '../../manifest/field';
import type { Container } from '../../manifest/workload';
import type { CheckIndex } from '../check-index';
import type { Address, Call } from '../links/calls';
import type { Backend } from '../links/services';
import type { Problem } from '../rule';
import { runsHami } from './components';
import { installOf, isPartOfHami } from './installs';
import { closedPort, describeListeners, listenerFor, listenerOn, listenersOf, serves } from './listeners';

/** Whether a call goes to HAMi, or is meant to. */
export function callsHami(index: CheckIndex, call: Call): boolean {
  const isOwn = typeof call.caller !== 'string' && isPartOfHami(index, call.caller.workload);
  return isOwn || installOf(index, call) !== undefined || call.backends.some(({ workload }) => runsHami(workload));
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
