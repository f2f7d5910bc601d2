import type { CheckIndex } from '../../checks/check-index';
import { declaredExternal } from '../../checks/external';
import { servedCertificate } from '../../checks/hami/certificate';
import { containersOf } from '../../checks/hami/components';
import type { Install } from '../../checks/hami/installs';
import type { Call } from '../../checks/links/calls';
import { authoritiesIn, isTrusted, SecretKey } from '../../checks/links/certificates';
import { kubectlOn } from '../../diff/commands';
import { hamiWebhooksOf, whileUnanswered } from '../../diff/webhook';
import { formatRef, isSameObject, ObjectRef, Resource } from '../../manifest/resource';
import type { Fault } from '../fault';
import { describeRepair } from '../repair';
import { Served, whyRefused } from './certificate';

type Remedies = Readonly<Record<'missingSecret' | 'wrongBundle' | 'wrongCertificate', string>>;

/** The cert-manager Certificate that keeps a Secret. */
export function certificateFor(index: CheckIndex, { name, namespace }: ObjectRef): Resource | undefined {
  return index
    .all('Certificate')
    .find((each) => each.namespace === namespace && each.get('spec', 'secretName').text === name);
}

export function isOwnSecret({ extender }: Install, secret: ObjectRef): boolean {
  return declaredExternal([extender.workload.resource]).some((each) => isSameObject(each, secret));
}

/** What fixes the webhook's TLS depends on who makes the certificate: certgen, cert-manager or the user. */
export function remediesOf(index: CheckIndex, install: Install): Remedies {
  const repair = describeRepair(install.extender.workload.resource);
  const secret = servedCertificate(index, install.extender)?.secret;
  const certificate = secret && certificateFor(index, secret);
  if (certificate) {
    const issues = `cert-manager issues it: see what holds it up with \`${kubectlOn('describe', certificate)}\`.`;
    const injects = "cert-manager's cainjector writes it: check that it runs, and read its log.";
    return { missingSecret: issues, wrongCertificate: issues, wrongBundle: injects };
  }
  if (!secret || isOwnSecret(install, secret)) {
    return {
      missingSecret: `It is your own Secret, so create it again first. ${repair}`,
      wrongCertificate: `It is your own certificate, so replace it first. ${repair}`,
      wrongBundle: `Put the certificate's CA into scheduler.tls.caBundle first. ${repair}`,
    };
  }
  const reissue = `certgen never replaces a certificate, so delete it first with \`${kubectlOn('delete', secret)}\`.`;
  return { missingSecret: repair, wrongBundle: repair, wrongCertificate: `${reissue} ${repair}` };
}

export function missingWebhook({ extender: { workload } }: Install): Fault {
  return {
    message: `The webhook configuration is missing: none calls ${workload}. New GPU pods usually fail or stay Pending.`,
    remedy: describeRepair(workload.resource),
  };
}

/** For a Secret from which no certificate could be read. */
export function unusableSecret(index: CheckIndex, install: Install, { secret, key }: SecretKey): Fault {
  const { missingSecret, wrongCertificate } = remediesOf(index, install);
  return index.find('Secret', secret.name, secret.namespace)
    ? { message: `${formatRef(secret)} holds no certificate under ${key}.`, remedy: wrongCertificate }
    : { message: `${formatRef(secret)} does not exist, so no new scheduler pod can start.`, remedy: missingSecret };
}

/** Without the served certificate, only an empty caBundle can be found. */
export function bundleFault(index: CheckIndex, install: Install, call: Call, served?: Served): Fault | undefined {
  const authorities = authoritiesIn(call.entry.get('clientConfig', 'caBundle'));
  const withoutServed = authorities.length === 0 ? 'holds no certificate' : undefined;
  const problem = served ? whyRefused(served, authorities, call.address?.host ?? '') : withoutServed;
  if (!problem) return undefined;
  const { wrongBundle, wrongCertificate } = remediesOf(index, install);
  return {
    message: `The caBundle of ${call.entry.get('name').text} in ${call.entry.owner} ${problem}.`,
    remedy: served && isTrusted(served.chain, authorities) ? wrongCertificate : wrongBundle,
  };
}

/** HAMi's webhook configurations whose Service or scheduler is gone. The index must hold all that there are of both. */
export function orphanedWebhooks(index: CheckIndex): (Fault & { readonly object: ObjectRef })[] {
  return [...hamiWebhooksOf(index)].flatMap(([configuration, calls]) => {
    const { serviceRef, service } = calls.find((call) => call.serviceRef && !call.service) ?? calls[0] ?? {};
    const scheduler = containersOf(index, 'extender').find(
      ({ workload }) => !serviceRef || workload.namespace === serviceRef.namespace,
    )?.workload;
    if (scheduler && (service || !serviceRef)) return [];
    const target = serviceRef
      ? `${formatRef(serviceRef)}, ${service ? 'behind which no Deployment runs HAMi' : 'which does not exist'}`
      : 'a URL, but no Deployment runs HAMi';
    const remove = `If that HAMi is meant to be gone, run \`${kubectlOn('delete', configuration)}\`.`;
    return {
      object: configuration.ref,
      message: `${configuration} calls ${target}, so ${whileUnanswered(calls)}.`,
      remedy: `${remove} ${scheduler ? `If not, restore it. ${describeRepair(scheduler.resource)}` : 'If not, install it again.'}`,
    };
  });
}
