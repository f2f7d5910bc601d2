import type { X509Certificate } from 'node:crypto';
import { altNamesOf, certificatesIn, coversHost, isTrusted, SecretKey } from '../../checks/links/certificates';
import type { ObjectIndex } from '../../manifest/object-index';
import { formatRef } from '../../manifest/resource';

/** The certificate in the Secret that the scheduler mounts. */
export interface Served {
  /** The leaf, then each certificate that signed the one before. */
  readonly chain: readonly [X509Certificate, ...X509Certificate[]];
  readonly source: string;
}

/** Nothing if the Secret or the certificate is missing. */
export function readServed(index: ObjectIndex, key: SecretKey): Served | undefined {
  const [leaf, ...rest] = certificatesIn(index, key);
  if (!leaf) return undefined;
  const chain: [X509Certificate, ...X509Certificate[]] = [leaf];
  for (const next of rest) if (chain.at(-1)?.verify(next.publicKey)) chain.push(next);
  return { chain, source: formatRef(key.secret) };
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
