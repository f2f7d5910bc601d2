import { callsOf, extenderBehind } from '../../hami/calls';
import { servedCertificate } from '../../hami/certificate';
import { installOf } from '../../hami/installs';
import type { Call } from '../../links/calls';
import { coversHost, hostsOf } from '../../links/certificates';
import { webhookName } from '../../links/faults';
import { extendRule, Rule } from '../../rule';
import { certificateNames } from '../generic/certificate-names';

export const hamiCertificateNames: Rule = extendRule(certificateNames, {
  summary: "A webhook's or the extender's certificate lacks a name that a caller dials",
  why: 'The API server dials SERVICE.NAMESPACE.svc or the host in the URL, and the plugin the host in its refit endpoint. Both verify it, as does a kube-scheduler that is given a CA.',
  severities: {
    error: 'when the call reaches the extender',
    warning: "for another webhook than HAMi's, and when a proxy with its own certificate may answer",
  },
  *check(index) {
    for (const call of callsOf(index)) {
      const [host, reached] = [verifiedHost(call), extenderBehind(call)];
      const member = typeof call.caller === 'string' ? call : call.caller.workload;
      const isOutside = !call.serviceRef && call.backends.length === 0 && call.purpose !== 'extender';
      const extender = reached ?? (isOutside ? installOf(index, member)?.extender : undefined);
      const served = extender && servedCertificate(index, extender);
      const hosts = served && hostsOf(index, served);
      if (!hosts || host === undefined || coversHost(hosts.names, host)) continue;
      const caller =
        call.purpose === 'webhook'
          ? webhookName(call)
          : call.purpose === 'refit'
            ? 'The refit endpoint'
            : 'kube-scheduler';
      yield {
        severity: reached ? 'error' : 'warning',
        at: hosts.at,
        related: call.at,
        message: `${caller} dials ${host}, but the certificate is for ${hosts.names.join(', ') || 'no name'}.`,
      };
    }
  },
});

/** The name that a caller wants in the certificate. kube-scheduler wants one only once it has a CA. */
function verifiedHost({ purpose, address, entry }: Call): string | undefined {
  if (address?.scheme !== 'https' || purpose === 'metrics') return undefined;
  if (purpose !== 'extender') return address.host;
  const tls = entry.get('tlsConfig');
  const verifies = !tls.get('insecure').isTrue && (tls.get('caFile').text ?? tls.get('caData').text) !== undefined;
  return verifies ? (tls.get('serverName').text ?? address.host) : undefined;
}
