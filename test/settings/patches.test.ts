import { JsonPatch, Testing } from 'cdk8s';
import { Hami, Notice } from '../../src';
import { KUBE_VERSION } from '../support/hami';
import { outputOf } from './support';

const POD = '/spec/template/spec';
const patching = (...patch: object[]) =>
  outputOf({ patches: [{ target: { kind: 'Deployment', name: 'hami-scheduler' }, patch }] });
const add = (path: string, value: unknown) => ({ op: 'add', path, value });

test.each([
  [add('/spec/replicas', 'two'), /spec\.replicas of Deployment\/hami-scheduler is "two", .* Give a whole number/],
  [add(`${POD}/containers/0/resources`, { limits: { memory: '1 GB' } }), /limits\.memory .* Give a quantity/],
  [add(`${POD}/volumes/-`, { name: 'a', emptyDir: [] }), /volumes\[\d\]\.emptyDir .* is a list/],
])('a wrong type is refused, under the operation that wrote it: %j', async (operation, message) => {
  const { objects, stderr } = await patching(add('/spec/paused', false), operation, add('/spec/minReadySeconds', 1));
  expect(stderr).toMatch(new RegExp(`^error: .*patches\\[0\\]\\.patch\\[1\\]: .*${message.source}`, 'm'));
  expect(objects).toEqual([]);
});

test.each([
  [add(`${POD}/topologySpreadConstraint`, []), /is no field in .* Did you mean "topologySpreadConstraints"/],
  [add(`${POD}/dnsPolicy`, 'Cluster'), /dnsPolicy .* Give one of ClusterFirst/],
  [add(`${POD}/readinessGates`, [{}]), /conditionType .* is missing/],
])('what a newer server may take is a warning: %j', async (operation, message) => {
  const { objects, stderr } = await patching(operation);
  expect(stderr).toMatch(new RegExp(`^warning: .*${message.source}`, 'm'));
  expect(objects).not.toEqual([]);
});

test('only the result counts', async () => {
  const { stderr } = await patching(add('/spec/draft', 3), {
    op: 'move',
    from: '/spec/draft',
    path: '/spec/minReadySeconds',
  });
  expect(stderr).not.toMatch(/warning|error/);
});

test('every generated object fits the schema', async () => {
  const values = { 'devicePlugin.numaRefit.enabled': true, 'scheduler.replicas': 2, 'selinux.enabled': true };
  const patches = (await outputOf(values)).objects.map(({ kind, metadata }) => ({
    target: { kind, name: metadata.name.replace(/-[0-9a-f]{8}$/, '') },
    patch: [add('/metadata/labels/a', 'b')],
  }));
  expect((await outputOf({ ...values, patches })).stderr).not.toMatch(/warning|error/);
});

test('copies that double an object stop at the size of a request', async () => {
  const doublings = Array.from({ length: 30 }, (_, index) => ({
    op: 'copy',
    from: '/spec',
    path: `/spec/copy${index}`,
  }));
  expect((await patching(...doublings)).stderr).toMatch(/^error: .*would be over 3 MiB/m);
});

test('copies that nest an object stop at a depth', async () => {
  const nestings = Array(200).fill({ op: 'copy', from: '/metadata/labels', path: '/metadata/labels/inner' });
  expect((await patching(...nestings)).stderr).toMatch(/^error: .*nested past 100 levels/m);
});

describe('addJsonPatch', () => {
  function synthWith(patch: JsonPatch) {
    const [chart, notices] = [Testing.chart(), [] as Notice[]];
    const hami = new Hami(chart, 'hami', { kubeVersion: KUBE_VERSION, onNotice: (notice) => notices.push(notice) });
    hami.scheduler.deployment.addJsonPatch(patch);
    Testing.synth(chart);
    Testing.synth(chart);
    return notices.filter(({ id }) => id === 'patched-field').map(({ message }) => message);
  }

  test('fails the synth for a wrong type', () => {
    expect(() => synthWith(JsonPatch.add('/spec/paused', 'no'))).toThrow(/spec\.paused of Deployment/);
  });

  test('warns once of an unknown field', () => {
    expect(synthWith(JsonPatch.add('/spec/pause', true))).toEqual([expect.stringContaining('Did you mean "paused"?')]);
  });
});
