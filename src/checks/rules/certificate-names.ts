import { callsOf, extenderBehind } from '../links/calls';
import { coversHost, hostsOf, servedCertificate } from '../links/certificates';
import { webhookName } from '../links/faults';
import type { Rule } from '../rule';

export const certificateNames: Rule = {
  id: 'certificate-names',
  topic: 'TLS',
  summary: "The extender's certificate lacks a name that a caller dials",
  why: 'The API server dials SERVICE.NAMESPACE.svc or the host in the URL, and the plugin the host in its refit endpoint. Both verify it.',
  severities: { error: 'always' },
  fix: "Add the name to certgen's --host or to the Certificate. certgen never reissues, so delete its Secret too.",
  *check(index) {
    for (const call of callsOf(index).filter(({ purpose }) => purpose === 'webhook' || purpose === 'refit')) {
      const extender = extenderBehind(call);
      const served = extender && servedCertificate(index, extender);
      const hosts = served && hostsOf(index, served);
      if (!hosts || call.address?.scheme !== 'https' || coversHost(hosts.names, call.address.host)) continue;
      const caller = call.purpose === 'webhook' ? webhookName(call) : 'The refit endpoint';
      yield {
        severity: 'error',
        at: hosts.at,
        related: call.at,
        message: `${caller} dials ${call.address.host}, but the certificate is for ${hosts.names.join(', ') || 'no name'}.`,
      };
    }
  },
};
