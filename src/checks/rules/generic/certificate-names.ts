import { serverBehind } from '../../links/ca-injection';
import { webhookCallsOf } from '../../links/calls';
import { coversHost, hostsOf } from '../../links/certificates';
import { webhookName } from '../../links/faults';
import type { Rule } from '../../rule';

export const certificateNames: Rule = {
  id: 'certificate-names',
  topic: 'TLS',
  summary: "A webhook's certificate lacks the name that the API server dials",
  why: 'The API server dials SERVICE.NAMESPACE.svc, and verifies that name.',
  severities: { warning: 'always' },
  fix: "Add the name to certgen's --host or to the Certificate. certgen never reissues, so delete its Secret too.",
  *check(index) {
    const reported = new Set<string>();
    for (const call of webhookCallsOf(index).filter(({ entry }) => !index.programs.ownsWebhook(index, entry))) {
      const [{ served }, host] = [serverBehind(index, call), call.address?.host];
      const hosts = served && hostsOf(index, served);
      if (!hosts || !host || coversHost(hosts.names, host) || reported.has(host)) continue;
      reported.add(host);
      const message = `${webhookName(call)} dials ${host}, but the certificate is for ${hosts.names.join(', ') || 'no name'}.`;
      yield { severity: 'warning', at: hosts.at, related: call.at, message };
    }
  },
};
