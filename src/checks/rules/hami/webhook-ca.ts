import { formatRef, isSameObject } from '../../../manifest/resource';
import type { CheckIndex } from '../../check-index';
import type { Severity } from '../../finding';
import { extenderBehind } from '../../hami/calls';
import { servedCertificate } from '../../hami/certificate';
import { installsOf } from '../../hami/installs';
import type { Call } from '../../links/calls';
import { certgenPatchesOf, certgenSecret, patchedKinds } from '../../links/certgen';
import {
  authoritiesIn,
  certificatesIn,
  injectedCertificate,
  isTrusted,
  mayShareAuthority,
  SecretKey,
} from '../../links/certificates';
import { webhookName } from '../../links/faults';
import { supplyOf } from '../../links/supplies';
import type { Problem, Rule } from '../../rule';

const FROM_SECRET = 'cert-manager.io/inject-ca-from-secret';
const FROM_OPENSHIFT = 'service.beta.openshift.io/inject-cabundle';

export const webhookCa: Rule = {
  id: 'webhook-ca',
  topic: 'TLS',
  summary: "Nothing gives HAMi's webhook the CA of the certificate that the extender serves",
  why: 'The API server fails each call with "x509: certificate signed by unknown authority", and hides that when the webhook fails open.',
  severities: {
    error: 'as a rule',
    warning: 'when the Secret is made elsewhere, or the URL may have a public certificate',
  },
  fix: "Set `caBundle`, or have certgen's `patch` or cert-manager inject the CA of the Secret that the extender mounts.",
  *check(index) {
    for (const { extender, webhooks } of installsOf(index)) {
      const served = servedCertificate(index, extender);
      for (const call of webhooks) {
        const fault = injectionFault(index, call, served);
        if (fault) yield { severity: 'error', ...fault, message: `${webhookName(call)} ${fault.message}` };
      }
    }
  },
};

type Fault = Omit<Problem, 'severity'> & { severity?: Severity };

function injectionFault(index: CheckIndex, call: Call, served: SecretKey | undefined): Fault | undefined {
  const configuration = call.entry.owner;
  const supply = served && supplyOf(index, served.secret);
  const serving = served ? `the extender serves ${formatRef(served.secret)}` : '';
  const injected = injectedCertificate(configuration);
  if (injected) {
    const at = configuration.annotation('cert-manager.io/inject-ca-from');
    const certificate = index.find('Certificate', injected.name, injected.namespace);
    if (!index.has('Certificate', injected.name, injected.namespace)) {
      return {
        at,
        related: supply?.at,
        message: `takes its CA from Certificate ${at.text}, which is not among the objects.`,
      };
    }
    if (!certificate || !supply || mayShareAuthority(index, certificate, supply)) return undefined;
    return { at, related: supply.at, message: `takes its CA from ${certificate}, but ${serving}, which has another.` };
  }
  const patch = certgenPatchesOf(index)
    .get(configuration.name)
    ?.find((each) => patchedKinds(each).some((kind) => kind === configuration.kind));
  if (patch) {
    const source = certgenSecret(patch);
    if (!served || !source || isSameObject(source, served.secret)) return undefined;
    return {
      at: patch.flag('secret-name')?.at,
      related: supply?.at,
      message: `gets the CA of ${formatRef(source)}, but ${serving}.`,
    };
  }
  const at = call.entry.get('clientConfig', 'caBundle');
  if (at.text) {
    const chain = served ? certificatesIn(index, served) : [];
    const authorities = authoritiesIn(at);
    if (chain.length === 0 || !extenderBehind(call) || isTrusted(chain, authorities)) return undefined;
    return { at, related: supply?.at, message: `has a caBundle that did not sign the certificate: ${serving}.` };
  }
  if (configuration.annotation(FROM_OPENSHIFT).exists) return undefined;
  const fromSecret = configuration.annotation(FROM_SECRET);
  if (fromSecret.text) {
    const [namespace, name = ''] = fromSecret.text.split('/');
    if (supplyOf(index, { kind: 'Secret', name, namespace })) return undefined;
    return {
      at: fromSecret,
      related: supply?.at,
      message: `takes its CA from Secret ${fromSecret.text}, which nothing supplies.`,
    };
  }
  const mayBePublic = call.entry.get('clientConfig', 'url').exists && !extenderBehind(call);
  const severity = supply?.maker === 'elsewhere' || mayBePublic ? 'warning' : 'error';
  return {
    severity,
    at,
    related: supply?.at,
    message: `has no caBundle, and nothing injects one into ${configuration}.`,
  };
}
