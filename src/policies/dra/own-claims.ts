import { noneOf, Policy, Requests } from '../admission-policy';
import { isNoneOf, listAt, text } from '../cel';
import { HAS_NODE_CLAIM, OWN_NODE } from '../node/agent';
import { listChanges, onlyFields } from '../node/changes';
import { DRA_GROUP } from './api';

export const CLAIM_STATUS_UPDATES: Requests = {
  groups: [DRA_GROUP],
  resources: ['resourceclaims/status'],
  operations: ['UPDATE'],
};

/** What the `associated-node:` verbs mean from Kubernetes 1.36, for servers before it. */
export function ownClaimsPolicy(drivers: readonly string[]): Policy {
  const target = text`ResourceClaim ${'request.namespace'}/${'request.name'}`;
  const namesOwnNode = `f.key == 'metadata.name' && f.operator == 'In' && has(f.values) && f.values == [${OWN_NODE}]`;
  const selectsOwnNode = `!has(t.matchExpressions) && has(t.matchFields) && size(t.matchFields) == 1 && t.matchFields.all(f, ${namesOwnNode})`;
  return {
    suffix: 'own-claims',
    requests: [CLAIM_STATUS_UPDATES],
    variables: {
      ...listChanges('devices', 'status.devices'),
      terms: listAt('dyn(oldObject)', 'status.allocation.nodeSelector.nodeSelectorTerms'),
    },
    checks: [
      HAS_NODE_CLAIM,
      onlyFields('metadata', [], target),
      onlyFields('status', ['devices'], target),
      {
        holds: `size(variables.devices) == 0 || (size(variables.terms) == 1 && variables.terms.all(t, ${selectsOwnNode}))`,
        attempt: text`report on devices of ${target}, which is not allocated to that node alone`,
        remedy: 'Leave such claims to a controller with an account of its own.',
      },
      noneOf(
        'otherDrivers',
        `variables.devices.map(d, d.driver).filter(d, ${isNoneOf('d', drivers)})`,
        (driver) => text`change the status of a device of ${driver} in ${target}`,
        `It may report only for ${drivers.join(' and ')}: keep the entries of other drivers as they are.`,
      ),
    ],
  };
}
