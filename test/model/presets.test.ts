import { PRESETS } from '../../src/hami/presets';
import type { Preset } from '../../src/hami/props';
import { EXTENDER, fromProps, fromValues, MONITOR, PLUGIN, refusal } from '../support/hami';

const preset = (name: string, values: object = {}) => fromValues({ preset: name, ...values });
const OPENSHIFT = ['-n', 'hami'];

describe.each(Object.keys(PRESETS) as Preset[])('%s', (name) => {
  test.each(['2.10', '2.11'])('is silent, changes HAMi %s, and is the same as a prop', async (hamiVersion) => {
    const namespace = name === 'openshift' ? 'hami' : 'kube-system';
    const install = await fromValues({ preset: name, hamiVersion }, '-n', namespace);
    expect(install.stderr).toBe('');
    expect(install.objects).not.toEqual((await fromValues({ hamiVersion }, '-n', namespace)).objects);
    expect(install.objects).toEqual(fromProps({ preset: name, hamiVersion, namespace }).objects);
  });

  test('never widens the nodes that run the privileged plugin', async () => {
    expect((await preset(name)).pod(PLUGIN).nodeSelector).toEqual({ gpu: 'on' });
  });
});

test.each(['gpu-operator', 'k3s', 'rke2', 'talos', 'gke', 'openshift'])(
  "%s uses the platform's RuntimeClass for the plugin and GPU pods",
  async (name) => {
    const install = await preset(name);
    expect(install.pod(PLUGIN).runtimeClassName).toBe('nvidia');
    expect(install.file('device-config.yaml').nvidia.runtimeClassName).toBe('nvidia');
    expect(install.all('RuntimeClass')).toEqual([]);
  },
);

test.each([
  ['talos', '/var/lib/hami'],
  ['bottlerocket', '/var/lib/hami'],
  ['gke', '/home/kubernetes/bin/nvidia'],
])('%s keeps nothing in /usr/local', async (name, root) => {
  const install = await preset(name);
  expect(install.env(PLUGIN).HOOK_PATH).toBe(root);
  expect(install.env(MONITOR).HOOK_PATH).toBe(`${root}/vgpu`);
  expect(install.stdout).not.toContain('/usr/local');
});

test('bottlerocket passes devices as mounts', async () => {
  const install = await preset('bottlerocket', { hamiVersion: '2.10' });
  expect(install.env(PLUGIN)).toMatchObject({ DEVICE_LIST_STRATEGY: 'volume-mounts', PASS_DEVICE_SPECS: 'true' });
});

test.each([
  ['gke', '/'],
  ['aks', '/'],
  ['gpu-operator', '/run/nvidia/driver'],
  ['openshift', '/run/nvidia/driver'],
])('%s gives both containers the driver in %s', async (name, path) => {
  const install = await preset(name);
  for (const container of [PLUGIN, MONITOR]) expect(install.mounts(container)['/driver-root'].hostPath.path).toBe(path);
});

test.each([
  [{}, 10250],
  [{ hostNetwork: true }, 9443],
  [{ service: { httpTargetPort: 8443 } }, 8443],
])('gke with the scheduler settings %j listens on %d', async (scheduler, port) => {
  const install = await preset('gke', { scheduler });
  expect(install.flags(EXTENDER)['--http_bind']).toBe(`0.0.0.0:${port}`);
});

test("gpu-operator waits for the toolkit, and gives CDI the Operator's hook", async () => {
  const install = await preset('gpu-operator', { devicePlugin: { deviceListStrategy: 'cdi-annotations' } });
  expect(install.pod(PLUGIN).initContainers.map(({ name }: any) => name)).toEqual(['toolkit-validation']);
  expect(install.env(PLUGIN).NVIDIA_CDI_HOOK_PATH).toBe('/usr/local/nvidia/toolkit/nvidia-ctk');
});

test('gke warns of the quota outside kube-system', async () => {
  expect((await fromValues({ preset: 'gke' }, '-n', 'hami')).stderr).toContain('ResourceQuota');
});

test('aks leaves the namespace selector to the platform, and tolerates its taint', async () => {
  const install = await preset('aks');
  expect(install.webhooks.map(({ namespaceSelector }) => namespaceSelector)).toEqual([undefined, undefined]);
  expect(install.pod(PLUGIN).tolerations.map(({ key }: any) => key)).toEqual(['sku', 'nvidia.com/gpu']);
});

test('openshift has an SCC, no fixed user, and relabels', async () => {
  const install = await fromValues({ preset: 'openshift' }, ...OPENSHIFT);
  expect(install.all('SecurityContextConstraints')).toHaveLength(1);
  for (const name of [EXTENDER, 'create', 'patch'])
    expect(JSON.stringify(install.pod(name))).not.toContain('runAsUser');
  expect(install.pod(PLUGIN).initContainers.map(({ name }: any) => name)).toEqual([
    'selinux-relabel',
    'toolkit-validation',
  ]);
});

test("openshift is what upstream's keys give", async () => {
  const values = {
    platform: { openshift: true },
    selinux: { enabled: true },
    devices: { nvidia: { runtimeClassName: 'nvidia' } },
    devicePlugin: { nvidiaDriverRoot: '/run/nvidia/driver', gpuOperatorToolkitReady: { enabled: true } },
  };
  expect((await fromValues(values, ...OPENSHIFT)).stdout).toBe(
    (await fromValues({ preset: 'openshift' }, ...OPENSHIFT)).stdout,
  );
});

test("the user's values win, in whichever layer they stand", async () => {
  const own = { devicePlugin: { libPath: '/opt/hami/vgpu' }, devices: { nvidia: { runtimeClassName: '' } } };
  const talos = await fromValues([own, { preset: 'talos' }]);
  expect(talos.env(PLUGIN).HOOK_PATH).toBe('/opt/hami');
  expect(talos.pod(PLUGIN).runtimeClassName).toBeUndefined();

  const level = await preset('openshift', {
    selinux: { level: 's1' },
    devicePlugin: { gpuOperatorToolkitReady: { enabled: false } },
  });
  expect(level.pod(PLUGIN).initContainers).toEqual([
    expect.objectContaining({ command: expect.arrayContaining(['s1']) }),
  ]);
});

test('an unknown preset is refused with the known ones', async () => {
  expect(await refusal({ preset: 'eks' })).toMatch(/preset: "eks" is not valid.*"bottlerocket"/);
});
