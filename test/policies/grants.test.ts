import { Testing } from 'cdk8s';
import { Group, ServiceAccount, User } from 'cdk8s-plus-28';
import {
  DeviceStatusGrant,
  KubeletTokenAudienceGrant,
  PodCertificateSignerGrant,
  PodCertificateSignerPolicy,
  ResourceClaimBindingGrant,
  ResourcePoolStatusGrant,
} from '../../src/policies';
import { synth } from './support';

const apiGroup = 'rbac.authorization.k8s.io';
const subjects = [{ kind: 'User', name: 'alice' }];

test('subjects of cdk8s-plus and plain ones give the same binding', () => {
  const chart = Testing.chart();
  const account = { name: 'a', namespace: 'b' };
  const plus = [
    User.fromName(chart, 'u', 'alice'),
    Group.fromName(chart, 'g', 'ops'),
    ServiceAccount.fromServiceAccountName(chart, 's', 'a', { namespaceName: 'b' }),
  ];
  const plain = [...subjects, { kind: 'Group', name: 'ops' }, { kind: 'ServiceAccount', ...account }];
  for (const given of [plus, plain]) {
    expect(synth(ResourcePoolStatusGrant, { name: 'g', subjects: given })[1].subjects).toEqual([
      { apiGroup, kind: 'User', name: 'alice' },
      { apiGroup, kind: 'Group', name: 'ops' },
      { kind: 'ServiceAccount', ...account },
    ]);
  }
});

test('a signer grant in a namespace is a Role for all kubelets, with ":" in the signer', () => {
  const [role, binding] = synth(PodCertificateSignerGrant, {
    name: 'g',
    signerNames: ['example.com/a'],
    namespace: 'n',
    serviceAccountNames: ['sa'],
  });
  expect(role).toMatchObject({ kind: 'Role', metadata: { name: 'g', namespace: 'n' } });
  expect(role.rules).toEqual([
    {
      apiGroups: ['certificates.k8s.io'],
      resources: ['example.com:a'],
      resourceNames: ['sa'],
      verbs: ['request-serviceaccounts-podcertificate-signer'],
    },
  ]);
  expect(binding).toMatchObject({
    kind: 'RoleBinding',
    roleRef: { kind: 'Role', name: 'g' },
    subjects: [{ kind: 'Group', name: 'system:nodes' }],
  });
});

test("a grant without a namespace does not take the chart's", () => {
  const objects = synth(KubeletTokenAudienceGrant, { name: 'g', audiences: ['*'] });
  expect(objects.map(({ kind, metadata }) => [kind, metadata])).toEqual([
    ['ClusterRole', { name: 'g' }],
    ['ClusterRoleBinding', { name: 'g' }],
  ]);
});

test.each<[any, object, string]>([
  [ResourceClaimBindingGrant, { subjects, namespace: 'a' }, 'namespace: Unknown key'],
  [ResourceClaimBindingGrant, { subjects: [] }, 'Give a list with at least one item.'],
  [ResourceClaimBindingGrant, { subjects: ['alice'] }, 'subjects[0]: "alice" is not valid. Give { kind, name }'],
  [ResourceClaimBindingGrant, { subjects: [{ kind: 'user', name: 'a' }] }, 'subjects[0].kind: "user" is not valid'],
  [
    ResourceClaimBindingGrant,
    { subjects: [{ kind: 'ServiceAccount', name: 'a' }] },
    'subjects[0].namespace: Is missing',
  ],
  [
    ResourceClaimBindingGrant,
    { subjects: [{ kind: 'User', name: 'a', namespace: 'b' }] },
    'only a ServiceAccount has a namespace',
  ],
  [DeviceStatusGrant, { subjects, driverName: 'a.io' }, 'nodes: Is missing. Give one of "arbitrary", "associated".'],
  [KubeletTokenAudienceGrant, { audiences: ['*.example.com'] }, 'RBAC has no patterns'],
  [
    KubeletTokenAudienceGrant,
    { audiences: ['a'], serviceAccountNames: [] },
    'serviceAccountNames: This list is not valid here',
  ],
  [PodCertificateSignerGrant, { signerNames: ['example.com/*'] }, 'Give a signer such as'],
  [PodCertificateSignerPolicy, { kubeVersion: '1.33' }, 'pod certificates need Kubernetes 1.34 or later'],
  [PodCertificateSignerPolicy, { kubeVersion: '1.37' }, 'Remove the policy, and keep the grants.'],
])('%p explains %j', (Kind, props, message) => {
  expect(() => synth(Kind, { name: 'g', ...props })).toThrow(message);
});
