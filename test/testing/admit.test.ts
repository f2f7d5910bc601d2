// That `admit` answers as an API server does is tested in the cluster suite, on every row of its write tables.
import { admit, AdmissionRequest, matchers } from '../../src/testing';
import { fromProps } from '../support/hami';

expect.extend(matchers);

const node = (name: string, annotations = {}) => ({
  apiVersion: 'v1',
  kind: 'Node',
  metadata: { name, annotations },
  spec: {},
});
const CONFIG_MAP = { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'a', namespace: 'team' } };
const CREATE = { user: 'alice', object: CONFIG_MAP };
const EVERYTHING = { apiGroups: ['*'], apiVersions: ['*'], operations: ['*'], resources: ['*/*'] };

function policy(expression: string, spec = {}, binding = {}) {
  const head = { apiVersion: 'admissionregistration.k8s.io/v1', metadata: { name: 'p' } };
  return [
    {
      ...head,
      kind: 'ValidatingAdmissionPolicy',
      spec: { matchConstraints: { resourceRules: [EVERYTHING] }, validations: [{ expression }], ...spec },
    },
    {
      ...head,
      kind: 'ValidatingAdmissionPolicyBinding',
      spec: { policyName: 'p', validationActions: ['Deny'], ...binding },
    },
  ];
}

describe("HAMi's own policies", () => {
  const { objects, hami } = fromProps();
  const register = (name: string): AdmissionRequest => ({
    user: hami.devicePlugin,
    node: 'gpu-1',
    oldObject: node(name),
    object: node(name, { 'hami.io/node-nvidia-register': '[]' }),
  });

  test('follow the user and the node', () => {
    expect(objects).toAdmit(register('gpu-1'));
    expect(objects).toDeny(register('gpu-2'), 'on node gpu-1 may not update Node gpu-2');
    expect(objects).toDeny({ ...register('gpu-1'), node: undefined }, /no node in its token/);
    expect(objects).toDeny({ ...register('gpu-2'), user: 'kube-system/hami-device-plugin' });
    expect(objects).toAdmit({ ...register('gpu-2'), user: 'alice' });
  });

  test('a failing matcher says which message denies the request', () => {
    expect(() => expect(objects).toAdmit(register('gpu-2'))).toThrow(/own-node: .* may not update Node gpu-2/);
    expect(() => expect(objects).toDeny(register('gpu-2'), 'a label')).toThrow(/says "a label", but:\n.*Node gpu-2/);
    expect(() => expect(objects).not.toDeny(register('gpu-2'))).toThrow('Expected no such denial');
    expect(() => expect(objects).toDeny(register('gpu-1'))).toThrow('but it is admitted');
  });

  test('a misspelt ServiceAccount throws, where it would be admitted', () => {
    expect(() => admit(objects, { ...register('gpu-2'), user: 'kube-system/hami-plugin' })).toThrow(
      /no ServiceAccount kube-system\/hami-plugin. They hold: .*hami-device-plugin/,
    );
  });
});

test('a denial has the first failure, and warnings and audits have all', () => {
  const validations = [
    { expression: 'false', messageExpression: "'one ' + request.name" },
    { expression: 'false', messageExpression: "' '", message: 'two' },
    { expression: '1 > 2' },
  ];
  const messages = (...validationActions: string[]) => {
    const { admitted, ...lists } = admit(policy('', { validations }, { validationActions }), CREATE);
    return [admitted, ...Object.values(lists).map((list) => list.map(({ message }) => message))];
  };
  const all = ['one a', 'two', 'failed expression: 1 > 2'];
  expect(messages('Deny')).toEqual([false, ['one a'], [], []]);
  expect(messages('Deny', 'Audit')).toEqual([false, ['one a'], [], all]);
  expect(messages('Warn')).toEqual([true, [], all, []]);
});

test('parameters come from the objects', () => {
  const [spec, binding] = [
    { paramKind: { apiVersion: 'v1', kind: 'ConfigMap' } },
    { paramRef: { name: 'a', parameterNotFoundAction: 'Allow' } },
  ];
  const objects = policy('params.data.user == request.userInfo.username', spec, binding);
  expect([...objects, { ...CONFIG_MAP, data: { user: 'alice' } }]).toAdmit(CREATE);
  expect([...objects, { ...CONFIG_MAP, data: { user: 'bob' } }]).toDeny(CREATE);
  expect(() => admit(objects, CREATE)).toThrow('the parameters that its binding p names are not among the objects');
});

