import { createHash, X509Certificate } from 'node:crypto';
import { hostOf, serviceHost } from '../../util/addresses';
import { unique } from '../../util/data';
import { awayFromPluginPods } from '../common/placement';
import { Container, Pod, resolveContainer, resolvePod } from '../common/resolve';
import { resolveImage } from '../common/resolve-image';
import type { Context } from '../context';
import type { Refit } from '../device-plugin/resolve-refit';
import { openShiftSettings } from '../platform/settings';
import { webhookSettings } from '../webhook/settings';
import { CERTGEN_SOURCES, erasesMatchConditions, OLD_CERTGEN } from './certgen-image';
import type { CertManagerTlsProps } from './props';
import { tlsSettings } from './settings';

interface Certificate {
  readonly secretName: string;
  /** The Secret's key that holds the CA. */
  readonly caKey: string;
  /** Names that callers dial, besides the Service's. */
  readonly extraHosts: readonly string[];
}

export interface CertgenTls extends Certificate {
  readonly source: 'certgen';
  readonly container: Container;
  readonly pod: Pod;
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
export function resolveTls(context: Context, { devicePlugin }: { devicePlugin?: { refit?: Refit } }): Tls | undefined {
  const { report, names, namespace } = context;
  const { source, issuerRef, secretName = '', caKey, caBundle } = context.settings(tlsSettings);
  const { enabled: hasWebhook, url } = context.settings(webhookSettings);
  const refit = devicePlugin?.refit;
  if (!hasWebhook && !refit) {
    if (context.given(tlsSettings).source)
      report.note('no-effect', 'tls', 'Has no effect, because neither the webhook nor NUMA refit is enabled.');
    return undefined;
  }
  const ownHost = serviceHost(names.scheduler, namespace);
  const urls = [hasWebhook ? url : undefined, refit?.endpoint].filter((one) => one !== undefined);
  const extraHosts = unique(urls.map(hostOf)).filter((host) => host !== ownHost);
  if (source === 'certgen') return resolveCertgen(context, extraHosts, hasWebhook);
  if (source === 'cert-manager') return { source, issuerRef, secretName: names.tlsSecret, caKey: 'ca.crt', extraHosts };

  const hosts = [ownHost, ...extraHosts].join(', ');
  report.note('certificate-hosts', 'tls.secretName', `Its certificate must be valid for ${hosts}.`);
  if (hasWebhook && caBundle === undefined) {
    report.error(
      'tls.caBundle',
      "The API server needs the Secret's CA to trust the webhook. Give that CA's certificate as PEM.",
    );
  }
  return { source, secretName, caKey, extraHosts, caBundle: encodeCaBundle(context, caBundle) };
}

function resolveCertgen(context: Context, hosts: readonly string[], hasWebhook: boolean): CertgenTls {
  const { names } = context;
  const settings = context.settings(tlsSettings);
  const image = resolveImage(context, 'tls', CERTGEN_SOURCES, settings.image);
  const decisive = hasWebhook && !erasesMatchConditions(image) ? OLD_CERTGEN : undefined;
  const container = resolveContainer(context, 'tls', settings, { ...image, decisive });
  const affinity = { ...awayFromPluginPods(names), ...settings.affinity };
  const extraHosts = hosts.filter((host) => host !== '127.0.0.1').sort();
  // certgen never reissues a Secret, so other names need another Secret.
  const suffix =
    extraHosts.length === 0 ? '' : `-${createHash('sha256').update(extraHosts.join()).digest('hex').slice(0, 8)}`;
  return {
    source: 'certgen',
    secretName: names.tlsSecret + suffix,
    caKey: 'ca',
    extraHosts,
    container,
    pod: resolvePod(context, 'tls', { ...settings, affinity }, [container]),
    runAsUser: resolveJobUser(context),
  };
}

function resolveJobUser({ report, settings, given }: Context): number | undefined {
  const { runAsUser } = settings(tlsSettings);
  const chooser = settings(openShiftSettings).enabled ? 'OpenShift' : runAsUser === 0 ? 'the image' : undefined;
  if (chooser === undefined) return runAsUser;
  if (given(tlsSettings).runAsUser !== undefined)
    report.note('no-effect', 'tls.runAsUser', `Has no effect: ${chooser} chooses the user, who is never root.`);
  return undefined;
}

const PEM_CERTIFICATE = /-----BEGIN CERTIFICATE-----[\s\w+/=]+-----END CERTIFICATE-----/g;

/** Only the certificates are carried over, so that nothing pasted beside them reaches the output. */
function encodeCaBundle({ report }: Context, caBundle: string | undefined): string | undefined {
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
