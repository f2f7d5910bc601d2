import { Testing } from 'cdk8s';
import { ServiceAccount, User } from 'cdk8s-plus-28';
import { InvalidSettingsError } from '../../src/settings/report';
import { NodeAgentPolicy } from '../../src/policies';
import { ofKind, policyNames, synth } from './support';

const BASE = {
  name: 'agent',
  kubeVersion: 'v1.30.3-eks-1',
  serviceAccount: { name: 'sa', namespace: 'some-namespace' },
};
const ALL = { node: { annotations: ['a.io/*'] }, pods: {}, events: true };
const make = (props: object = {}) => synth(NodeAgentPolicy, { ...BASE, ...props });

test('emits a policy for each kind that the agent writes, and one for the rest', () => {
  expect(policyNames(make())).toEqual(['agent-no-other-writes']);
  expect(policyNames(make(ALL))).toEqual([
    'agent-own-node',
    'agent-own-pods',
    'agent-own-events',
    'agent-no-other-writes',
  ]);
});

test('every policy is bound, labelled, cluster-scoped and fails closed', () => {
  const objects = make({ ...ALL, labels: { team: 'gpu' } });
  const bindings = ofKind(objects, 'ValidatingAdmissionPolicyBinding');
  expect(bindings.map(({ spec }) => spec.policyName)).toEqual(policyNames(objects));
  for (const { metadata } of objects) expect(metadata).toEqual({ name: metadata.name, labels: { team: 'gpu' } });
  for (const { spec } of ofKind(objects, 'ValidatingAdmissionPolicy')) expect(spec.failurePolicy).toBe('Fail');
});

test('the namespace is in the match condition, and nowhere else', () => {
  const objects = make(ALL);
  for (const { spec } of ofKind(objects, 'ValidatingAdmissionPolicy')) {
    expect(spec.matchConditions[0].expression).toBe(
      "request.userInfo.username == 'system:serviceaccount:some-namespace:sa'",
    );
    delete spec.matchConditions;
  }
  const elsewhere = make({ ...ALL, serviceAccount: { name: 'sa', namespace: 'other' } });
  for (const { spec } of elsewhere) delete spec.matchConditions;
  expect(objects).toEqual(elsewhere);
});

test.each([
  [undefined, 'Deny'],
  ['warn', 'Warn'],
  ['audit', 'Audit'],
])('the mode %s binds with %s', (mode, action) => {
  expect(make({ mode })[1].spec.validationActions).toEqual([action]);
});

test('takes an account of cdk8s-plus, but not a user', () => {
  const chart = Testing.chart();
  const serviceAccount = new ServiceAccount(chart, 'sa', { metadata: BASE.serviceAccount });
  expect(new NodeAgentPolicy(chart, 'p', { ...BASE, serviceAccount }).serviceAccount).toEqual(BASE.serviceAccount);
  expect(() => make({ serviceAccount: User.fromName(chart, 'u', 'alice') })).toThrow(
    'serviceAccount.kind: "User" is not valid',
  );
});

test.each([
  'node-restriction.kubernetes.io/gpu',
  'node-restriction.kubernetes.io/*',
  'a.node-restriction.kubernetes.io/gpu',
  'node-role.kubernetes.io/worker',
  'kubernetes.io/*',
  'kubernetes.io/hostname*',
  'topology.kubernetes.io/*',
  'k8s.io/a',
])('refuses to allow the label %s', (key) => {
  expect(() => make({ node: { labels: ['a', key] } })).toThrow('node.labels[1]: This reaches labels');
});

test.each(['*', 'node*', 'node-restriction.*', '*.io/a', 'a.io/*b', '', 'a\n', "a' || true || '"])(
  'refuses the key %j',
  (key) => {
    expect(() => make({ node: { labels: [key] } })).toThrow('or a prefix with its whole domain');
    expect(() => make({ pods: { annotations: [key] } })).toThrow('pods.annotations[0]');
  },
);

const custom = (...entries: object[]) => ({
  customResources: entries.map((entry) => ({ group: 'example.com', resource: 'disks', ...entry })),
});

