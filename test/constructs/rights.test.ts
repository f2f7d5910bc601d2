import { fromProps } from '../support/hami';

const { objects, hami } = fromProps();
const certgen = 'kube-system/hami-admission';
const WEBHOOKS = 'mutatingwebhookconfigurations.admissionregistration.k8s.io';

test.each(['tokenreviews.authentication.k8s.io', 'subjectaccessreviews.authorization.k8s.io'])(
  "the scheduler's own role grants %s on 2.11 only",
  (review) => {
    const alone = (hamiVersion: string) =>
      fromProps({ hamiVersion, scheduler: { kubeScheduler: { enabled: false } } }).objects;
    expect(alone('2.11')).toAllow(hami.scheduler, 'create', review);
    expect(alone('2.10')).not.toAllow(hami.scheduler, 'create', review);
  },
);

test('the scheduler holds its own Lease only, and reads no other ConfigMaps', () => {
  const lease = (name: string) => ({ namespace: 'kube-system', name });
  expect(objects).toAllow(hami.scheduler, 'update', 'leases.coordination.k8s.io', lease('hami-scheduler'));
  expect(objects).not.toAllow(hami.scheduler, 'update', 'leases.coordination.k8s.io', lease('kube-controller-manager'));
  expect(objects).not.toAllow(hami.scheduler, 'list', 'configmaps', { namespace: 'kube-system', name: 'other' });
});

test('the scheduler can read dynamic resources without the built-in role', () => {
  const own = objects.filter(({ metadata }) => metadata.name !== 'hami-scheduler-kube');
  expect(own).toAllow(hami.scheduler, 'watch', 'resourceslices.resource.k8s.io');
});

test.each([
  ['create', 'pods'],
  ['update', 'pods'],
  ['update', 'nodes'],
  ['list', 'nodes'],
  ['patch', 'nodes/status'],
])('the plugin cannot %s %s', (verb, resource) => {
  expect(objects).not.toAllow(hami.devicePlugin, verb, resource);
});

test('the plugin patches any Node, which the webhook tests for, and writes events in default', () => {
  expect(objects).toAllow(hami.devicePlugin, 'patch', 'nodes');
  expect(objects).toAllow(hami.devicePlugin, 'create', 'events', { namespace: 'default' });
  expect(objects).not.toAllow(hami.devicePlugin, 'create', 'events', { namespace: 'kube-system' });
});

test.each([{ reportNodeCapacity: true }, { nodeConfig: [{ name: 'gpu-1', reportnodecapacity: true }] }])(
  'the plugin may write node status with %j',
  (devicePlugin) => {
    const install = fromProps({ devicePlugin });
    expect(install.objects).toAllow(hami.devicePlugin, 'patch', 'nodes/status');
    expect(JSON.stringify(install.all('ValidatingAdmissionPolicy'))).toContain('nvidia.com/gpumem');
  },
);

test("the Jobs reach only their own Secret and HAMi's webhook", () => {
  expect(objects).toAllow(certgen, 'get', 'secrets', { namespace: 'kube-system', name: 'hami-scheduler-tls' });
  expect(objects).not.toAllow(certgen, 'get', 'secrets', { namespace: 'kube-system', name: 'other' });
  expect(objects).toAllow(certgen, 'update', WEBHOOKS, { name: 'hami-webhook' });
  expect(objects).not.toAllow(certgen, 'update', WEBHOOKS, { name: 'other' });
});

describe('admission policies', () => {
  const actions = (props: Parameters<typeof fromProps>[0]) =>
    new Set(
      fromProps(props)
        .all('ValidatingAdmissionPolicyBinding')
        .flatMap(({ spec }) => spec.validationActions),
    );

  test('follow the mode', () => {
    expect(actions({ kubeVersion: '1.30' })).toContain('Deny');
    expect(actions({ admissionPolicies: { mode: 'warn' } })).toContain('Warn');
    expect(actions({ admissionPolicies: { mode: 'warn' } })).not.toContain('Deny');
    expect(actions({ admissionPolicies: { mode: 'audit' } })).toEqual(new Set(['Audit']));
    expect(actions({ admissionPolicies: { enabled: false } }).size).toBe(0);
  });

  test('are left out of 1.29, with a warning', () => {
    const install = fromProps({ kubeVersion: '1.29' });
    expect(install.all('ValidatingAdmissionPolicy')).toEqual([]);
    expect(install.told).toMatch(/warning: admissionPolicies: Admission policies need Kubernetes 1.30/);
  });
});
