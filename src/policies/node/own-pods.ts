import { Check, noneOf, Policy, Requests } from '../admission-policy';
import { Cel, changedFields, fieldOr, listOf, text } from '../cel';
import { HAS_NODE_CLAIM, OWN_NODE, OWN_POD_UID } from './agent';
import { mapChanges, onlyConditions, onlyFields, onlyListed, RemedyFor, sameSpec } from './changes';
import { OwnPodWrites } from './writes';

/** Looked up as keys, so that the policy also serves an API server that lacks some of them. */
const CLAIM_STATUSES = ['resourceClaimStatuses', 'extendedResourceClaimStatus', 'nodeAllocatableResourceClaimStatuses'];

export const POD_UPDATES: Requests = { groups: [''], resources: ['pods', 'pods/status'], operations: ['UPDATE'] };

/** The labels of other pods stay fixed, as for a kubelet: they decide what traffic a pod gets. */
export function ownPodsPolicy(writes: OwnPodWrites, remedyFor: RemedyFor): Policy {
  const { annotations = [], conditions = [], ownLabels = [] } = writes;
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
      ...(ownLabels.length > 0
        ? [onlyFields('metadata', ['annotations', 'labels'], target), ...onlyOwnLabels(ownLabels, target, remedyFor)]
        : [onlyFields('metadata', ['annotations'], target)]),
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

function onlyOwnLabels(keys: readonly string[], target: Cel, remedyFor: RemedyFor): Check[] {
  return [
    {
      variables: mapChanges('labels', 'metadata.labels'),
      holds: `size(variables.labels) == 0 || dyn(oldObject.metadata).uid == ${OWN_POD_UID}`,
      attempt: text`change metadata.labels of ${target}`,
      remedy: 'It may label only its own pod: check that it takes the name from metadata.name.',
    },
    onlyListed('label', 'variables.labels', keys, target, remedyFor('pods.ownLabels')),
  ];
}
