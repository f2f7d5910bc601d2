import { noneOf, Policy, Requests } from '../admission-policy';
import { text } from '../cel';
import type { OwnNodeWrites } from '../node-agent-policy';
import { HAS_NODE_CLAIM, OWN_NODE } from './agent';
import { mapChanges, onlyConditions, onlyFields, onlyListed, RemedyFor, sameSpec } from './changes';
import { isReservedLabelInCel } from './kubelet-labels';

export const NODE_UPDATES: Requests = { groups: [''], resources: ['nodes', 'nodes/status'], operations: ['UPDATE'] };

/** The status subresource can write metadata too, so both get every check. */
export function ownNodePolicy(writes: OwnNodeWrites, remedyFor: RemedyFor): Policy {
  const { annotations = [], labels = [], statusResources = [], conditions = [] } = writes;
  const target = text`Node ${'request.name'}`;
  const resources = '(has(request.subResource) ? variables.capacity + variables.allocatable : [])';
  return {
    suffix: 'own-node',
    requests: [NODE_UPDATES],
    variables: {
      ...mapChanges('labels', 'metadata.labels'),
      ...mapChanges('annotations', 'metadata.annotations'),
      ...mapChanges('capacity', 'status.capacity'),
      ...mapChanges('allocatable', 'status.allocatable'),
    },
    checks: [
      HAS_NODE_CLAIM,
      {
        holds: `request.name == ${OWN_NODE}`,
        attempt: text`update ${target}`,
        remedy: 'It may update only its own Node: check that it takes its node name from spec.nodeName.',
      },
      sameSpec(target),
      onlyFields('metadata', ['labels', 'annotations'], target),
      noneOf(
        'reservedLabels',
        `variables.labels.filter(k, ${isReservedLabelInCel('k')})`,
        (key) => text`change the label ${key} of ${target}`,
        'Not even a kubelet may: have an administrator set it.',
      ),
      onlyListed('label', 'variables.labels', labels, target, remedyFor('node.labels')),
      onlyListed('annotation', 'variables.annotations', annotations, target, remedyFor('node.annotations')),
      onlyFields('status', ['capacity', 'allocatable', 'conditions'], target),
      onlyListed('resource', resources, statusResources, target, remedyFor('node.statusResources')),
      onlyConditions(conditions, target, remedyFor('node.conditions')),
    ],
  };
}