test('a variable is evaluated only when it is read, and a false condition outweighs a broken one', () => {
  expect(policy('true', { variables: [{ name: 'v', expression: 'object.absent' }] })).toAdmit(CREATE);
  const matchConditions = ['object.absent', 'false'].map((expression) => ({ name: 'c', expression }));
  expect(policy('false', { matchConditions })).toAdmit(CREATE);
});

test.each([
  ['networking.k8s.io/v1', 'NetworkPolicy', 'networkpolicies'],
  ['networking.k8s.io/v1', 'Ingress', 'ingresses'],
  ['rbac.authorization.k8s.io/v1', 'Role', 'roles'],
  ['policy/v1', 'Eviction', 'pods'],
])('the resource of %s %s is %s', (apiVersion, kind, plural) => {
  const object = { ...CONFIG_MAP, apiVersion, kind };
  expect(policy(`request.resource.resource != '${plural}'`)).toDeny({ user: 'alice', object });
});

describe('throws, with or without .not, on', () => {
  const selected = { matchResources: { namespaceSelector: { matchLabels: { tenant: 'yes' } } } };
  const olderApi = { matchConstraints: { resourceRules: [{ ...EVERYTHING, apiVersions: ['v1beta1'] }] } };

  test.each<[string, object[], object, string]>([
    ['bad syntax', policy('1 +'), {}, 'spec.validations[0].expression: '],
    ['an unknown function that is never reached', policy("true || isURL('a')"), {}, 'isURL() is not supported'],
    ['an unknown name', policy('!has(objekt.data)'), {}, 'objekt is not declared'],
    ['an unknown variable', policy('variables.absent'), {}, 'variables.absent is not declared'],
    [
      'an absent field, even if failures are ignored',
      policy('object.data.a', { failurePolicy: 'Ignore' }),
      {},
      'no such key: data',
    ],
    ['a result of another type', policy("'yes'"), {}, 'the result is not a boolean'],
    ['a conversion that the server refuses', policy("int('') == 0"), {}, 'cannot convert "" to a number'],
    ['a broken condition', policy('true', { matchConditions: [{ expression: 'object.a' }] }), {}, 'matchConditions[0]'],
    [
      'a broken message',
      policy('', { validations: [{ expression: 'false', messageExpression: 'object.a' }] }),
      {},
      'messageExpression',
    ],
    [
      'a selector on an unknown namespace',
      policy('true', {}, selected),
      {},
      'labels of the namespace team are not known',
    ],
    ['an unknown namespaceObject', policy('has(namespaceObject.metadata)'), {}, 'namespace team are not known'],
    ['an object that a server would convert', policy('true', olderApi), {}, 'another API version'],
    ['a binding without its policy', policy('true').slice(1), {}, 'is not among the objects'],
    [
      "a kubelet's permissions",
      policy("authorizer.requestResource.check('get').allowed()"),
      { groups: ['system:nodes'] },
      'Node authorizer',
    ],
    ['a misspelt field', [], { oldobject: {} }, 'Did you mean "oldObject"?'],
    ['no user', [], { user: undefined }, 'has no user'],
    ['a patch', [], { operation: 'PATCH' }, '"PATCH" is not an operation'],
    ['an update of nothing', [], { operation: 'UPDATE' }, 'needs object and oldObject, but it has object'],
    ['an object without a kind', [], { object: { metadata: {} } }, 'with an apiVersion and a kind'],
    ['an object without a namespace', [], { object: { ...CONFIG_MAP, metadata: { name: 'a' } } }, 'has no namespace'],
    ['an unknown kind', [], { object: { apiVersion: 'example.com/v1', kind: 'Mouse' } }, "Give the request's resource"],
    ['a singular resource', [], { resource: 'pod/status' }, '"pod" is not a core resource'],
  ])('%s', (_, objects, change, message) => {
    const request = { ...CREATE, ...change };
    expect(() => expect(objects).toAdmit(request)).toThrow(message);
    expect(() => expect(objects).not.toAdmit(request)).toThrow(message);
  });
});
