import { parse } from 'yaml';
import { AscendProps, HamiProps } from '../../src';
import { cli } from '../support/command';
import { EXTENDER, fromProps, fromValues, propErrors } from '../support/hami';

const ASCEND = 'ascend-device-plugin';
const withPlugin = (ascend: AscendProps = {}, rest: Partial<HamiProps> = {}) =>
  fromProps({ devices: { ascend: { plugin: true, ...ascend } }, ...rest });
type Output = ReturnType<typeof withPlugin>;

/** The file behind one of the plugin's flags. */
function fileOf(output: Output, flag: string) {
  const path = output.flags(ASCEND)[flag];
  const { data, metadata } = output.find('ConfigMap', output.mounts(ASCEND)[path].configMap.name);
  return { name: metadata.name, content: parse(data[path.slice(1)]) };
}

test("switches its vendor on, and shares the scheduler's device config", () => {
  const output = withPlugin();
  expect(output.flags(EXTENDER)['--enable-ascend']).toBe('true');
  expect(fileOf(output, '--config_file').name).toBe(output.hami.deviceConfig.name);
  expect(output.file('device-config.yaml').vnpus.plugin).toBeUndefined();
  expect(output.find('RuntimeClass', 'ascend').handler).toBe('ascend');
  expect(output.hami.ascendPlugin.daemonSet.name).toBe('hami-ascend-device-plugin');
  expect(output.hami.notices).toEqual([]);
  expect(output.notices.filter(({ severity }) => severity === 'warning')).toEqual([]);
});

test('rolls when either of its files changes', () => {
  const annotations = (ascend: AscendProps) => JSON.stringify(withPlugin(ascend).template(ASCEND).metadata.annotations);
  const variants: AscendProps[] = [{}, { runtimeClassName: 'npu' }, { plugin: { nodes: [{ name: 'a' }] } }];
  expect(new Set(variants.map(annotations)).size).toBe(3);
});

describe.each(['2.9', '2.10', '2.11'])('on HAMi %s', (hamiVersion) => {
  test.each([
    ['template', false],
    ['hami-core', true],
  ] as const)('the mode %s reaches the plugin, and only hami-core has metrics', (hamiVnpuMode, isCore) => {
    const output = withPlugin({ hamiVnpuMode, runtimeClassName: 'npu' }, { hamiVersion, serviceMonitors: true });
    expect(fileOf(output, '--config_file').content.vnpus.hamiVnpuCore ?? false).toBe(isCore);
    expect(output.all('Service').some(({ metadata }) => metadata.name === 'hami-ascend-monitor')).toBe(isCore);
    expect(output.all('ServiceMonitor').some(({ metadata }) => /ascend/.test(metadata.name))).toBe(isCore);
    expect(output.find('ClusterRole', 'hami-ascend-device-plugin').rules[0].verbs.includes('watch')).toBe(isCore);
    expect(output.find('RuntimeClass').metadata.name).toBe('npu');
    expect(output.notices.filter(({ severity }) => severity === 'warning')).toEqual([]);
  });
});

test("on 2.11 the old field stays out of the scheduler's file, and a notice tells of the copy", () => {
  const output = withPlugin({ hamiVnpuMode: 'hami-core' });
  const shared = parse(output.find('ConfigMap', 'hami-scheduler-device').data['device-config.yaml']).vnpus;
  expect(shared.hamiVnpuCore).toBeUndefined();
  expect(fileOf(output, '--config_file').content.vnpus).toEqual({ ...shared, hamiVnpuCore: true });
  expect(output.hami.notices).toMatchObject([{ id: 'ascend-own-config' }]);
});

test("a node's entry keeps the vendor's mode unless it states its own", () => {
  const nodes = [
    { name: 'a', vDeviceCount: 8 },
    { name: 'b', hamiVnpuCore: false },
  ];
  expect(fileOf(withPlugin({ hamiVnpuMode: 'hami-core', plugin: { nodes } }), '--node_config_file').content).toEqual({
    nodes: [
      { name: 'a', 'hami-vnpu-core': true, vDeviceCount: 8 },
      { name: 'b', 'hami-vnpu-core': false },
    ],
  });
});

test.each([
  [{ enabled: false, plugin: true }, /plugin.enabled: HAMi does not schedule Ascend.* devices.ascend.enabled/],
  [{ hamiVnpuMode: 'enpu', plugin: true }, /hamiVnpuMode: The plugin v1.4.0 has no mode enpu/],
  [{ plugin: { nodes: [{ name: 'a' }, { name: 'a' }] } }, /nodes\[1\]: The plugin reads only the first entry for a/],
  [{ plugin: { extraArgs: ['--config_file', '/other'] } }, /extraArgs\[0\]: --config_file is generated/],
  [{ plugin: { serviceAccount: 'hami-scheduler' } }, /serviceAccount: scheduler runs as hami-scheduler too/],
])('refuses %j', (ascend, message) => {
  expect(propErrors({ devices: { ascend } })).toEqual([expect.stringMatching(message)]);
});

test('warns of a split count that the plugin does not read', () => {
  expect(withPlugin({ deviceSplitCount: 4 }).told).toMatch(/warning: devices.ascend.deviceSplitCount: .*vDeviceCount/);
});

test('alone, it gets a privileged Namespace and its policies', () => {
  const output = fromProps({
    namespace: 'npu',
    createNamespace: true,
    devices: { nvidia: { enabled: false }, ascend: { plugin: true } },
  });
  expect(output.find('Namespace').metadata.labels['pod-security.kubernetes.io/enforce']).toBe('privileged');
  expect(output.find('ValidatingAdmissionPolicy', 'hami-ascend-device-plugin-own-node')).toBeDefined();
});

test('`images` lists it, from the mirror too', async () => {
  const set = '--set=devices.ascend.plugin.enabled=true,global.imageRegistry=mirror.example.com';
  const { stdout } = await cli(['images', '--kube-version=1.34', set]);
  expect(stdout).toContain('mirror.example.com/projecthami/ascend-device-plugin:v1.4.0\n');
});

test('a vendor that is switched on by name gets a notice that says where its plugin is', async () => {
  const on = { enabled: true };
  const { stderr } = await fromValues({ devices: { nvidia: on, ascend: on, amd: on } });
  expect(stderr.trim().split('\n')).toEqual([
    expect.stringMatching(/devices.ascend.enabled: .*devices.ascend.plugin.enabled.*\[vendor-plugin\]/),
    expect.stringMatching(/devices.amd.enabled: .*Project-HAMi\/amd-device-plugin.*\[vendor-plugin\]/),
  ]);
});

test('values merge into its default resources, as they do in Helm', async () => {
  const resources = { requests: { memory: null }, limits: { cpu: '1' } };
  const output = await fromValues([{ devices: { ascend: { plugin: { enabled: true, resources } } } }]);
  expect(output.container(ASCEND).resources).toEqual({
    requests: { cpu: '500m' },
    limits: { cpu: '1', memory: '500Mi' },
  });
});
