// What the policies refuse and admit is tested on real API servers, in test/cluster/policies/suites/tenants.ts.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { HamiProps } from '../../src';
import { cli, scratch } from '../support/command';
import { fromProps, fromValues, propErrors, refusal } from '../support/hami';

const namespaceSelector = { matchLabels: { tenant: 'true' } };
const withQuota = (amounts: object, more = {}) => ({ tenants: { namespaceSelector, quotas: { a: amounts } }, ...more });

function create(limits: object, spec = {}, namespace = 'a') {
  const containers = [{ name: 'main', resources: { limits } }];
  const object = { apiVersion: 'v1', kind: 'Pod', metadata: { name: 'p', namespace }, spec: { containers, ...spec } };
  return { user: 'alice', object, namespaceLabels: namespaceSelector.matchLabels };
}

test('nothing is generated without it', () => {
  expect(JSON.stringify(fromProps().objects)).not.toMatch(/tenant|ResourceQuota/);
});

test.each<[string, object, RegExp]>([
  ['no selector', { tenants: { mode: 'warn' } }, /^tenants.namespaceSelector: Is required/],
  ['an empty selector', { tenants: { namespaceSelector: { matchLabels: {} } } }, /cannot be empty/],
  ['Kubernetes 1.29', { kubeVersion: '1.29', tenants: { namespaceSelector } }, /came in Kubernetes 1.30/],
  ['a unit', withQuota({ 'nvidia.com/gpumem': '8Gi' }), /gpumem"\]: .*without a unit/],
  ['a misspelt resource', withQuota({ 'nvidia.com/gpu-mem': 1 }), /Write nvidia.com\/gpumem\.$/],
  ['a count', withQuota({ 'nvidia.com/gpu': 1 }), /Write nvidia.com\/gpumem or nvidia.com\/gpucores\.$/],
  ['requests', withQuota({ 'requests.nvidia.com/gpumem': 1 }), /Write nvidia.com\/gpumem\.$/],
  ['a vendor with only a count', withQuota({ 'birentech.com/gpu': 1 }), /Use a ResourceQuota of your own/],
  ['a vendor that is off', withQuota({ 'huawei.com/Ascend910B3-memory': 1 }), /vendors that are on/],
  ['0 on HAMi 2.9', withQuota({ 'nvidia.com/gpumem': 0 }, { hamiVersion: '2.9' }), /2.9 ignores a quota of 0/],
  ['another vendor on HAMi 2.9', withQuota({ 'hygon.com/dcumem': 1 }, { hamiVersion: '2.9' }), /2.9 ignores/],
  ['one resource twice', withQuota({ 'nvidia.com/gpumem': 1, 'limits.nvidia.com/gpumem': 2 }), /has two quotas/],
  [
    'the old name of a renamed resource',
    withQuota({ 'nvidia.com/gpumem': 1 }, { devices: { nvidia: { resourceMemoryName: 'nvidia.com/vgpumem' } } }),
    /Write nvidia.com\/vgpumem\.$/,
  ],
])('refuses %s', (_, props, error) => {
  expect(propErrors(props)).toEqual([expect.stringMatching(error)]);
});

test.each<[string, object, string]>([
  ["HAMi's own namespace", { namespace: 'a' }, "This is HAMi's own namespace"],
  [
    'a namespace that the webhook skips',
    { webhook: { excludedNamespaces: ['a'] } },
    'The webhook skips this namespace',
  ],
])('warns of a quota in %s', (_, more, warning) => {
  expect(fromProps(withQuota({ 'nvidia.com/gpumem': 1 }, more) as HamiProps).told).toContain(warning);
});

test('values give quotas in the keys that HAMi counts, which the checks accept', async () => {
  const quotas = { a: { 'nvidia.com/gpumem': 40000, 'limits.nvidia.com/gpucores': 0 }, b: { 'amd.com/gpumem': '64' } };
  const install = await fromValues({ tenants: { namespaceSelector, quotas } });
  expect(install.all('ResourceQuota').map(({ metadata, spec }) => [metadata.namespace, spec.hard])).toEqual([
    ['a', { 'limits.nvidia.com/gpumem': '40000', 'limits.nvidia.com/gpucores': '0' }],
    ['b', { 'limits.amd.com/gpumem': '64' }],
  ]);
  expect(install.objects).toBeConsistent({ strict: true });
});

test('an error in values names the line', async () => {
  const values =
    'tenants:\n  namespaceSelector: { matchLabels: { a: b } }\n  quotas:\n    a:\n      nvidia.com/gpu: 1\n';
  expect(await refusal(values)).toMatch(/1\.yaml:5: tenants\.quotas\.a\["nvidia.com\/gpu"\]: HAMi counts only/);
});

test('naming the plugin as a writer of bookings does not pass for confining it', () => {
  const { told } = fromProps({ tenants: { namespaceSelector }, admissionPolicies: { enabled: false } });
  expect(told).toContain('agent-unconfined');
});

test("HAMi's own namespace is left out, whatever its labels", () => {
  const { objects } = fromProps({ tenants: { namespaceSelector } });
  const request = (namespace: string) => create({ 'nvidia.com/gpu': 1 }, { nodeName: 'n' }, namespace);
  expect(objects).toDeny(request('a'), 'with a nodeName');
  expect(objects).toAdmit(request('kube-system'));
});

test("a pod must name HAMi's scheduler itself only where no webhook would", () => {
  const request = create({ 'nvidia.com/gpu': 1 });
  expect(fromProps({ tenants: { namespaceSelector } }).objects).toAdmit(request);
  const { objects } = fromProps({ tenants: { namespaceSelector }, webhook: { enabled: false } });
  expect(objects).toDeny(request, 'Write schedulerName: hami-scheduler');
  expect(objects).toAdmit(create({ 'nvidia.com/gpu': 1 }, { schedulerName: 'hami-scheduler' }));
});

test('the names come from a raw device config, which need not have NVIDIA', () => {
  const rawConfig = 'hygon: { resourceCountName: a.io/n, resourceMemoryName: a.io/mem, memoryFactor: 1024 }';
  const props = { tenants: { namespaceSelector }, devices: { rawConfig }, devicePlugin: { enabled: false } };
  const { objects } = fromProps(props);
  expect(objects).toDeny(create({ 'a.io/n': 1, 'a.io/mem': 8192 }), 'units of 1024 MiB. For 8 GiB, write 8.');
  expect(objects).toAdmit(create({ 'a.io/n': 1, 'a.io/mem': 8, 'nvidia.com/gpumem': '8Gi' }));
});

test('a chart that has only these policies still asks for Kubernetes 1.30', async () => {
  const values = { tenants: { namespaceSelector }, admissionPolicies: { enabled: false } };
  const folder = scratch({ 'values.json': JSON.stringify(values) });
  await cli(['chart', '-f', join(folder, 'values.json'), '--kube-version', 'v1.34.3', '-o', join(folder, 'chart')]);
  expect(readFileSync(join(folder, 'chart/Chart.yaml'), 'utf8')).toMatch(/kubeVersion: .*>=1\.30\.0-0/);
});
