import type { Image } from '../../../manifest/container';
import { certgensOf, patchedKinds } from '../../links/certgen';
import type { Rule } from '../../rule';

export const certgenDropsConditions: Rule = {
  id: 'certgen-drops-conditions',
  topic: 'TLS',
  summary: "An old certgen would erase a webhook's `matchConditions`",
  why: '`patch` reads the configuration into its own types and writes it back whole, so fields newer than its build are lost. An entry that fails closed for GPU pods then does so for every pod.',
  severities: { error: 'always' },
  fix: "Use ingress-nginx's kube-webhook-certgen v1.4.0 or later.",
  *check(index) {
    for (const certgen of certgensOf(index, 'patch').filter(({ image }) => isOld(image))) {
      const configurations = patchedKinds(certgen).flatMap(
        (kind) => index.find(kind, certgen.flag('webhook-name')?.value) ?? [],
      );
      const related = configurations
        .flatMap((configuration) => configuration.get('webhooks').items.map((entry) => entry.get('matchConditions')))
        .find(({ items }) => items.length > 0);
      if (!related) continue;
      const at = certgen.field.get('image');
      yield {
        severity: 'error',
        at,
        related,
        message: `${at.text} predates matchConditions, and would erase those of ${related.owner}.`,
      };
    }
  },
};

function isOld({ repository, tag }: Image): boolean {
  if (/(^|\/)(liangjw|jettech)\//.test(repository)) return true;
  return repository.endsWith('kube-webhook-certgen') && /^v?(1\.[0-3]\.|202[0-3])/.test(tag ?? '');
}
