import { Check, noneOf, Policy, Requests } from '../admission-policy';
import { Cel, changedFields, listAt, text, unlisted } from '../cel';
import { HAS_NODE_CLAIM, OWN_NODE } from './agent';
import { mapChanges, NEVER_ALLOWED, onlyConditions, onlyFields, onlyListed, RemedyFor, sameSpec } from './changes';
import { isReservedLabelInCel } from './kubelet-labels';
import { OwnNodeWrites } from './writes';

export const NODE_UPDATES: Requests = { groups: [''], resources: ['nodes', 'nodes/status'], operations: ['UPDATE'] };

/** The status subresource can write metadata too, so both get every check. */
export function ownNodePolicy(writes: OwnNodeWrites, remedyFor: RemedyFor): Policy {
  const { annotations = [], labels = [], statusResources = [], conditions = [], removeTaints = [] } = writes;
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
      ...(removeTaints.length > 0 ? onlyRemovesTaints(removeTaints, target, remedyFor) : [sameSpec(target)]),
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

function onlyRemovesTaints(keys: readonly string[], target: Cel, remedyFor: RemedyFor): Check[] {
  const [before, after] = ['oldObject', 'object'].map((root) => listAt(`dyn(${root})`, 'spec.taints'));
  return [
    {
      holds: `size(${unlisted(changedFields('spec'), ['taints'])}) == 0`,
      attempt: text`change the spec of ${target}`,
      remedy: NEVER_ALLOWED,
    },
    noneOf(
      'addedTaints',
      `${after}.filter(t, !(t in ${before})).map(t, t.key)`,
      (key) => text`add or change the taint ${key} of ${target}`,
      NEVER_ALLOWED,
    ),
    noneOf(
      'removedTaints',
      unlisted(`${before}.filter(t, !(t in ${after})).map(t, t.key)`, keys),
      (key) => text`remove the taint ${key} of ${target}`,
      remedyFor('node.removeTaints'),
    ),
  ];
}
