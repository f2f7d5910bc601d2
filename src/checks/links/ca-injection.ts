import type { ObjectIndex } from '../../manifest/object-index';
import { formatRef, isSameObject, ObjectRef, Resource } from '../../manifest/resource';
import { sourcesOf } from '../../manifest/volumes';
import type { Container } from '../../manifest/workload';
import type { Problem } from '../rule';
import type { Call } from './calls';
import { certgenPatchesOf, certgenSecret, patchedKinds } from './certgen';
import {
  authoritiesIn,
  certificatesIn,
  hostsOf,
  injectedCertificate,
  isTrusted,
  mayShareAuthority,
  SecretKey,
} from './certificates';
import { supplyOf } from './supplies';

const FROM_CERTIFICATE = 'cert-manager.io/inject-ca-from';
const FROM_SECRET = 'cert-manager.io/inject-ca-from-secret';
const FROM_OPENSHIFT = 'service.beta.openshift.io/inject-cabundle';

/** The program that answers a webhook, as far as it is known. */
export interface WebhookServer {
  /** How a message names it. */
  readonly name: string;
  readonly served?: SecretKey;
  /** Whether the call surely ends there, and not at a proxy with a certificate of its own. */
  readonly isReached: boolean;
}

/** The message follows the webhook's name. */
export interface InjectionFault extends Omit<Problem, 'severity'> {
  /** Nothing at all is set up to give it a CA. */
  readonly isUnset?: boolean;
  /** The Secret that the CA should come from, when nothing supplies it. */
  readonly missing?: ObjectRef;
}

/** Why a webhook does not get the CA of the certificate that its server has. */
export function injectionFault(index: ObjectIndex, call: Call, server: WebhookServer): InjectionFault | undefined {
  const { served } = server;
  const configuration = call.entry.owner;
  const supply = served && supplyOf(index, served.secret);
  const related = supply?.at;
  const serving = served ? `${server.name} serves ${formatRef(served.secret)}` : '';
  const injected = injectedCertificate(configuration);
  if (injected) {
    const at = configuration.annotation(FROM_CERTIFICATE);
    const certificate = index.find('Certificate', injected.name, injected.namespace);
    if (!index.has('Certificate', injected.name, injected.namespace)) {
      return { at, related, message: `takes its CA from Certificate ${at.text}, which is not among the objects.` };
    }
    if (!certificate || !supply || mayShareAuthority(index, certificate, supply)) return undefined;
    return { at, related, message: `takes its CA from ${certificate}, but ${serving}, which has another.` };
  }
  const patch = certgenPatchOf(index, configuration);
  if (patch) {
    const source = certgenSecret(patch);
    if (!served || !source || isSameObject(source, served.secret)) return undefined;
    return {
      at: patch.flag('secret-name')?.at,
      related,
      message: `gets the CA of ${formatRef(source)}, but ${serving}.`,
    };
  }
  const at = call.entry.get('clientConfig', 'caBundle');
  if (at.text) {
    const chain = served ? certificatesIn(index, served) : [];
    if (chain.length === 0 || !server.isReached || isTrusted(chain, authoritiesIn(at))) return undefined;
    return { at, related, message: `has a caBundle that did not sign the certificate: ${serving}.` };
  }
  if (configuration.annotation(FROM_OPENSHIFT).exists) return undefined;
  const fromSecret = configuration.annotation(FROM_SECRET);
  if (fromSecret.text) {
    const [namespace, name = ''] = fromSecret.text.split('/');
    const missing = { kind: 'Secret', name, namespace };
    if (supplyOf(index, missing)) return undefined;
    return {
      at: fromSecret,
      related,
      missing,
      message: `takes its CA from Secret ${fromSecret.text}, which nothing supplies.`,
    };
  }
  return { at, related, isUnset: true, message: `has no caBundle, and nothing injects one into ${configuration}.` };
}

function certgenPatchOf(index: ObjectIndex, { kind, name }: Resource): Container | undefined {
  return certgenPatchesOf(index)
    .get(name)
    ?.find((each) => patchedKinds(each).some((patched) => patched === kind));
}

/**
 * The server behind a webhook, for a program that no pack knows. Its certificate is the mounted Secret that the CA
 * is taken from, or else the only Secret that it mounts.
 */
export function serverBehind(index: ObjectIndex, { backends, entry }: Call): WebhookServer {
  const workload = backends[0]?.workload;
  const sources = workload?.spec.get('volumes').items.flatMap(sourcesOf) ?? [];
  const secrets = sources.filter(({ kind }) => kind === 'Secret');
  const [injected, patch] = [injectedCertificate(entry.owner), certgenPatchOf(index, entry.owner)];
  const certificate = injected && index.find('Certificate', injected.name, injected.namespace);
  const caSecret = certificate?.get('spec', 'isCA').isTrue
    ? undefined
    : (certificate?.get('spec', 'secretName').text ?? (patch && certgenSecret(patch)?.name));
  const secret = secrets.find(({ name }) => name === caSecret) ?? (secrets.length === 1 ? secrets[0] : undefined);
  const served = secret && { secret, key: 'tls.crt' };
  return { name: String(workload), isReached: true, served: served && hostsOf(index, served) ? served : undefined };
}
