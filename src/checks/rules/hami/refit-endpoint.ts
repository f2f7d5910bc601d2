import { callsFor, extenderBehind, REFIT_ENDPOINT } from '../../hami/calls';
import { callsHami, listenerFaults, portFaults, strayCall } from '../../hami/faults';
import { installOf } from '../../hami/installs';
import { describeVersion, misfitSeverity, versionOf } from '../../hami/version';
import { serviceFaults } from '../../links/faults';
import { mayBeProxied } from '../../links/services';
import type { Rule } from '../../rule';

export const refitEndpoint: Rule = {
  id: 'refit-endpoint',
  topic: 'Ports',
  summary: "The plugin's refit endpoint does not lead to the extender's /refit",
  why: 'Pods with strict NUMA alignment fail to start, and best-effort ones lose their alignment with only a line in the log.',
  severities: {
    error: 'when the call cannot arrive',
    warning: 'when the version is a guess, or the scheduler or the host is not among the objects',
  },
  fix: `Set ${REFIT_ENDPOINT} to https://SERVICE.NAMESPACE.svc:PORT, the port that leads to --http_bind.`,
  *check(index) {
    for (const call of callsFor(index, 'refit')) {
      const { address, at, caller, backends } = call;
      if (typeof caller === 'string') continue;
      const subject = `The refit endpoint ${at.text}`;
      const { workload } = caller;
      const old = [caller, extenderBehind(call) ?? caller].map(versionOf).find(({ minor }) => minor < 11);
      if (old) {
        const message = `${subject} is set, but ${describeVersion(old)} has no refit.`;
        yield {
          severity: misfitSeverity(old),
          at,
          related: old.at,
          message,
          remedy: 'Run HAMi 2.11, or remove the variable.',
        };
      } else if (!address) {
        yield { severity: 'error', at, message: `${subject} is not a URL.` };
      } else {
        const extender = installOf(index, workload)?.extender;
        for (const fault of serviceFaults(index, call, subject, callsHami(index, call)))
          yield extender ? fault : { ...fault, severity: 'warning' };
        if (extender && !mayBeProxied(index, extender.workload, address.port))
          yield* strayCall(call, extender, subject);
        for (const backend of backends) {
          if (!call.service) yield* portFaults(backend, at, subject, 'inside');
          yield* listenerFaults(backend, address, at, subject);
        }
      }
      const dnsPolicy = workload.spec.get('dnsPolicy');
      if (
        call.serviceRef &&
        workload.hasHostNetwork &&
        !['ClusterFirstWithHostNet', 'None'].includes(dnsPolicy.text ?? '')
      ) {
        const message = `${subject} is a Service's name, but ${workload} is on the host's network and uses the node's DNS.`;
        yield {
          severity: 'error',
          at: dnsPolicy,
          related: at,
          message,
          remedy: 'Set dnsPolicy: ClusterFirstWithHostNet.',
        };
      }
    }
  },
};
