import { formatRef } from '../../../manifest/resource';
import { certgenKey, certgenSecret, certgensOf, patchedKinds } from '../../links/certgen';
import { brokenLink } from '../../links/faults';
import { supplyOf } from '../../links/supplies';
import type { Rule } from '../../rule';

export const certgenTarget: Rule = {
  id: 'certgen-target',
  topic: 'TLS',
  summary: 'A certgen Job works on a webhook configuration or Secret that does not fit',
  why: 'The Job fails, and the webhook stays without a CA. `patch` writes both kinds of configuration unless one is turned off.',
  severities: { error: "for HAMi's Jobs", warning: 'for any other' },
  fix: 'Correct --webhook-name and --secret-name, and pass --patch-validating=false when there is no validating configuration.',
  *check(index) {
    for (const certgen of certgensOf(index, 'create', 'patch')) {
      const severity = brokenLink(index.programs.ownsWorkload(index, certgen.workload));
      const [name, secret] = [certgen.flag('webhook-name'), certgenSecret(certgen)];
      for (const kind of name?.value ? patchedKinds(certgen) : []) {
        if (index.has(kind, name?.value)) continue;
        yield {
          severity,
          at: name?.at,
          message: `${certgen.workload} patches ${kind} ${name?.value}, which is not among the objects.`,
        };
      }
      if (!secret) continue;
      const [supply, key, at] = [supplyOf(index, secret), certgenKey(certgen, 'ca'), certgen.flag('secret-name')?.at];
      if (supply && supply.keys?.includes(key) !== false) continue;
      const lack = supply ? `has only the keys ${supply.keys?.join(', ')}` : 'nothing supplies';
      yield {
        severity,
        at,
        related: supply?.at,
        message: `${certgen.workload} reads the key "${key}" of ${formatRef(secret)}, which ${lack}.`,
      };
    }
  },
};
