import { isLoopback } from '../../../util/addresses';
import { extenderBehind } from '../../hami/calls';
import { installsOf } from '../../hami/installs';
import { listenerFor } from '../../hami/listeners';
import { webhookName } from '../../links/faults';
import { isNodePort, mayBeProxied, portsLeadingTo } from '../../links/services';
import type { Rule } from '../../rule';

export const webhookUrl: Rule = {
  id: 'webhook-url',
  topic: 'Ports',
  summary: "HAMi's webhook has a URL that nothing serves",
  why: 'A URL is dialled from the API server, outside the pod network. It needs a node port, a host port or a load balancer.',
  severities: {
    error: 'when it is no https URL, or a loopback address with a node port that nothing opens',
    warning: 'when no object exposes the extender on that port, or the host is a name that only cluster DNS knows',
  },
  fix: 'Use `clientConfig.service`, or expose the extender on the port in the URL.',
  *check(index) {
    for (const { extender, webhooks } of installsOf(index)) {
      const listener = listenerFor(extender.workload, '/webhook');
      const ports = listener ? portsLeadingTo(index, extender.workload, listener.port) : [];

      for (const call of webhooks.filter(({ entry }) => entry.get('clientConfig', 'url').exists)) {
        const { address, at } = call;
        const lead = `${webhookName(call)} calls ${at.text}`;
        const related = ports[0]?.field;
        const offer = ports.map(
          ({ service, field }) =>
            `${service} has ${field.get('nodePort').number ? `node port ${field.get('nodePort').number}` : 'no fixed node port'}`,
        );
        const unserved = `${lead}, but no node port or host port ${address?.port} leads to ${extender.workload}. ${offer.join('; ') || 'It has no Service'}.`;
        if (address?.scheme !== 'https') {
          yield { severity: 'error', at, message: `${lead}, which is not an https URL.` };
        } else if (call.serviceRef) {
          yield {
            severity: 'warning',
            at,
            message: `${lead}, but most API servers cannot look up names in cluster DNS.`,
          };
        } else if (
          !extenderBehind(call) &&
          (isLoopback(address.host) || !mayBeProxied(index, extender.workload, address.port))
        ) {
          // On any other port, a proxy beside the API server may answer.
          const isSure = isLoopback(address.host) && isNodePort(address.port);
          yield { severity: isSure ? 'error' : 'warning', at, related, message: unserved };
        }
      }
    }
  },
};
