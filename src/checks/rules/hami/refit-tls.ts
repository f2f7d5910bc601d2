import { isGoTrue, Setting } from '../../../manifest/container';
import { formatRef, isSameObject } from '../../../manifest/resource';
import type { CheckIndex } from '../../check-index';
import { callsFor, extenderBehind } from '../../hami/calls';
import { servedCertificate } from '../../hami/certificate';
import type { Call } from '../../links/calls';
import { mayShareAuthority } from '../../links/certificates';
import { fileAt, MountedFile, whyMissing } from '../../links/files';
import { supplyOf } from '../../links/supplies';
import type { Problem, Rule } from '../../rule';

const CA_FILE = 'HAMI_SCHEDULER_CA_FILE';
const INSECURE = 'HAMI_SCHEDULER_TLS_INSECURE';

export const refitTls: Rule = {
  id: 'refit-tls',
  topic: 'TLS',
  summary: 'Refit is not verified https, or its CA file is missing',
  why: "The plugin sends its token with the call, so it refuses plain or unverified connections. certgen's CA is under the key `ca`, cert-manager's under `ca.crt`.",
  severities: {
    error: 'as a rule',
    warning: 'when the CA comes from another Secret than the certificate, or may be a public one',
  },
  fix: `Use https, leave ${INSECURE} false, and point ${CA_FILE} at the CA key of the extender's Secret.`,
  *check(index) {
    for (const call of callsFor(index, 'refit')) {
      const { caller, address, at } = call;
      if (typeof caller === 'string' || !address) continue;
      const [insecure, ca] = [caller.env(INSECURE), caller.env(CA_FILE)];
      if (address.scheme !== 'https') {
        yield {
          severity: 'error',
          at,
          message: `The refit endpoint ${at.text} is not https, so the plugin refuses to call it.`,
        };
      }
      if (isGoTrue(insecure?.value)) {
        yield {
          severity: 'error',
          at: insecure?.at,
          related: at,
          message: `${INSECURE} is true, so the plugin refuses to call the refit endpoint.`,
        };
      }
      if (ca?.value) yield* caFaults(index, call, ca, fileAt(index, caller, ca.value));
      else if (ca ? ca.value === '' : !caller.hasEnvFrom) {
        const message = `${CA_FILE} is not set, so the plugin trusts only public certificates at ${at.text}.`;
        yield { severity: call.serviceRef || extenderBehind(call) ? 'error' : 'warning', at, message };
      }
    }
  },
};

function* caFaults(index: CheckIndex, call: Call, ca: Setting, file: MountedFile): Iterable<Problem> {
  const missing = whyMissing(file);
  if (missing)
    yield {
      severity: 'error',
      at: ca.at,
      related: missing.related,
      message: `${CA_FILE} is ${ca.value}, but ${missing.reason}.`,
    };
  const extender = extenderBehind(call);
  const served = extender && servedCertificate(index, extender);
  const made = file.state === 'key' && file.supply?.hosts ? file : undefined;
  const supply = served && supplyOf(index, served.secret);
  if (!made || !served || !supply || isSameObject(made.source, served.secret)) return;
  if (made.supply?.maker === 'cert-manager' && made.supply.at && mayShareAuthority(index, made.supply.at.owner, supply))
    return;
  const message = `The plugin trusts the CA in ${formatRef(made.source)}, but the extender serves ${formatRef(served.secret)}.`;
  yield { severity: 'warning', at: made.source.at, related: supply.at, message };
}
