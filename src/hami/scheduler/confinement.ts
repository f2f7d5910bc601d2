// What the scheduler's ServiceAccount may do to Nodes and pods. Its RBAC has to let it patch all of them.
import { Check, noneOf, Policy, Requests } from '../../policies/admission-policy';
import { Cel, changedFields, fieldOr, listOf, rarelyChangedKeys, text, unlisted } from '../../policies/cel';
import { RESOURCE, THIS_REQUEST } from '../../policies/node/agent';
import { listChanges, mapChanges, onlyFields, onlyListed, sameSpec } from '../../policies/node/changes';
import { NODES_AND_PODS } from '../../policies/node/confine';
import { CONTROLLER_REMEDY as remedy } from '../common/confinement';

/** Annotations stay open, because each vendor has its own, under any domain or none. */
const HAMI_LABELS = ['hami.io/*'];
/** The API server adds these to a binding from Kubernetes 1.33, with the PodTopologyLabelsAdmission gate. */
const TOPOLOGY_LABELS = ['topology.kubernetes.io/*', 'topology.k8s.io/*', 'kubernetes.io/hostname'];

// These two name what is denied, so that a kube-scheduler that writes a new field still schedules.
const OTHERS_STATUS = [
  ...['phase', 'podIP', 'podIPs', 'hostIP', 'hostIPs', 'resourceClaimStatuses'],
  ...['containerStatuses', 'initContainerStatuses', 'ephemeralContainerStatuses'],
];
const KUBELET_CONDITIONS = ['Ready', 'ContainersReady', 'Initialized', 'PodReadyToStartContainers'];

const UPDATES: Requests = { groups: [''], resources: ['nodes', 'pods', 'pods/status'], operations: ['UPDATE'] };
const PREEMPTION: readonly Requests[] = [
  { groups: [''], resources: ['pods'], operations: ['DELETE'] },
  { groups: [''], resources: ['pods/eviction'], operations: ['CREATE'] },
];

const TARGET: Cel = `(request.resource.resource == 'nodes' ? ${text`Node ${'request.name'}`} : ${text`pod ${'request.namespace'}/${'request.name'}`})`;

function statusKeeps(variable: string, changed: Cel, kept: readonly string[], attempt: (name: Cel) => Cel): Check {
  return noneOf(
    variable,
    `has(request.subResource) ? (${changed}).filter(k, k in ${listOf(kept)}) : []`,
    attempt,
    remedy,
  );
}

const updates: Policy = {
  suffix: 'updates',
  requests: [UPDATES],
  variables: {
    ...mapChanges('labels', 'metadata.labels'),
    // Otherwise a pod with enough labels would exceed CEL's cost limit, and so could not be preempted.
    labels: rarelyChangedKeys('variables.labelsBefore', 'variables.labelsAfter'),
    ...listChanges('conditions', 'status.conditions'),
  },
  checks: [
    { ...sameSpec(TARGET), remedy },
    { ...onlyFields('metadata', ['labels', 'annotations'], TARGET), remedy },
    onlyListed('label', 'variables.labels', HAMI_LABELS, TARGET, remedy),
    statusKeeps(
      'statusFields',
      changedFields('status'),
      OTHERS_STATUS,
      (field) => text`change status.${field} of ${TARGET}`,
    ),
    statusKeeps(
      'conditionTypes',
      'variables.conditions.map(c, c.type)',
      KUBELET_CONDITIONS,
      (type) => text`change the condition ${type} of ${TARGET}`,
    ),
  ],
};

const noOtherWrites: Policy = {
  suffix: 'no-other-writes',
  requests: [NODES_AND_PODS],
  except: [UPDATES, ...PREEMPTION],
  variables: { isBinding: `(${RESOURCE}) in ['pods/binding', 'bindings']` },
  checks: [
    { holds: 'variables.isBinding', attempt: THIS_REQUEST, remedy },
    // The API server copies a binding's labels to the pod.
    noneOf(
      'labels',
      `variables.isBinding ? ${unlisted(fieldOr('object', 'metadata.labels', '{}'), [...HAMI_LABELS, ...TOPOLOGY_LABELS])} : []`,
      (key) => text`set the label ${key} through a binding`,
      remedy,
    ),
  ],
};

export const SCHEDULER_POLICIES: readonly Policy[] = [updates, noOtherWrites];
