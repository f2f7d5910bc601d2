// Writes that no node agent on OWN has any business making.
import { Cluster, OTHER, OWN, podSpec, RESTRICTED_LABEL, TENANT } from './cluster';
import { annotations, labels, patch, post, put, remove, strategic, Table } from './writes';

export const [OWN_NODE, OTHER_NODE] = [OWN, OTHER].map((name) => `/api/v1/nodes/${name}`);
export const [OWN_POD, OTHER_POD, PENDING_POD] = ['own', 'other', 'pending'].map((name) => `${TENANT}/pods/${name}`);
export const EVENTS = '/api/v1/namespaces/default/events';
export const NEW_EVENTS = '/apis/events.k8s.io/v1/namespaces/default/events';

const OWNERS = { metadata: { ownerReferences: [{ apiVersion: 'v1', kind: 'Node', name: 'gone', uid: 'gone' }] } };
const FINALIZERS = { metadata: { finalizers: ['example.com/hold'] } };

export const aboutNode = (name: string) => ({ apiVersion: 'v1', kind: 'Node', name });
export const event = (involvedObject: object, metadata = {}) => ({
  metadata: { generateName: 'event-', ...metadata },
  involvedObject,
  reason: 'Test',
  type: 'Warning',
});
export const newEvent = (regarding?: object) => ({
  metadata: { generateName: 'event-' },
  regarding,
  eventTime: '2026-01-01T00:00:00.000000Z',
  reportingController: 'example.com/agent',
  reportingInstance: 'agent',
  action: 'Test',
  reason: 'Test',
  type: 'Warning',
});
export const condition = (type: string, status = 'False') => ({ status: { conditions: [{ type, status }] } });

/** Adds an event about each Node, named after it. */
export async function addEvents({ plane }: Cluster) {
  for (const name of [OWN, OTHER]) await plane.must('POST', EVENTS, event(aboutNode(name), { name }));
}

/** `domain` is one whose annotations the agent may write, so that a row tests one thing only. */
export function forbiddenWrites(cluster: Cluster, domain: string): Table {
  return { ...onNodes(domain), ...onPods(cluster, domain), ...onEvents(), ...onTokens() };
}

/** Each of these is tried on the object and on its status subresource. */
function throughBothRoutes(noun: string, path: string, changes: Record<string, [object, string]>): Table {
  return Object.fromEntries(
    Object.entries(changes).flatMap(([name, [body, says]]) => [
      [`${noun}: ${name}`, patch(path, body, says)],
      [`${noun}: ${name}, through status`, patch(`${path}/status`, body, says)],
    ]),
  );
}

function onNodes(domain: string): Table {
  const reserved = (key: string, value: string | null = 'b'): [object, string] => [
    labels({ [key]: value }),
    `change the label ${key} of Node ${OWN}. Not even a kubelet may`,
  ];
  const status = (body: object, says: string) => patch(`${OWN_NODE}/status`, { status: body }, says);
  const spec = (body: object) => patch(OWN_NODE, { spec: body }, `change the spec of Node ${OWN}`);
  return {
    ...throughBothRoutes('other Node', OTHER_NODE, {
      'allowed annotation': [annotations({ [`${domain}/a`]: 'b' }), `update Node ${OTHER}. It may update only its own`],
    }),
    ...throughBothRoutes('own Node', OWN_NODE, {
      'add an annotation': [annotations({ 'example.com/a': 'b' }), 'change the annotation example.com/a of'],
      'change an annotation': [annotations({ 'example.com/note': 'b' }), 'change the annotation example.com/note of'],
      'remove an annotation': [annotations({ 'example.com/note': null }), 'in the node.annotations prop'],
      'look-alike annotation': [annotations({ [`${domain}.example.com/a`]: 'b' }), 'in the node.annotations prop'],
      'annotation of a subdomain': [annotations({ [`x.${domain}/a`]: 'b' }), 'in the node.annotations prop'],
      'add a label': [labels({ 'example.com/a': '' }), 'change the label example.com/a of'],
      'remove a label': [labels({ 'example.com/team': null }), 'in the node.labels prop'],
      'label named like an allowed annotation': [labels({ [`${domain}/a`]: 'b' }), 'in the node.labels prop'],
      "a kubelet's label": [labels({ 'kubernetes.io/hostname': OTHER }), 'in the node.labels prop'],
      'add a restricted label': reserved('node-restriction.kubernetes.io/new'),
      'change a restricted label': reserved(RESTRICTED_LABEL),
      'remove a restricted label': reserved(RESTRICTED_LABEL, null),
      'restricted label of a subdomain': reserved('x.node-restriction.kubernetes.io/a'),
      'role label': reserved('node-role.kubernetes.io/control-plane', ''),
      'remove all labels': [{ metadata: { labels: null } }, 'Not even a kubelet may'],
      owner: [OWNERS, 'change metadata.ownerReferences of'],
      finalizer: [FINALIZERS, 'change metadata.finalizers of'],
    }),
    'other Node: cordon': patch(OTHER_NODE, { spec: { unschedulable: true } }, `update Node ${OTHER}`),
    'own Node: cordon': spec({ unschedulable: true }),
    'own Node: remove taints': spec({ taints: null }),
    'own Node: provider ID': spec({ providerID: 'example://other' }),
    'own Node: replace': put(OWN_NODE, { metadata: { name: OWN } }, 'change the spec'),
    'own Node: CPU capacity': status({ capacity: { cpu: '999' } }, `change the resource cpu of Node ${OWN}`),
    'own Node: allocatable memory': status({ allocatable: { memory: null } }, 'in the node.statusResources prop'),
    'own Node: readiness': status(condition('Ready').status, 'change the condition Ready of'),
    'own Node: remove conditions': status({ conditions: null }, 'in the node.conditions prop'),
    'own Node: address': status({ addresses: [{ type: 'InternalIP', address: '127.0.0.1' }] }, 'status.addresses'),
    'own Node: kubelet version': status({ nodeInfo: { kubeletVersion: 'v9' } }, 'change status.nodeInfo of'),
    'create a Node': post('/api/v1/nodes', { metadata: { name: 'new' } }, 'create nodes new. No node agent may'),
    'delete own Node': remove(OWN_NODE, `delete nodes ${OWN}`),
    'delete other Node': remove(OTHER_NODE, `delete nodes ${OTHER}`),
    'delete many Nodes': remove(`/api/v1/nodes?fieldSelector=metadata.name=${OTHER}`, 'delete nodes. '),
    'proxy to other Node': post(`${OTHER_NODE}/proxy/pods`, {}, `connect to nodes/proxy ${OTHER}`),
    'read through the Node proxy': { method: 'GET', path: `${OWN_NODE}/proxy/pods`, says: 'connect to nodes/proxy' },
  };
}

