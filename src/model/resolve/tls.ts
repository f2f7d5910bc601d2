import { createHash, X509Certificate } from 'node:crypto';
import { hostOf, serviceHost } from '../../util/addresses';
import { unique } from '../../util/data';
import type { Image } from '../images';
import type { CertgenTlsProps, CertManagerTlsProps, SecretTlsProps } from '../props/admission';
import type { Resources } from '../../settings/kubernetes-types';
import type { Context } from './context';
import { resolveImage } from './image';
import type { Refit } from './refit';
import { Pod, resolvePod } from './workload';

interface Certificate {
  readonly secretName: string;
  /** The Secret's key that holds the CA. */
  readonly caKey: string;
  /** Names that callers dial, besides the Service's. */
  readonly extraHosts: readonly string[];
}

export interface CertgenTls extends Certificate {
  readonly source: 'certgen';
  readonly image: Image;
  readonly pod: Pod;
  readonly resources: Resources;
  readonly runAsUser?: number;
}

export interface CertManagerTls extends Certificate, CertManagerTlsProps {}

export interface SecretTls extends Certificate {
  readonly source: 'secret';
  /** Base64 of PEM, as a webhook configuration takes it. */
  readonly caBundle?: string;
}

export type Tls = CertgenTls | CertManagerTls | SecretTls;

/** The scheduler serves TLS if the API server or the plugin calls it. */
export function resolveTls(context: Context, refit: Refit | undefined): Tls | undefined {
  const { props, report, names, namespace } = context;
  const given = props.tls ?? { source: 'certgen' };
  const hasWebhook = props.webhook?.enabled !== false;
  if (!hasWebhook && !refit) {
    if (props.tls) report.note('tls', 'Has no effect, because neither the webhook nor NUMA refit is enabled.');
    return undefined;
  }
  const ownHost = serviceHost(names.scheduler, namespace);
  const urls = [hasWebhook ? props.webhook?.url : undefined, refit?.endpoint].filter((url) => url !== undefined);
  const extraHosts = unique(urls.map(hostOf)).filter((host) => host !== ownHost);
  if (given.source === 'certgen') return resolveCertgen(context, given, extraHosts);
  if (given.source === 'cert-manager') return { ...given, secretName: names.tlsSecret, caKey: 'ca.crt', extraHosts };

  const hosts = [ownHost, ...extraHosts].join(', ');
  report.note('tls.secretName', `Its certificate must be valid for ${hosts}.`);
  if (hasWebhook && given.caBundle === undefined) {
    report.error(
      'tls.caBundle',
      "The API server needs the Secret's CA to trust the webhook. Give that CA's certificate as PEM.",
    );
  }
  const { secretName, caKey = 'ca.crt' } = given;
  return { source: 'secret', secretName, caKey, extraHosts, caBundle: encodeCaBundle(context, given) };
}

function resolveCertgen(context: Context, given: CertgenTlsProps, hosts: readonly string[]): CertgenTls {
  const { names } = context;
  const image = resolveImage(context, 'tls.image', 'certgen', given.image);
  const extraHosts = hosts.filter((host) => host !== '127.0.0.1').sort();
  // certgen never reissues a Secret, so other names need another Secret.
  const suffix =
    extraHosts.length === 0 ? '' : `-${createHash('sha256').update(extraHosts.join()).digest('hex').slice(0, 8)}`;
  return {
    source: 'certgen',
    secretName: names.tlsSecret + suffix,
    caKey: 'ca',
    extraHosts,
    image,
    pod: resolvePod(context, 'tls', given, {}, [image]),
    resources: given.resources ?? {},
    runAsUser: resolveJobUser(context, given),
  };
}

function resolveJobUser({ props, report }: Context, { runAsUser }: CertgenTlsProps): number | undefined {
  const chooser = props.openshift?.enabled ? 'OpenShift' : runAsUser === 0 ? 'the image' : undefined;
  if (chooser === undefined) return runAsUser ?? 2000;
  if (runAsUser !== undefined)
    report.note('tls.runAsUser', `Has no effect: ${chooser} chooses the user, who is never root.`);
  return undefined;
}

const PEM_CERTIFICATE = /-----BEGIN CERTIFICATE-----[\s\w+/=]+-----END CERTIFICATE-----/g;

/** Only the certificates are carried over, so that nothing pasted beside them reaches the output. */
function encodeCaBundle({ report }: Context, { caBundle }: SecretTlsProps): string | undefined {
  if (caBundle === undefined) return undefined;
  const pem = caBundle.includes('-----') ? caBundle : Buffer.from(caBundle, 'base64').toString();
  if (pem.includes('PRIVATE KEY')) {
    report.error(
      'tls.caBundle',
      "This holds a private key, which must never be in a manifest. Give the CA's certificate only.",
    );
    return undefined;
  }
  try {
    const certificates = (pem.match(PEM_CERTIFICATE) ?? [pem]).map((block) => new X509Certificate(block).toString());
    return Buffer.from(certificates.join('')).toString('base64');
  } catch {
    report.error('tls.caBundle', "This is not a certificate. Give the CA's certificate as PEM, or as base64 of PEM.");
    return undefined;
  }
}
