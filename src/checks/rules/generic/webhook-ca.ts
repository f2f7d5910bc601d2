import { accountsOf, allows, Grant, rbacOf } from '../../../manifest/rbac';
import { memoize } from '../../../util/maps';
import type { CheckIndex } from '../../check-index';
import { injectionFault, serverBehind } from '../../links/ca-injection';
import { Call, webhookCallsOf } from '../../links/calls';
import { webhookName } from '../../links/faults';
import { objectMaker } from '../../links/made-elsewhere';
import { workloadsRunningAs } from '../../links/pods';
import type { Rule } from '../../rule';

export const webhookCa: Rule = {
  id: 'webhook-ca',
  topic: 'TLS',
  summary: 'Nothing gives a webhook the CA of the certificate that its pods serve',
  why: 'The API server fails each call with "x509: certificate signed by unknown authority", and hides that when the webhook fails open.',
  severities: { warning: 'always' },
  fix: "Set `caBundle`, or have certgen's `patch` or cert-manager inject the CA of the Secret that the pods mount.",
  *check(index) {
    // The entries of one configuration mostly share their fault.
    const reported = new Set<string>();
    for (const call of webhookCallsOf(index).filter(({ entry }) => !index.programs.ownsWebhook(index, entry))) {
      const fault = injectionFault(index, call, serverBehind(index, call));
      if (!fault || (fault.isUnset && mayGetCaOtherwise(index, call))) continue;
      if (fault.missing && objectMaker(index, fault.missing)) continue;
      const key = `${call.entry.owner} ${fault.message}`;
      if (reported.has(key)) continue;
      reported.add(key);
      yield {
        severity: 'warning',
        at: fault.at,
        related: fault.related,
        message: `${webhookName(call)} ${fault.message}`,
      };
    }
  },
};

/** The grants with which a workload among the objects may write some webhook configuration. */
const injectorsOf = memoize((index: CheckIndex) =>
  rbacOf(index).grants.filter(
    (grant) =>
      ['MutatingWebhookConfiguration', 'ValidatingWebhookConfiguration'].some((kind) => mayUpdate(grant, kind)) &&
      accountsOf(grant).some((account) => workloadsRunningAs(index, account).length > 0),
  ),
);

function mayUpdate(grant: Grant, kind: string, name?: string): boolean {
  const target = {
    group: 'admissionregistration.k8s.io',
    resource: `${kind.toLowerCase()}s`,
    name,
    isForAnyName: name === undefined,
  };
  return ['update', 'patch'].some((verb) => allows(grant, { verb, ...target }));
}

/** Many programs inject their own CA, a URL may have a public certificate, and other injectors have annotations too. */
function mayGetCaOtherwise(index: CheckIndex, { entry, backends }: Call): boolean {
  const { owner } = entry;
  return (
    backends.length === 0 ||
    ['annotations', 'labels'].some((map) => owner.get('metadata', map).keys.some((key) => /inject/i.test(key))) ||
    injectorsOf(index).some((grant) => mayUpdate(grant, owner.kind, owner.name))
  );
}