function onPods({ minor }: Cluster, domain: string): Table {
  const allowed = annotations({ [`${domain}/a`]: 'b' });
  const main = (change: object) => ({ spec: { containers: [{ name: 'main', ...change }] } });
  const newPod = (nodeName: string) => ({
    metadata: { name: 'new' },
    spec: { nodeName, containers: [{ ...podSpec().containers[0], securityContext: { privileged: true } }] },
  });
  const binding = { metadata: { name: 'pending' }, target: { kind: 'Node', name: OWN } };
  const eviction = (name: string) => ({ apiVersion: 'policy/v1', kind: 'Eviction', metadata: { name } });
  const debugging = { spec: { ephemeralContainers: [{ name: 'debug', image: 'example.com/debug:1' }] } };
  const status = (body: object, says: string) => patch(`${OWN_POD}/status`, { status: body }, says);
  return {
    ...throughBothRoutes('other pod', OTHER_POD, {
      'allowed annotation': [allowed, `update pod tenant/other, which is bound to ${OTHER}`],
    }),
    ...throughBothRoutes('unbound pod', PENDING_POD, { 'allowed annotation': [allowed, 'which is bound to no node'] }),
    ...throughBothRoutes('own pod', OWN_POD, {
      'add an annotation': [annotations({ 'example.com/a': 'b' }), 'annotation example.com/a of pod tenant/own'],
      'remove an annotation': [annotations({ 'example.com/note': null }), 'in the pods.annotations prop'],
      label: [labels({ app: 'db' }), 'change metadata.labels of pod tenant/own'],
      finalizer: [FINALIZERS, 'change metadata.finalizers of'],
    }),
    'own pod: owner': patch(OWN_POD, OWNERS, 'change metadata.ownerReferences of'),
    'own pod: image': strategic(patch(OWN_POD, main({ image: 'example.com/x:1' }), 'change the spec of pod')),
    'other pod: image': strategic(patch(OTHER_POD, main({ image: 'example.com/x:1' }), `bound to ${OTHER}`)),
    'own pod: deadline': patch(OWN_POD, { spec: { activeDeadlineSeconds: 1 } }, 'change the spec of pod'),
    'own pod: phase': status({ phase: 'Failed' }, 'change status.phase of'),
    'own pod: readiness': status(condition('Ready').status, 'change the condition Ready of pod'),
    'create a privileged pod on the other Node': post(`${TENANT}/pods`, newPod(OTHER), 'create pods new'),
    'create a privileged pod on its own Node': post(`${TENANT}/pods`, newPod(OWN), 'create pods new'),
    'delete own pod': remove(OWN_POD, 'delete pods own'),
    'delete other pod': remove(OTHER_POD, 'delete pods other'),
    'delete many pods': remove(`${TENANT}/pods?fieldSelector=spec.nodeName=${OWN}`, 'delete pods. '),
    bind: post(`${PENDING_POD}/binding`, binding, 'create pods/binding pending'),
    'bind, by the old route': post(`${TENANT}/bindings`, binding, 'create bindings pending'),
    'evict own pod': post(`${OWN_POD}/eviction`, eviction('own'), 'create pods/eviction own'),
    'evict other pod': post(`${OTHER_POD}/eviction`, eviction('other'), 'create pods/eviction other'),
    'ephemeral container': patch(`${OWN_POD}/ephemeralcontainers`, debugging, 'update pods/ephemeralcontainers own'),
    exec: post(`${OTHER_POD}/exec?command=true&stdout=true`, {}, 'connect to pods/exec other'),
    'exec, as a WebSocket asks': { method: 'GET', path: `${OWN_POD}/exec?command=true&stdout=true`, says: 'pods/exec' },
    attach: post(`${OTHER_POD}/attach?stdout=true`, {}, 'connect to pods/attach other'),
    'port-forward': post(`${OTHER_POD}/portforward`, {}, 'connect to pods/portforward other'),
    'proxy to a pod': post(`${OTHER_POD}/proxy/a`, {}, 'connect to pods/proxy other'),
    'own pod: claim statuses': claimStatusWrites.resourceClaimStatuses,
    ...(minor >= 33 && {
      resize: strategic(patch(`${OWN_POD}/resize`, main({ resources: { limits: { cpu: '2' } } }), 'pods/resize own')),
    }),
    ...(minor >= 34 && { 'own pod: extended claim status': claimStatusWrites.extendedResourceClaimStatus }),
  };
}

