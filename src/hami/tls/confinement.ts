// What certgen's ServiceAccount may write. RBAC can limit neither a create to one name, nor an update to one field.
import { Policy } from '../../policies/admission-policy';
import { Cel, changedKeys, fieldOr, listAt, quote, text, unlisted } from '../../policies/cel';
import { THIS_REQUEST } from '../../policies/node/agent';
import { onlyFields } from '../../policies/node/changes';
import { CONTROLLER_REMEDY as remedy } from '../common/confinement';

/** Other types of Secret are credentials: the control plane turns them into bootstrap or ServiceAccount tokens. */
export function onlyItsSecret(namespace: string, name: string): Policy {
  const isItsOwn = `request.namespace == ${quote(namespace)} && object.metadata.name == ${quote(name)}`;
  return {
    suffix: 'secret',
    requests: [{ groups: [''], resources: ['secrets', 'serviceaccounts/token'], operations: ['*'] }],
    variables: {
      createsSecret: "request.operation == 'CREATE' && request.resource.resource == 'secrets'",
      // A server always fills the type in, and `admit` does not.
      secretType: fieldOr('dyn(object)', 'type', "'Opaque'"),
    },
    checks: [
      { holds: `variables.createsSecret && ${isItsOwn}`, attempt: THIS_REQUEST, remedy },
      {
        holds: "!variables.createsSecret || variables.secretType == 'Opaque'",
        attempt: text`create a Secret of the type ${'variables.secretType'}`,
        remedy,
      },
    ],
  };
}

export function onlyCaBundle(name: string): Policy {
  const target = text`${'request.resource.resource'} ${'request.name'}`;
  const ifItsOwn = (holds: Cel): Cel => `!variables.isItsOwn || ${holds}`;
  const changesOnly = (before: Cel, after: Cel, field: string): Cel =>
    `size(${unlisted(changedKeys(before, after), [field])}) == 0`;
  const isSame = [
    'o.name == n.name',
    changesOnly('o', 'n', 'clientConfig'),
    changesOnly('o.clientConfig', 'n.clientConfig', 'caBundle'),
  ].join(' && ');
  const metadata = onlyFields('metadata', [], target);
  return {
    suffix: 'ca-bundle',
    requests: [
      {
        groups: ['admissionregistration.k8s.io'],
        resources: ['mutatingwebhookconfigurations', 'validatingwebhookconfigurations'],
        operations: ['*'],
      },
    ],
    variables: {
      isItsOwn: `request.operation == 'UPDATE' && request.resource.resource == 'mutatingwebhookconfigurations' && request.name == ${quote(name)}`,
      before: listAt('dyn(oldObject)', 'webhooks'),
      after: listAt('dyn(object)', 'webhooks'),
    },
    checks: [
      { holds: 'variables.isItsOwn', attempt: THIS_REQUEST, remedy },
      { ...metadata, holds: ifItsOwn(metadata.holds), remedy },
      {
        holds: ifItsOwn(
          `variables.before.map(w, w.name) == variables.after.map(w, w.name) && variables.after.all(n, variables.before.exists(o, ${isSame}))`,
        ),
        attempt: text`change more than caBundle in ${target}`,
        remedy,
      },
    ],
  };
}
