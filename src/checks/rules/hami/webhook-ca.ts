import { extenderBehind } from '../../hami/calls';
import { servedCertificate } from '../../hami/certificate';
import { installsOf } from '../../hami/installs';
import { injectionFault } from '../../links/ca-injection';
import { webhookName } from '../../links/faults';
import { supplyOf } from '../../links/supplies';
import { extendRule, Rule } from '../../rule';
import { webhookCa } from '../generic/webhook-ca';

export const hamiWebhookCa: Rule = extendRule(webhookCa, {
  severities: {
    error: "for HAMi's webhook, as a rule",
    warning: 'for any other, when the Secret is made elsewhere, or when the URL may have a public certificate',
  },
  *check(index) {
    for (const { extender, webhooks } of installsOf(index)) {
      const served = servedCertificate(index, extender);
      const isMadeElsewhere = served && supplyOf(index, served.secret)?.maker === 'elsewhere';
      for (const call of webhooks) {
        const isReached = extenderBehind(call) !== undefined;
        const fault = injectionFault(index, call, { name: 'the extender', served, isReached });
        if (!fault) continue;
        const mayBePublic = call.entry.get('clientConfig', 'url').exists && !isReached;
        const severity = fault.isUnset && (isMadeElsewhere || mayBePublic) ? 'warning' : 'error';
        yield { severity, at: fault.at, related: fault.related, message: `${webhookName(call)} ${fault.message}` };
      }
    }
  },
});
