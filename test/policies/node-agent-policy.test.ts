import { Testing } from 'cdk8s';
import { ServiceAccount, User } from 'cdk8s-plus-28';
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
  expect(() => make({ serviceAccount: User.fromName(chart, 'u', 'alice') })).toThrow('serviceAccount.kind: is "User"');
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
  expect(() => make({ node: { labels: ['a', key] } })).toThrow(`node.labels[1]: is "${key}", which reaches labels`);
});

test.each(['*', 'node*', 'node-restriction.*', '*.io/a', 'a.io/*b', '', 'a\n', "a' || true || '"])(
  'refuses the key %j',
  (key) => {
    expect(() => make({ node: { labels: [key] } })).toThrow('or a prefix with its whole domain');
    expect(() => make({ pods: { annotations: [key] } })).toThrow('pods.annotations[0]');
  },
);

test.each([
  [
    { kubeVersion: '1.29' },
    'kubeVersion: is "1.29", but admission policies and node names in tokens need Kubernetes 1.30',
  ],
  [{ kubeVersion: 1.3 }, 'kubeVersion: is 1.3. Give a version in quotes'],
  [{ kubeVersion: 'latest' }, 'kubeVersion: is "latest". Give a version such as "1.34"'],
  [{ name: undefined }, 'name: is missing. Give a string.'],
  [{ name: 'a'.repeat(221) }, 'of at most 220 characters'],
  [{ mode: 'Deny' }, 'mode: is "Deny". Give one of "deny", "warn", "audit".'],
  [{ events: 'false' }, 'events: is not valid. Give true, false or { namespaces }.'],
  [{ event: true }, 'props: has no prop "event". Did you mean "events"?'],
  [{ pods: { labels: ['a'] } }, 'pods: has no prop "labels". Did you mean "ownLabels"?'],
  [{ node: { annotations: 'a' } }, 'node.annotations: is "a". Give an array.'],
  [{ node: null }, 'node: is null. Give what it may change, such as { annotations'],
  [{ nodeAnnotations: [] }, 'has no prop "nodeAnnotations". Did you mean "node.annotations"?'],
  [{ podAnnotations: [] }, 'Did you mean "pods.annotations"?'],
  [{ annotations: [] }, 'Did you mean "node.annotations" or "pods.annotations"?'],
  [{ statusResources: [] }, 'Did you mean "node.statusResources"?'],
  [{ node: { annotationPrefixes: [] } }, 'node: has no prop "annotationPrefixes". Did you mean "annotations"?'],
  [{ event: true, modes: 'warn' }, 'Did you mean "events"?\n  props: has no prop "modes"'],
  [{ labels: ['a.io/b'] }, 'Those that the agent may set go in node.labels.'],
  [{ serviceAccount: 'sa' }, 'serviceAccount: is "sa". Give { name, namespace }'],
  [{ remedy: 'a\ud800' }, 'remedy: holds half of a character'],
  [{ serviceAccount: { name: "a'", namespace: 'b' } }, `serviceAccount.name: is "a'"`],
  [{ labels: { 'a b': 'c' } }, 'labels["a b"]: is "a b". Give a key'],
  [{ remedy: 'two\nlines' }, 'Give one line of text'],
])('explains %j', (props, message) => {
  expect(() => make(props)).toThrow(message);
});

test('names the construct when it gets no props at all', () => {
  expect(() => synth(NodeAgentPolicy, undefined)).toThrow(
    'Invalid props for NodeAgentPolicy "chart/it":\n  props: is missing.',
  );
});
