import type { X509Certificate } from 'node:crypto';
import { servedCertificate } from '../../checks/hami/certificate';
import { altNamesOf, authoritiesIn, certificatesIn, coversHost, isTrusted } from '../../checks/links/certificates';
import { formatRef } from '../../manifest/resource';
import { probe } from './probe';
import { Check, failed, notTried, passed, Verdict } from './report';
import { needListed, needRead, Snapshot } from './snapshot';

const DAY = 86_400_000;
const WARNING_TIME = 14 * DAY;

export interface Served {
  /** The leaf, then each certificate that signed the one before. */
  readonly chain: readonly [X509Certificate, ...X509Certificate[]];
  readonly source: string;
  readonly isRenewed: boolean;
}

export function checkCertificates(snapshot: Snapshot): Promise<Check>[] {
  return [
    probe('ca-bundle', () => withServed(snapshot, (served) => bundleVerifies(snapshot, served))),
    probe('certificate-expiry', () => withServed(snapshot, (served) => staysValid(snapshot, served))),
  ];
}

/** Judges the certificate in the Secret that the extender mounts. */
export function withServed(snapshot: Snapshot, judge: (served: Served) => Verdict): Verdict {
  const { index, install } = snapshot;
  if (!install.extender.flag('cert_file')?.value) return notTried('The extender serves no TLS.');
  const key = servedCertificate(index, install.extender);
  if (!key) return notTried("The extender's certificate does not come from a Secret.");
  needRead(snapshot, [key.secret]);
  const source = formatRef(key.secret);
  const secret = index.find('Secret', key.secret.name, key.secret.namespace);
  if (!secret) return failed(`${source} does not exist. Look at the Job or the Certificate that makes it.`);
  const [leaf, ...rest] = certificatesIn(index, key);
  if (!leaf) return failed(`${source} holds no certificate under ${key.key}. Issue it again.`);
  const chain: [X509Certificate, ...X509Certificate[]] = [leaf];
  for (const next of rest) if (chain.at(-1)?.verify(next.publicKey)) chain.push(next);
  return judge({ chain, source, isRenewed: secret.annotation('cert-manager.io/certificate-name').exists });
}

/** Why a client with these authorities would refuse the certificate at this host. */
export function whyRefused(
  { chain, source }: Served,
  authorities: readonly X509Certificate[],
  host: string,
): string | undefined {
  if (authorities.length === 0) return 'holds no certificate';
  if (!isTrusted(chain, authorities)) return `did not sign the certificate in ${source}`;
  const names = altNamesOf(chain[0]);
  if (coversHost(names, host)) return undefined;
  return `signed the certificate in ${source}, but that is for ${names.join(', ') || 'no name'} and not for ${host}`;
}

function bundlesOf({ install }: Snapshot): { name: string; host: string; authorities: X509Certificate[] }[] {
  return install.webhooks.map(({ entry, address }) => ({
    name: entry.get('name').text ?? '',
    host: address?.host ?? '',
    authorities: authoritiesIn(entry.get('clientConfig', 'caBundle')),
  }));
}

function bundleVerifies(snapshot: Snapshot, served: Served): Verdict {
  needListed(snapshot, 'MutatingWebhookConfiguration');
  const bundles = bundlesOf(snapshot);
  if (bundles.length === 0) return notTried('The install has no webhook.');
  for (const { name, host, authorities } of bundles) {
    const problem = whyRefused(served, authorities, host);
    if (problem) return failed(`The caBundle of ${name} ${problem}. Issue the certificate or inject its CA again.`);
  }
  const hosts = [...new Set(bundles.map(({ host }) => host))].join(', ');
  return passed(`The caBundle verifies the certificate in ${served.source} for ${hosts}.`);
}

function staysValid(snapshot: Snapshot, { chain, source, isRenewed }: Served): Verdict {
  const end = ({ validTo }: X509Certificate): number => Date.parse(validTo);
  const day = (time: number): string => new Date(time).toISOString().slice(0, 10);
  // While a CA is rotated a bundle holds both, and the later one counts.
  const signers = bundlesOf(snapshot).flatMap(({ authorities }) =>
    authorities
      .filter((ca) => isTrusted(chain, [ca]))
      .sort((one, other) => end(other) - end(one))
      .slice(0, 1),
  );
  const now = Date.now();
  for (const certificate of [...chain, ...signers]) {
    const subject = `${certificate === chain[0] ? 'The' : 'The CA of the'} certificate in ${source}`;
    const [from, to] = [Date.parse(certificate.validFrom), end(certificate)];
    // cert-manager renews with a third of the lifetime left, however short that is.
    const margin = isRenewed ? Math.min(WARNING_TIME, (to - from) / 5) : WARNING_TIME;
    if (from > now) return failed(`${subject} is not valid before ${day(from)}. Check the clocks.`);
    if (to - now < margin) return failed(`${subject} ${to < now ? 'expired' : 'expires'} on ${day(to)}. Renew it.`);
  }
  // The CA is in the webhook's caBundle.
  needListed(snapshot, 'MutatingWebhookConfiguration');
  return passed(`The certificate in ${source} is valid until ${day(Math.min(...[...chain, ...signers].map(end)))}.`);
}
