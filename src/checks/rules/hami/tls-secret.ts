import { formatRef, Resource } from '../../../manifest/resource';
import type { CheckIndex } from '../../check-index';
import { servedCertificate } from '../../hami/certificate';
import { containersOf } from '../../hami/components';
import { OR_DECLARE } from '../../links/faults';
import { fileAt, whyMissing } from '../../links/files';
import { issuerOf, Supply, supplyOf } from '../../links/supplies';
import type { Problem, Rule } from '../../rule';

export const tlsSecret: Rule = {
  id: 'tls-secret',
  topic: 'TLS',
  summary: "Nothing supplies the extender's certificate and key",
  why: 'The pod waits for its Secret for ever, or exits because a file is missing. A Secret, a certgen Job or a Certificate must supply both files.',
  severities: { error: 'as a rule', warning: "when only a Certificate's Issuer is missing" },
  fix: `Make the Secret's name and keys agree with what supplies it. ${OR_DECLARE}`,
  *check(index) {
    for (const extender of containersOf(index, 'extender')) {
      const [fault] = ['cert_file', 'key_file'].flatMap((name) => {
        const flag = extender.flag(name);
        const missing = flag?.value ? whyMissing(fileAt(index, extender, flag.value)) : undefined;
        return flag && missing
          ? [
              {
                at: flag.at,
                related: missing.related,
                message: `The extender reads --${name}=${flag.value}, but ${missing.reason}.`,
              },
            ]
          : [];
      });
      if (fault) yield { severity: 'error', ...fault };
      const secret = servedCertificate(index, extender)?.secret;
      yield* issuerFaults(index, secret && supplyOf(index, secret));
    }
  },
};

/** Follows a Certificate to its Issuer, and a CA Issuer to its own Secret, until the chain ends. */
function* issuerFaults(index: CheckIndex, first: Supply | undefined): Iterable<Problem> {
  const seen = new Set<Resource>();
  for (let supply = first; supply?.maker === 'cert-manager' && supply.at && !seen.has(supply.at.owner);) {
    const certificate = supply.at.owner;
    seen.add(certificate);
    const reference = certificate.get('spec', 'issuerRef');
    const isOwnKind =
      (reference.get('kind').text ?? 'Issuer') === 'Issuer' &&
      (reference.get('group').text ?? 'cert-manager.io') === 'cert-manager.io';
    // A ClusterIssuer belongs to the cluster, and is seldom shipped with what uses it.
    if (!isOwnKind) return;
    const name = reference.get('name');
    if (!index.has('Issuer', name.text, certificate.namespace)) {
      const message = `${certificate} is issued by Issuer "${name.text}", which is not among the objects.`;
      yield { severity: 'warning', at: name, message, remedy: `Add the Issuer, or correct the name. ${OR_DECLARE}` };
    }
    const at = issuerOf(index, certificate)?.get('spec', 'ca', 'secretName');
    if (!at?.text) return;
    const secret = { kind: 'Secret', name: at.text, namespace: certificate.namespace };
    supply = supplyOf(index, secret);
    if (!supply)
      yield { severity: 'error', at, message: `${at.owner} signs with ${formatRef(secret)}, which nothing supplies.` };
  }
}
