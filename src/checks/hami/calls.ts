import type { Container, Workload } from '../../manifest/workload';
import { isLoopback } from '../../util/addresses';
import { memoize } from '../../util/maps';
import type { CheckIndex } from '../check-index';
import {
  Address,
  Call,
  metricsCallsOf,
  NOWHERE,
  parseAddress,
  Route,
  throughDns,
  throughNode,
  webhookCallsOf,
} from '../links/calls';
import { containerIn, containersOf } from './components';
import { configOf } from './configs';

export const REFIT_ENDPOINT = 'HAMI_SCHEDULER_ENDPOINT';

/** Every call that the objects set up, each followed to the pods that take it. */
export const callsOf = memoize((index: CheckIndex): readonly Call[] => [
  ...webhookCallsOf(index),
  ...containersOf(index, 'kube-scheduler').flatMap((scheduler) => extenderCalls(index, scheduler)),
  ...containersOf(index, 'plugin').flatMap((plugin) => refitCalls(index, plugin)),
  ...metricsCallsOf(index),
]);

export function callsFor(index: CheckIndex, purpose: 'webhook' | 'extender' | 'refit' | 'metrics'): Call[] {
  return callsOf(index).filter((call) => call.purpose === purpose);
}

/** The HAMi extender in the pod that a call reaches. */
export function extenderBehind({ backends }: Route): Container | undefined {
  return backends.map(({ workload }) => containerIn(workload, 'extender')).find(Boolean);
}

function routeFromPod(index: CheckIndex, address: Address | undefined, caller: Workload): Route {
  if (!address) return NOWHERE;
  // Dialling the unspecified address reaches loopback.
  const isLocal = isLoopback(address.host) || ['0.0.0.0', '::'].includes(address.host);
  if (!isLocal) return throughDns(index, address, caller) ?? throughNode(index, address);
  const isOwnPod = !caller.hasHostNetwork || containerIn(caller, 'extender');
  return isOwnPod ? { backends: [{ workload: caller, port: address.port }] } : throughNode(index, address);
}

function extenderCalls(index: CheckIndex, caller: Container): Call[] {
  return (configOf(index, caller)?.get('extenders').items ?? []).map((entry) => {
    const at = entry.get('urlPrefix');
    const address = parseAddress(at.text);
    return { purpose: 'extender', caller, entry, at, address, ...routeFromPod(index, address, caller.workload) };
  });
}

function refitCalls(index: CheckIndex, caller: Container): Call[] {
  const endpoint = caller.env(REFIT_ENDPOINT);
  if (!endpoint?.value) return [];
  const base = parseAddress(endpoint.value);
  const address = base && { ...base, path: `${base.path}/refit` };
  const route = routeFromPod(index, address, caller.workload);
  return [{ purpose: 'refit', caller, entry: endpoint.at, at: endpoint.at, address, ...route }];
}