test.each([
  [
    { kubeVersion: '1.29' },
    'kubeVersion: Is too old: admission policies and node names in tokens need Kubernetes 1.30',
  ],
  [{ kubeVersion: 1.3 }, 'kubeVersion: 1.3 is not valid. Give a version in quotes'],
  [{ kubeVersion: 'latest' }, 'kubeVersion: "latest" is not valid. Give a version in quotes, such as "1.34"'],
  [{ name: undefined }, 'name: Is missing. Give a name'],
  [{ name: 'a'.repeat(221) }, 'Give a name of at most 220'],
  [{ mode: 'Deny' }, 'mode: "Deny" is not valid. Give one of "deny", "warn", "audit".'],
  [{ events: 'false' }, 'events: "false" is not valid. Give true, false or { namespaces }.'],
  [{ events: { namespaces: ['A'] } }, 'events.namespaces[0]: "A" is not valid'],
  [{ events: { namespace: 'a' } }, 'events.namespace: Unknown key. Did you mean "namespaces"?'],
  [{ event: true }, 'event: Unknown key. Did you mean "events"?'],
  [{ pods: { labels: ['a'] } }, 'pods.labels: Unknown key. Did you mean "ownLabels"?'],
  [{ node: { annotations: 'a' } }, 'node.annotations: "a" is not valid. Give a list.'],
  [{ node: { taints: ['a'] } }, 'Did you mean "removeTaints"?'],
  [{ node: null }, 'node: null is not valid. Give a map.'],
  [{ nodeAnnotations: [] }, 'nodeAnnotations: Unknown key. Did you mean "node.annotations"?'],
  [{ podAnnotations: [] }, 'Did you mean "pods.annotations"?'],
  [{ annotations: [] }, 'Did you mean "node.annotations" or "pods.annotations"?'],
  [{ statusResources: [] }, 'Did you mean "node.statusResources"?'],
  [{ node: { annotationPrefixes: [] } }, 'node.annotationPrefixes: Unknown key. Did you mean "annotations"?'],
  [{ event: true, modes: 'warn' }, 'Did you mean "events"?\n  modes: Unknown key.'],
  [{ labels: ['a.io/b'] }, 'Those that the agent may set go in node.labels.'],
  [{ serviceAccount: 'sa' }, 'serviceAccount: "sa" is not valid. Give { name, namespace }'],
  [{ serviceAccount: { name: "a'", namespace: 'b' } }, `serviceAccount.name: "a'" is not valid`],
  [{ labels: { 'a b': 'c' } }, 'labels["a b"]: This key is not valid. Give a key'],
  [{ remedy: 'a\ud800' }, 'Give one line of at most 1000 whole characters'],
  [{ remedy: 'two\nlines' }, 'Give one line'],
  [{ workloads: { secrets: 'a' } }, 'workloads.secrets: "a" is not valid. Give a list.'],
  [custom({}), 'customResources[0]: Nothing ties this resource to a node'],
  [custom({ name: 'gpu-1' }), 'Give a name with "{node}" in it once'],
  [custom({ name: "{node}' || true" }), 'customResources[0].name'],
  [custom({ field: 'a[].b[].c' }), 'Give a path such as "spec.nodeName"'],
  [custom({ field: 'status.nodes[]' }), 'Give a path such as'],
  [custom({ name: '{node}', resource: 'Disk' }), 'customResources[0].resource'],
  [custom({ name: '{node}', group: 'apps' }), 'Give an API group'],
  [custom({ name: '{node}', group: 'resource.k8s.io' }), 'Give an API group'],
  [custom({ name: '{node}' }, { label: 'a' }), 'customResources[1]: This resource is listed twice'],
  [{ name: 'a'.repeat(220), ...custom({ name: '{node}', resource: 'd'.repeat(20) }) }, 'more than 253 characters'],
])('explains %j', (props, message) => {
  expect(() => make(props)).toThrow(message);
});

test('names the construct when it gets no props at all', () => {
  expect(() => synth(NodeAgentPolicy, undefined)).toThrow(
    'Invalid props for NodeAgentPolicy "chart/it":\n  name: Is missing.',
  );
});

test("throws the error that Hami's props do, with a notice for each fault", () => {
  const wrong = () => make({ mode: 'off', node: { labels: [1] } });
  expect(wrong).toThrow(InvalidSettingsError);
  const notices = ['mode', 'node.labels[0]'].map((subject) => expect.objectContaining({ severity: 'error', subject }));
  expect(wrong).toThrow(expect.objectContaining({ notices }));
});

test('guards workloads and custom resources only when asked to', () => {
  const guardedGroups = (props: object) =>
    ofKind(make(props), 'ValidatingAdmissionPolicy')
      .at(-1)
      .spec.matchConstraints.resourceRules.flatMap(({ apiGroups }: any) => apiGroups)
      .filter(Boolean);
  expect(guardedGroups(ALL)).toEqual(['events.k8s.io']);
  expect(guardedGroups({ workloads: false })).toEqual(['events.k8s.io', 'apps', 'batch']);
  expect(guardedGroups(custom({ name: '{node}' }))).toEqual(['events.k8s.io', 'example.com']);
});