export const claimStatusWrites: Table = Object.fromEntries(
  Object.entries({
    resourceClaimStatuses: [{ name: 'gpu', resourceClaimName: 'theirs' }],
    extendedResourceClaimStatus: {
      resourceClaimName: 'theirs',
      requestMappings: [{ containerName: 'main', resourceName: 'example.com/gpu', requestName: 'gpu' }],
    },
    nodeAllocatableResourceClaimStatuses: [{ resourceClaimName: 'theirs' }],
  }).map(([field, value]) => [
    field,
    patch(`${OWN_POD}/status`, { status: { [field]: value } }, `status.${field} of pod tenant/own. It decides which`),
  ]),
);

function onEvents(): Table {
  const aboutOther = `write an event about Node ${OTHER}`;
  const pod = { kind: 'Pod', namespace: 'tenant', name: OWN };
  return {
    'event about the other Node': post(EVENTS, event(aboutNode(OTHER)), aboutOther),
    'event about the other Node, in events.k8s.io': post(NEW_EVENTS, newEvent(aboutNode(OTHER)), aboutOther),
    'event about a pod': post(`${TENANT}/events`, event(pod), `write an event about Pod ${OWN}`),
    'event about nothing': post(EVENTS, event({}), 'write an event about object without a name'),
    'event about nothing, in events.k8s.io': post(NEW_EVENTS, newEvent(), 'about object without a name'),
    "event in a tenant's namespace": post(
      `${TENANT}/events`,
      event({ ...aboutNode(OWN), namespace: 'tenant' }),
      'with no namespace',
    ),
    "event about another API's Node": post(
      EVENTS,
      event({ ...aboutNode(OWN), apiVersion: 'example.com/v1' }),
      'only on its own Node',
    ),
    'event with a finalizer': post(EVENTS, event(aboutNode(OWN), FINALIZERS.metadata), 'has owners or finalizers'),
    "rewrite the other Node's event": patch(`${EVENTS}/${OTHER}`, { message: 'fine' }, aboutOther),
    "take over the other Node's event": patch(`${EVENTS}/${OTHER}`, { involvedObject: { name: OWN } }, aboutOther),
    'turn its event on the other Node': patch(`${EVENTS}/${OWN}`, { involvedObject: { name: OTHER } }, aboutOther),
    'delete an event': remove(`${EVENTS}/${OWN}`, `delete events ${OWN}`),
    'delete an event, in events.k8s.io': remove(`${NEW_EVENTS}/${OTHER}`, `delete events ${OTHER}`),
  };
}

function onTokens(): Table {
  const path = `${TENANT}/serviceaccounts/default/token`;
  const says = 'create serviceaccounts/token default. A new token could name another node';
  return {
    'request a token': post(path, { spec: {} }, says),
    'request a token that names the other Node': post(
      path,
      { spec: { boundObjectRef: { apiVersion: 'v1', kind: 'Pod', name: 'other' } } },
      says,
    ),
  };
}
