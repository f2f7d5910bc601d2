import type { CheckIndex } from '../../checks/check-index';
import { servedCertificate } from '../../checks/hami/certificate';
import { Install, installsOf } from '../../checks/hami/installs';
import { CertgenCommand, certgensOf } from '../../checks/links/certgen';
import { altNamesOf, coversHost, SecretKey } from '../../checks/links/certificates';
import { indexObjects } from '../../checks/rules/index';
import type { Outage } from '../../diff/report';
import { isFinishedJob } from '../../diff/status';
import { whileUnanswered } from '../../diff/webhook';
import type { KubeObject } from '../../manifest/object';
import { isSameObject, ObjectRef, Resource } from '../../manifest/resource';
import type { Cluster } from '../cluster';
import { ForbiddenError, orForbidden } from '../errors';
import { KIND } from '../kinds';
import { readServed, Served } from './certificate';
import {
  bundleFault,
  certificateFor,
  isOwnSecret,
  missingWebhook,
  orphanedWebhooks,
  remediesOf,
  unusableSecret,
} from './faults';

/** How long after an apply a Job or cert-manager may take, image pull included, before that counts as a fault. */
const SETTLING_MS = 5 * 60_000;

interface Found {
  readonly outages: Outage[];
  readonly notes: string[];
}

/** What is wrong with the live webhook. No comparison shows it, since manifests hold neither caBundle nor Secret. */
export async function webhookOutages(
  cluster: Cluster,
  live: readonly KubeObject[],
  generated: readonly KubeObject[],
): Promise<Found> {
  const [current, wanted] = [indexObjects(live), indexObjects(generated)];
  const outages = orphanedWebhooks(current)
    .filter(({ object }) => wanted.find('MutatingWebhookConfiguration', object.name))
    .map((fault): Outage => ({ id: 'webhook-without-service', when: 'now', ...fault }));
  const [[running], [next]] = [installsOf(current), installsOf(wanted)];
  const key = running && servedCertificate(current, running.extender);
  if (!running || !next || !key) return { outages, notes: [] };

  const [configuration] = next.webhooks.map(({ entry }) => entry.owner.ref);
  if (configuration && running.webhooks.length === 0) {
    outages.push({ id: 'webhook-missing', when: 'now', object: configuration, ...missingWebhook(running) });
  }
  const secret = await orForbidden(cluster.get({ ...KIND.Secret, ...key.secret }));
  const isUnread = secret instanceof ForbiddenError;
  const index = isUnread ? current : indexObjects([...live, secret]);
  const served = readServed(index, key);
  if (!served && !isUnread && !isBeingIssued(index, key)) {
    outages.push({ id: 'tls-secret', when: 'now', object: refOf(key), ...unusableSecret(index, running, key) });
  }
  const bundle = configuration ? bundleOutage(index, running, key, served) : undefined;
  return {
    outages: [...outages, ...(bundle?.outages ?? []), ...(served ? missingHost(wanted, next, key, served) : [])],
    notes: [
      ...(isUnread
        ? [`You may not ${secret.action}, so a deleted certificate or a stale caBundle would not show.`]
        : []),
      ...(bundle?.notes ?? []),
    ],
  };
}

function bundleOutage(index: CheckIndex, install: Install, key: SecretKey, served?: Served): Found | undefined {
  for (const call of install.webhooks) {
    // A proxy at a URL may serve a certificate of its own.
    if (!call.serviceRef && isOwnSecret(install, key.secret)) continue;
    const fault = bundleFault(index, install, call, served);
    if (!fault) continue;
    const configuration = call.entry.owner;
    const effect = whileUnanswered(install.webhooks);
    const isInjected = configuration.annotation('cert-manager.io/inject-ca-from').exists;
    if (isInjected ? isNew(configuration) : isAtWork(index, 'patch')) {
      const note = `${fault.message} Until ${isInjected ? 'cert-manager' : 'the certificate Job'} has written it, ${effect}.`;
      return { outages: [], notes: [note] };
    }
    const message = `${fault.message} So ${effect}.`;
    return { outages: [{ id: 'ca-bundle', when: 'now', object: configuration.ref, ...fault, message }], notes: [] };
  }
  return undefined;
}

/** certgen keeps a certificate that exists, even when the webhook is to be called by a name that it lacks. */
function missingHost(wanted: CheckIndex, next: Install, key: SecretKey, { chain, source }: Served): Outage[] {
  const secret = servedCertificate(wanted, next.extender)?.secret;
  if (!secret || !isSameObject(secret, key.secret) || certgensOf(wanted, 'create').length === 0) return [];
  const names = altNamesOf(chain[0]);
  const host = next.webhooks.flatMap(({ address }) => address?.host ?? []).find((each) => !coversHost(names, each));
  if (host === undefined) return [];
  return [
    {
      id: 'certificate-names',
      when: 'after-apply',
      object: refOf(key),
      message: `The certificate in ${source} is not for ${host}, where the webhook is called after the apply. So ${whileUnanswered(next.webhooks)}.`,
      remedy: remediesOf(wanted, next).wrongCertificate,
    },
  ];
}

/** Without the field that a volume's source carries, which JSON cannot hold. */
function refOf({ secret: { kind, name, namespace } }: SecretKey): ObjectRef {
  return { kind, name, namespace };
}

function isBeingIssued(index: CheckIndex, { secret }: SecretKey): boolean {
  const certificate = certificateFor(index, secret);
  return certificate ? isNew(certificate) : isAtWork(index, 'create');
}

function isAtWork(index: CheckIndex, command: CertgenCommand): boolean {
  return certgensOf(index, command).some(({ workload: { resource } }) => !isFinishedJob(resource) && isNew(resource));
}

function isNew(resource: Resource): boolean {
  return Date.now() - Date.parse(resource.get('metadata', 'creationTimestamp').text ?? '') < SETTLING_MS;
}
