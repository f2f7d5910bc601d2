import type { X509Certificate } from 'node:crypto';
import { servedCertificate } from '../../checks/hami/certificate';
import { authoritiesIn, isTrusted } from '../../checks/links/certificates';
import { unique } from '../../util/data';
import { readServed, Served } from '../webhook/certificate';
import { bundleFault, remediesOf, unusableSecret } from '../webhook/faults';
import { probe } from './probe';
import { Check, failed, failedWith, notTried, passed, Verdict } from './report';
import { needListed, needRead, Snapshot } from './snapshot';

const DAY = 86_400_000;
const WARNING_TIME = 14 * DAY;

export function checkCertificates(snapshot: Snapshot): Promise<Check>[] {
  return [
    probe('ca-bundle', () => {
      // An empty caBundle shows even to a caller who may not read the Secret.
      const empty = snapshot.unread.length > 0 ? firstBundleFault(snapshot) : undefined;
      return empty ?? withServed(snapshot, (served) => bundleVerifies(snapshot, served));
    }),
    probe('certificate-expiry', () =>
      withServed(snapshot, (served, isRenewed) => staysValid(snapshot, served, isRenewed)),
    ),
  ];
}

/** Judges the certificate in the Secret that the extender mounts. */
export function withServed(snapshot: Snapshot, judge: (served: Served, isRenewed: boolean) => Verdict): Verdict {
  const { index, install } = snapshot;
  if (!install.extender.flag('cert_file')?.value) return notTried('The extender serves no TLS.');
  const key = servedCertificate(index, install.extender);
  if (!key) return notTried("The extender's certificate does not come from a Secret.");
  needRead(snapshot, [key.secret]);
  const [served, secret] = [readServed(index, key), index.find('Secret', key.secret.name, key.secret.namespace)];
  if (!served || !secret) return failedWith(unusableSecret(index, install, key));
  return judge(served, secret.annotation('cert-manager.io/certificate-name').exists);
}

function firstBundleFault({ index, install }: Snapshot, served?: Served): Verdict | undefined {
  const fault = install.webhooks.map((call) => bundleFault(index, install, call, served)).find(Boolean);
  return fault && failedWith(fault);
}

function bundleVerifies(snapshot: Snapshot, served: Served): Verdict {
  needListed(snapshot, 'MutatingWebhookConfiguration');
  const hosts = unique(snapshot.install.webhooks.map(({ address }) => address?.host ?? ''));
  if (hosts.length === 0) return notTried('The install has no webhook.');
  return (
    firstBundleFault(snapshot, served) ??
    passed(`The caBundle verifies the certificate in ${served.source} for ${hosts.join(', ')}.`)
  );
}

function staysValid(snapshot: Snapshot, { chain, source }: Served, isRenewed: boolean): Verdict {
  const { index, install } = snapshot;
  const end = ({ validTo }: X509Certificate): number => Date.parse(validTo);
  const day = (time: number): string => new Date(time).toISOString().slice(0, 10);
  // While a CA is rotated a bundle holds both, and the later one counts.
  const signers = install.webhooks.flatMap(({ entry }) =>
    authoritiesIn(entry.get('clientConfig', 'caBundle'))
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
    if (to - now < margin) {
      const message = `${subject} ${to < now ? 'expired' : 'expires'} on ${day(to)}.`;
      return failedWith({ message, remedy: remediesOf(index, install).wrongCertificate });
    }
  }
  // The CA is in the webhook's caBundle.
  needListed(snapshot, 'MutatingWebhookConfiguration');
  return passed(`The certificate in ${source} is valid until ${day(Math.min(...[...chain, ...signers].map(end)))}.`);
}
