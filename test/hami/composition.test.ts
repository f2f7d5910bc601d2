import { ApiObject, App, Chart, JsonPatch, Testing } from 'cdk8s';
import {
  ConsistencyChecks,
  Hami,
  HamiProps,
  InvalidSettingsError,
  NodeAgentPolicy,
  Notice,
  propsFromValues,
} from '../../src';
import { scratch } from '../support/command';
import { fromProps, fromValues, Install, KUBE_VERSION } from '../support/hami';

const kubeVersion = KUBE_VERSION;
const install = (chart: Chart, props: Partial<HamiProps> = {}) =>
  new Hami(chart, 'hami', { kubeVersion, onNotice: () => {}, ...props });
const lonePolicy = (chart: Chart) =>
  new NodeAgentPolicy(chart, 'policy', {
    name: 'agent',
    kubeVersion,
    serviceAccount: { name: 'agnet', namespace: 'a' },
  });
const brokenDeployment = (chart: Chart) =>
  new ApiObject(chart, 'mine', {
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: { name: 'mine', namespace: 'a' },
    spec: {
      selector: { matchLabels: { app: 'mine' } },
      template: {
        metadata: { labels: { app: 'other' } },
        spec: { containers: [{ name: 'c', image: 'example.com/c:1' }] },
      },
    },
  });
const account = (chart: Chart, name: string) =>
  new ApiObject(chart, name, { apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name, namespace: 'a' } });

describe("components' objects", () => {
  test.each<[string, string, (hami: Hami) => ApiObject]>([
    ['Deployment', 'hami-scheduler', (hami) => hami.scheduler.deployment],
    ['Service', 'hami-scheduler', (hami) => hami.scheduler.service.apiObject],
    ['DaemonSet', 'hami-device-plugin', (hami) => hami.devicePlugin.daemonSet],
    ['Service', 'hami-device-plugin-monitor', (hami) => hami.devicePlugin.service.apiObject],
    ['DaemonSet', 'hami-mock-device-plugin', (hami) => hami.mockDevicePlugin.daemonSet],
    ['MutatingWebhookConfiguration', 'hami-webhook', (hami) => hami.webhook.configuration],
    ['ConfigMap', 'hami-scheduler-device', (hami) => hami.deviceConfig.configMap],
  ])('%s %s takes a patch and a dependency', (kind, name, member) => {
    const chart = Testing.chart();
    const object = member(install(chart, { mockDevicePlugin: true }));
    object.addJsonPatch(JsonPatch.add('/metadata/labels/team', 'ml'));
    object.addDependency(account(chart, 'first'));
    const { objects } = new Install(Testing.synth(chart));
    const at = objects.findIndex((one) => one.kind === kind && one.metadata.name === name);
    expect(objects[at].metadata.labels.team).toBe('ml');
    expect(objects.findIndex((one) => one.metadata.name === 'first')).toBeLessThan(at);
  });

  test('a webhook that is off says so', () => {
    expect(() => install(Testing.chart(), { webhook: { enabled: false } }).webhook).toThrow(
      /Set webhook.enabled to true/,
    );
  });

  test("the device config's checksum is the one that restarts HAMi's own pods", () => {
    const output = fromProps({ devices: { nvidia: { memoryFactor: 10 } } });
    const { name, key, checksum, nvidia } = output.hami.deviceConfig;
    expect(output.find('ConfigMap', name).data[key]).toMatch(/memoryFactor: 10/);
    expect(output.template('device-plugin').metadata.annotations['checksum/hami-scheduler-device-config']).toBe(
      checksum,
    );
    expect(checksum).not.toBe(fromProps().hami.deviceConfig.checksum);
    expect(nvidia).toMatchObject({ resourceMemoryName: 'nvidia.com/gpumem', memoryFactor: 10 });
  });

  test('a checksum that a later patch makes stale fails the synth', () => {
    const chart = Testing.chart();
    const { deviceConfig } = install(chart);
    expect(deviceConfig.checksum).toMatch(/^[0-9a-f]{64}$/);
    deviceConfig.configMap.addJsonPatch(JsonPatch.add('/data/more', 'text'));
    expect(() => Testing.synth(chart)).toThrow(/patched after deviceConfig.checksum was read/);
  });
});

