import { X509Certificate } from 'node:crypto';
import { isIPv4, isIPv6 } from 'node:net';
import type { Field } from '../../manifest/field';
import type { ObjectIndex } from '../../manifest/object-index';
import type { ObjectRef, Resource } from '../../manifest/resource';
import { issuerOf, secretText, Supply, supplyOf } from './supplies';

/** One key of one Secret. */
export interface SecretKey {
  readonly secret: ObjectRef;
  readonly key: string;
}

export function parseCertificates(pem: string | undefined): X509Certificate[] {
  return (pem?.match(/-----BEGIN CERTIFICATE-----[^-]*-----END CERTIFICATE-----/g) ?? []).flatMap((block) => {
    try {
      return [new X509Certificate(block)];
    } catch {
      return [];
    }
  });
}

/** The certificates under a key, when the Secret itself is among the objects. The first is the leaf. */
export function certificatesIn(index: ObjectIndex, { secret, key }: SecretKey): X509Certificate[] {
  return parseCertificates(secretText(index.find('Secret', secret.name, secret.namespace), key));
}

/** The names that a certificate holds or will be issued for, when they can be known. */
export function hostsOf(index: ObjectIndex, served: SecretKey): { names: readonly string[]; at?: Field } | undefined {
  const supply = supplyOf(index, served.secret);
  if (supply?.hosts) return supply.hosts;
  const [leaf] = certificatesIn(index, served);
  return leaf && { names: altNamesOf(leaf), at: supply?.at };
}

/** The DNS names and addresses that a certificate is for. */
export function altNamesOf({ subjectAltName }: X509Certificate): string[] {
  return [...(subjectAltName ?? '').matchAll(/(?:^|, )(?:DNS|IP Address):([^,]+)/g)].map(([, name = '']) => name);
}

/** The certificates in a webhook's `caBundle`. */
export function authoritiesIn(caBundle: Field): X509Certificate[] {
  return parseCertificates(Buffer.from(caBundle.text ?? '', 'base64').toString());
}

/** Matches as Go's TLS client does: any case, a closing dot, and a wildcard for one label. */
export function coversHost(names: readonly string[], host: string): boolean {
  const wanted = canonicalHost(host);
  const wildcard = isIPv4(host) || isV6(host) ? undefined : wanted.replace(/^[^.]+/, '*');
  return names.map(canonicalHost).some((name) => name === wanted || name === wildcard);
}

/** Node's pattern takes milliseconds to compile, so a name should not reach it. */
function isV6(host: string): boolean {
  return host.includes(':') && isIPv6(host);
}

function canonicalHost(host: string): string {
  const asUrl = `https://[${host}]`;
  return isV6(host) && URL.canParse(asUrl) ? new URL(asUrl).hostname : host.toLowerCase().replace(/\.$/, '');
}

/** Whether a chain leads to one of the authorities. */
export function isTrusted(chain: readonly X509Certificate[], authorities: readonly X509Certificate[]): boolean {
  return chain.some((certificate) =>
    authorities.some((ca) => ca.fingerprint256 === certificate.fingerprint256 || certificate.verify(ca.publicKey)),
  );
}

/** Whether the CA that comes with a Certificate may be the one behind a Secret. */
export function mayShareAuthority(index: ObjectIndex, certificate: Resource, supply: Supply): boolean {
  const other = supply.maker === 'cert-manager' ? supply.at?.owner : undefined;
  if (!other) return supply.maker !== 'certgen';
  const [issuer, otherIssuer] = [issuerOf(index, certificate), issuerOf(index, other)];
  // Each self-signed certificate is its own authority. Of any other issuer too little is known.
  if (otherIssuer?.get('spec', 'selfSigned').exists) return other === certificate;
  return certificate.get('spec', 'isCA').isTrue || !issuer?.get('spec', 'selfSigned').exists;
}

/** The Certificate that cert-manager is asked to take a webhook configuration's CA from. */
export function injectedCertificate(configuration: Resource): ObjectRef | undefined {
  const text = configuration.annotation('cert-manager.io/inject-ca-from').text;
  const slash = text?.indexOf('/') ?? -1;
  // Without a namespace cert-manager finds nothing, so the empty one must not stand for any.
  return text
    ? { kind: 'Certificate', name: text.slice(slash + 1), namespace: slash > 0 ? text.slice(0, slash) : '?' }
    : undefined;
}
