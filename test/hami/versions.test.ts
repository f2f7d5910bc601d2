import { checkManifests } from '../../src';
import { unfilteredCli } from '../support/command';
import { EXTENDER, fromProps, fromValues, PLUGIN, propErrors, refusal } from '../support/hami';

describe('HAMi 2.9', () => {
  const old = (props = {}) => fromProps({ hamiVersion: '2.9', ...props });
  const PRELOAD = '/k8s-vgpu/lib/nvidia/ld.so.preload';

  test('follows a tag, and gives no warning', async () => {
    const install = await fromValues({ global: { imageTag: 'v2.9.0' } });
    expect(install.container(EXTENDER).image).toBe('docker.io/projecthami/hami:v2.9.0');
    expect(install.stderr).toBe('');
  });

  test('has the sections and names of its own device config', () => {
    const config = old().file('device-config.yaml');
    expect(config.biren).toBeUndefined();
    expect(config.amd).toEqual({ resourceCountName: 'amd.com/gpu' });
    expect(Object.values(config.enflame)).toEqual([
      'enflame.com/vgcu',
      'enflame.com/vgcu-percentage',
      'enflame.com/gcu',
    ]);
    expect(Object.keys(config.nvidia).filter((key) => /mig|numa/i.test(key))).toEqual(['knownMigGeometries']);
    expect(config.nvidia.knownMigGeometries[2].allowedGeometries[1]).toEqual([
      { name: '1g.10gb', core: 14, memory: 9728, count: 1 },
      { name: '2g.20gb', core: 28, memory: 19968, count: 3 },
    ]);
    const templates = (word: string) =>
      config.vnpus.configs.find((chip: any) => chip.commonWord === word).templates?.map(({ name }: any) => name);
    expect([templates('Ascend910B4-1'), templates('Ascend910C')]).toEqual([['vir05_1c_8g', 'vir10_3c_16g'], undefined]);
    expect(old().managedResources).not.toContain('birentech.com/gpu');
  });

  test.each([{}, { nodeConfigMap: 'mine' }])('preloads the library from where it is installed, with %j', (props) => {
    const install = old({ devicePlugin: { hostRoot: '/var/lib/hami', ...props } });
    const { data } = install.find('ConfigMap', install.mounts(PLUGIN)[PRELOAD].configMap.name);
    expect(data['ld.so.preload']).toBe('/var/lib/hami/vgpu/libvgpu.so\n');
    expect(fromProps({ hamiVersion: '2.10' }).mounts(PLUGIN)[PRELOAD]).toBeUndefined();
  });

  test('gives the plugin no events, and the scheduler Node updates only for Cambricon', () => {
    const nodeVerbs = (install: ReturnType<typeof old>) =>
      install.find('ClusterRole', 'hami-scheduler').rules.find(({ resources }: any) => resources[0] === 'nodes').verbs;
    expect(
      old()
        .all('Role')
        .map(({ metadata }) => metadata.name),
    ).not.toContain('hami-device-plugin-events');
    expect(nodeVerbs(old())).toContain('update');
    expect(nodeVerbs(old({ devices: { cambricon: { enabled: false } } }))).not.toContain('update');
  });

  test.each([
    [
      { scheduler: { nodeLockRetryTimeout: '5s' } },
      /nodeLockRetryTimeout: HAMi 2.9 does not have this.* use HAMi 2.10/,
    ],
    [{ scheduler: { gpuPolicy: ['binpack', 'numa'] } }, /gpuPolicy: HAMi 2.9 would read "binpack,numa" as spread/],
    [{ devices: { biren: { enabled: true } } }, /biren.enabled: HAMi 2.9 does not have this/],
    [{ devices: { nvidia: { enableNumaTopology: true } } }, /enableNumaTopology: HAMi 2.9 does not/],
    [{ devicePlugin: { nodeConfig: [{ name: 'a', enablenumatopology: true }] } }, /ignores enablenumatopology/],
    [
      { hamiVersion: '2.10', devices: { enflame: { resourceNameVGCU: 'a.io/b' } } },
      /2.10 does not have.* use HAMi 2.9/,
    ],
  ])('refuses what a release lacks: %j', (props, message) => {
    expect(propErrors({ hamiVersion: '2.9', ...props })).toEqual([expect.stringMatching(message)]);
  });

  test("reads its chart's keys, and refuses its DRA subchart by name", async () => {
    const install = await fromValues(
      { enflameResourceNameVGCU: 'a.io/b', dra: { enabled: false } },
      '--hami-version=2.9',
    );
    expect(install.managedResources).toContain('a.io/b');
    expect(await refusal({ dra: { enabled: true } }, '--hami-version=2.9')).toMatch(/dra: .*DRA subchart, hami-dra/);
  });
});

test('an older version is refused with the way forward', async () => {
  expect(await refusal({ global: { imageTag: 'v2.8.3' } })).toMatch(
    /imageTag: HAMi v2.8.3 is not supported: 2.9 is the oldest.* v2.9.0, v2.10.0 or v2.11.0.* --hami-version/,
  );
});

describe('a HAMi that is newer than we know', () => {
  const NEWER = { global: { imageTag: 'v2.12.0' } };

  test('renders with --hami-version 2.11, and one warning', async () => {
    const install = await fromValues(NEWER, '--hami-version=2.11');
    expect(install.container(PLUGIN).image).toMatch(/:v2.12.0$/);
    expect(install.flags(EXTENDER)).toEqual(fromProps().flags(EXTENDER));
    expect(install.stderr).toMatch(/^warning: 1.yaml:1: global.imageTag: HAMi v2.12.0 is newer.*\[newer-hami\]\n$/);
  });

  test.each([[[]], [['--hami-version=2.10']]])(
    'is refused with %j, by a message that names the flag',
    async (flags) => {
      const message = await refusal(NEWER, ...flags);
      expect(message).toMatch(/is newer than any that this cdk8s-hami knows.* set --hami-version to 2.11/);
      expect(message).not.toMatch(/other flags|would exit/);
    },
  );

  test('in one container only, is a finding', () => {
    const { objects } = fromProps({ hamiVersion: '2.11', devicePlugin: { image: { tag: 'v2.12.0' } } });
    expect(checkManifests(objects).map(({ rule }) => rule)).toContain('hami-versions-mixed');
  });
});

test.each([
  [[], true],
  [['--hami-version=2.11'], false],
  [['--set=hamiVersion=2.10'], false],
  [['--set=global.imageTag=v2.11.0'], false],
])('with %j, a notice names the default version: %s', async (flags, told) => {
  const { stderr } = await unfilteredCli(['synth', '--kube-version=1.34', ...flags]);
  const notice =
    'notice: --hami-version: Nothing states the version, so the output is for HAMi 2.11.0. Give the one that you run. [default-hami-version]\n';
  expect(stderr).toBe(told ? notice : '');
});