describe('ConsistencyChecks', () => {
  test('finds a misspelt ServiceAccount in a Chart without HAMi', () => {
    const chart = Testing.chart();
    lonePolicy(chart);
    account(chart, 'agent');
    const told: Notice[] = [];
    new ConsistencyChecks(chart, 'checks', { onNotice: (notice) => told.push(notice) });
    Testing.synth(chart);
    expect(told).toContainEqual(
      expect.objectContaining({ id: 'policy-account', message: expect.stringMatching(/agnet/) }),
    );
  });

  test("does not blame HAMi for the user's own object", () => {
    const chart = Testing.chart();
    install(chart);
    brokenDeployment(chart);
    expect(() => Testing.synth(chart)).toThrow(/This Chart's objects are not consistent:\n[^]*Deployment a\/mine/);
  });

  test("runs the user's rules once, beside Hami's own checks and waivers", () => {
    const chart = Testing.chart();
    const told: Notice[] = [];
    install(chart, { checks: { waivers: [{ rule: 'no-jobs', reason: 'It ends.', name: 'absent' }] } });
    const check = (objects: readonly any[]) =>
      objects
        .filter(({ kind }) => kind === 'Deployment')
        .map((object) => ({ object, severity: 'warning' as const, message: 'Mine.' }));
    new ConsistencyChecks(chart, 'checks', {
      rules: [{ id: 'no-jobs', fix: 'Ask us.', check }],
      onNotice: (notice) => told.push(notice),
    });
    Testing.synth(chart);
    expect(told.filter(({ severity }) => severity === 'warning')).toMatchObject([
      { id: 'no-jobs', subject: 'Deployment/hami-scheduler', chart: 'test' },
      { id: 'unused-waiver' },
    ]);
  });

  test('Hami can switch its own off, and says what that leaves without effect', () => {
    const chart = Testing.chart();
    const hami = install(chart, { checks: { enabled: false, external: [{ kind: 'Secret', name: 'a' }] } });
    brokenDeployment(chart);
    expect(() => Testing.synth(chart)).not.toThrow();
    expect(hami.notices).toMatchObject([{ id: 'no-effect', subject: 'checks.enabled' }]);
  });

  test('among several Charts, sees a change made between two synths', () => {
    const app = new App({ outdir: scratch() });
    const [one] = ['one', 'two'].map((id) => install(new Chart(app, id)));
    app.synth();
    one.scheduler.deployment.addJsonPatch(JsonPatch.replace('/spec/template/spec/serviceAccountName', 'other'));
    expect(() => app.synth()).toThrow(/\[one\] This Chart's objects are not consistent/);
  });
});

describe('notices', () => {
  const EVERYWHERE = { devicePlugin: { nodeSelector: {} } };
  const waiver = (more = {}) => ({ waivers: [{ rule: 'plugin-on-every-node', reason: 'All have GPUs.', ...more }] });

  test('carry an id and their Chart, and print both', () => {
    const warn = jest.spyOn(console, 'warn').mockImplementation(() => {});
    const hami = new Hami(new Chart(new App(), 'eu'), 'hami', { kubeVersion, ...EVERYWHERE });
    expect(hami.notices).toMatchObject([{ id: 'plugin-on-every-node', chart: 'eu' }]);
    expect(warn.mock.calls).toEqual([
      [expect.stringMatching(/nodeSelector: .* \[plugin-on-every-node\] \(in Chart eu\)$/)],
    ]);
    warn.mockRestore();
  });

  test.each([
    [{}, []],
    [{ name: 'devicePlugin.nodeSelector' }, []],
    [{ name: 'scheduler.nodeSelector' }, ['plugin-on-every-node', 'unused-waiver']],
  ])('a waiver with %j leaves %j', (scope, left) => {
    const { notices } = fromProps({ ...EVERYWHERE, checks: waiver(scope) });
    expect(notices.filter(({ severity }) => severity === 'warning').map(({ id }) => id)).toEqual(left);
  });

  test('are waived in values files, those about keys too', async () => {
    const waivers = [...waiver().waivers, { rule: 'renamed-key', reason: 'Shared with an older cluster.' }];
    const values = { resourceName: 'a.io/gpu', devicePlugin: { nvidiaNodeSelector: null } };
    expect((await fromValues(values)).stderr.match(/\[[a-z-]+\]/g)).toEqual([
      '[renamed-key]',
      '[plugin-on-every-node]',
    ]);
    expect((await fromValues({ ...values, checks: { waivers } })).stderr).toBe('');
  });

  test('an error cannot be waived', () => {
    const checks = { waivers: [{ rule: 'webhook-fails-open', reason: 'We know.' }] };
    const props = { checks, webhook: { failurePolicy: 'Fail' }, tls: { source: 'certgen', image: { tag: 'v1.1.1' } } };
    expect(() => install(Testing.chart(), props as Partial<HamiProps>)).toThrow(InvalidSettingsError);
  });
});

describe('propsFromValues', () => {
  const BASE = 'resourceName: a.io/gpu\nscheduler:\n  replicas: 2\n  certManager: { enabled: true }\n';
  const OVER = { scheduler: { replicas: 3 }, global: { imageTag: 'v2.10.0' } };

  test('gives the objects that synth does, and tells each notice once', async () => {
    const told: Notice[] = [];
    const file = `${scratch({ 'values.yaml': BASE })}/values.yaml`;
    const props = propsFromValues([file, OVER], { kubeVersion, namespace: 'gpu', onNotice: (one) => told.push(one) });
    expect(props).toMatchObject({ scheduler: { replicas: 3 }, tls: { source: 'cert-manager' }, namespace: 'gpu' });
    expect(told).toMatchObject([{ id: 'renamed-key', location: `${file}:1` }]);
    const output = fromProps(props);
    expect(output.objects).toEqual((await fromValues([BASE, OVER], '-n', 'gpu')).objects);
    expect(output.hami.notices).toEqual([]);
  });

  test('a waiver that it has used is not left for Hami to call unused', () => {
    const waivers = [{ rule: 'renamed-key', reason: 'Later.' }];
    const onNotice = jest.fn();
    const props = propsFromValues(
      { resourceName: 'a.io/gpu', checks: { waivers } },
      { kubeVersion, hamiVersion: '2.11', onNotice },
    );
    expect([onNotice.mock.calls, fromProps(props).hami.notices]).toEqual([[], []]);
  });

  test.each([
    ['scheduler:\n  replica: 2\n', { kubeVersion }, /values.yaml:2: scheduler.replica: Unknown key. Did you mean/],
    ['{}', {}, /kubeVersion: Is required/],
  ])('names the place of a fault in %j', (text, options, message) => {
    expect(() => propsFromValues(`${scratch({ 'values.yaml': text })}/values.yaml`, options)).toThrow(message);
  });

  test('names a file that is missing', () => {
    expect(() => propsFromValues(`${scratch()}/absent.yaml`, { kubeVersion })).toThrow(/absent.yaml: Cannot be read/);
  });
});
