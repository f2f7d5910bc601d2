import type { Container } from '../../../manifest/workload';
import type { CheckIndex } from '../../check-index';
import { configOf } from '../../hami/configs';
import { callsHami, listenerFaults, portFaults, strayCall } from '../../hami/faults';
import { extenderCallsOf, installsOf } from '../../hami/installs';
import type { Call } from '../../links/calls';
import { serviceFaults } from '../../links/faults';
import type { Problem, Rule } from '../../rule';

export const extenderUrl: Rule = {
  id: 'extender-url',
  topic: 'Ports',
  summary: "kube-scheduler's config does not lead to the extender's /filter and /bind",
  why: 'Both containers run and look healthy, and no GPU pod is scheduled. From HAMi 2.11 these paths are on --extender-bind only.',
  severities: { error: 'as a rule', warning: 'when an unknown container in the pod, or an unknown host, might answer' },
  fix: 'Set `urlPrefix` to the scheme and port of --extender-bind, or of --http_bind before HAMi 2.11.',
  *check(index) {
    for (const install of installsOf(index)) {
      for (const scheduler of install.schedulers) {
        const config = configOf(index, scheduler);
        const calls = extenderCallsOf(index, install, scheduler);
        if (config && calls.length === 0) {
          const message = `The config of ${scheduler} lists no extender that is HAMi's.`;
          yield { severity: 'error', at: config.get('extenders'), related: install.extender.commandField, message };
        }
        for (const call of calls) yield* callFaults(index, call, install.extender);
      }
    }
  },
};

function* callFaults(index: CheckIndex, call: Call, extender: Container): Iterable<Problem> {
  const { address, at, entry, backends } = call;
  const subject = `kube-scheduler's urlPrefix ${at.text ?? '(empty)'}`;
  if (!address) {
    yield { severity: 'error', at, message: `${subject} is not an http or https URL.` };
    return;
  }
  yield* serviceFaults(index, call, subject, callsHami(index, call));
  yield* strayCall(call, extender, subject);
  const verbs = ['filter', 'bind'].map((verb) => ({ verb, field: entry.get(`${verb}Verb`) }));
  for (const backend of backends) {
    if (!call.service) yield* portFaults(backend, at, subject, 'inside');
    yield* listenerFaults(backend, { ...address, path: `${address.path}/filter` }, at, subject);
  }
  for (const { verb, field } of verbs.filter((each) => each.field.text !== each.verb)) {
    const message = `The extender serves /${verb}, but ${verb}Verb is ${field.text ?? 'not set'}.`;
    yield { severity: 'error', at: field, message, remedy: `Set ${verb}Verb: ${verb}.` };
  }
  const tls = entry.get('tlsConfig');
  // enableHTTPS without a CA also turns verification off.
  const canTrust =
    entry.get('enableHTTPS').isTrue || ['insecure', 'caFile', 'caData'].some((key) => tls.get(key).value);
  if (address.scheme === 'https' && !canTrust) {
    const message = `${subject} is https, but with neither enableHTTPS nor a CA it trusts only public certificates.`;
    yield { severity: 'error', at: entry.get('enableHTTPS'), message, remedy: 'Set enableHTTPS: true.' };
  }
}
