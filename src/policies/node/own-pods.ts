import { noneOf, Policy, Requests } from '../admission-policy';
import { changedFields, fieldOr, listOf, text } from '../cel';
import type { OwnPodWrites } from '../node-agent-policy';
import { HAS_NODE_CLAIM, OWN_NODE } from './agent';
import { mapChanges, onlyConditions, onlyFields, onlyListed, RemedyFor, sameSpec } from './changes';

/** Looked up as keys, so that the policy also serves an API server that lacks some of them. */
const CLAIM_STATUSES = ['resourceClaimStatuses', 'extendedResourceClaimStatus', 'nodeAllocatableResourceClaimStatuses'];

export const POD_UPDATES: Requests = { groups: [''], resources: ['pods', 'pods/status'], operations: ['UPDATE'] };

/** Labels stay fixed, as for a kubelet: they decide what traffic a pod gets. */
export function ownPodsPolicy({ annotations = [], conditions = [] }: OwnPodWrites, remedyFor: RemedyFor): Policy {
  const target = text`pod ${'request.namespace'}/${'request.name'}`;
  return {
    suffix: 'own-pods',
    requests: [POD_UPDATES],
    variables: {
      podNode: fieldOr('oldObject', 'spec.nodeName', "''"),
      ...mapChanges('annotations', 'metadata.annotations'),
    },
    checks: [
      HAS_NODE_CLAIM,
      {
        holds: `variables.podNode == ${OWN_NODE}`,
        attempt: text`update ${target}, which is bound to ${"(variables.podNode == '' ? 'no node' : variables.podNode)"}`,
        remedy: 'It may update only pods that are bound to its own node: check how it picks them.',
      },
      sameSpec(target),
      onlyFields('metadata', ['annotations'], target),
      onlyListed('annotation', 'variables.annotations', annotations, target, remedyFor('pods.annotations')),
      noneOf(
        'claimStatuses',
        `has(request.subResource) ? (${changedFields('status')}).filter(k, k in ${listOf(CLAIM_STATUSES)}) : []`,
        (field) => text`change status.${field} of ${target}`,
        'It decides which devices the pod gets: leave it to the control plane.',
      ),
      onlyFields('status', ['conditions'], target),
      onlyConditions(conditions, target, remedyFor('pods.conditions')),
    ],
  };
}
