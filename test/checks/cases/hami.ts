import { EXTENDER, object, PLUGIN, Render, workload } from '../renders';
import { Cases, error, info, MOCK, ON_2_10, quiet, warning } from './case';

const managed = (change: (list: any[]) => unknown) => (r: Render) =>
  r.editExtenderEntry((entry) => change(entry.managedResources));
const devices = (change: (config: any) => unknown) => (r: Render) => r.editFile('device-config.yaml', change);
const chipsWithOneName = (enabled: boolean) => (r: Render) => {
  r.flag(EXTENDER, 'enable-iluvatar', String(enabled));
  devices(({ iluvatars }) => (iluvatars[1].resourceCountName = iluvatars[0].resourceCountName))(r);
};
const election = (change: object) => (r: Render) =>
  r.editFile('config.yaml', (config) => Object.assign(config.leaderElection, change));
const image = (container: string, tag: string) => (r: Render) =>
  (r.container(container).image = `example.com/mirror:${tag}`);
const secondScheduler = (r: Render) =>
  r.add({ ...r.deployment, metadata: { name: 'second', namespace: 'kube-system' } });
const nvidiaPlugin = (nodeSelector: object) => (r: Render) =>
  r.add(workload('DaemonSet', 'nvidia', { command: ['nvidia-device-plugin'] }, { nodeSelector }));
const deviceClass = (extendedResourceName: string) => (r: Render) =>
  r.add(object('resource.k8s.io/v1', 'DeviceClass', 'gpu', { spec: { extendedResourceName } }));
const configMount = (r: Render) => r.container(EXTENDER).volumeMounts.find(({ subPath }: any) => subPath);
const mounting =
  (configMap: object, mount: object = {}) =>
  (r: Render) =>
    r.add(
      workload(
        'Deployment',
        'web',
        { volumeMounts: [{ name: 'v', mountPath: '/v', ...mount }] },
        { volumes: [{ name: 'v', configMap }] },
      ),
    );
const cdiMode = (enabled: boolean) => object('nvidia.com/v1', 'ClusterPolicy', 'a', { spec: { cdi: { enabled } } });

export const HAMI: Cases = {
  'scheduler-name': [
    error('another name', /=gpu, but .* hami-scheduler/, (r) => r.flag(EXTENDER, 'scheduler-name', 'gpu')),
    error('no name', /no --scheduler-name/, (r) => r.flag(EXTENDER, 'scheduler-name')),
    warning('two installs', /both schedule/, secondScheduler),
    quiet('a second profile', (r) =>
      r.editFile('config.yaml', (config) => config.profiles.unshift({ schedulerName: 'other' })),
    ),
  ],
  'lease-mismatch': [
    error(
      'another name',
      /kube-system\/hami-scheduler, but .* kube-system\/other/,
      election({ resourceName: 'other' }),
    ),
    error("kube-scheduler's flag over its config", /takes gpu\//, (r) =>
      r.flag('kube-scheduler', 'leader-elect-resource-namespace', 'gpu'),
    ),
    error("the cluster's own Lease", /competes/, (r) => {
      election({ resourceName: undefined })(r);
      r.flag(EXTENDER, 'leader-elect-resource-name', 'kube-scheduler');
    }),
    error("the controller manager's Lease", /own controller manager/, (r) => {
      election({ resourceName: 'kube-controller-manager' })(r);
      r.flag(EXTENDER, 'leader-elect-resource-name', 'kube-controller-manager');
    }),
    warning('two installs', /shares Lease/, secondScheduler),
    quiet("kube-scheduler's default namespace", election({ resourceNamespace: undefined })),
  ],
  'leader-election': [
    error('no sidecar', /no kube-scheduler/, (r) => r.pod(EXTENDER).containers.shift()),
    error('a sidecar that does not elect', /election off/, election({ leaderElect: false })),
    warning('replicas that all lead', /3 replicas/, (r) => {
      r.flag(EXTENDER, 'leader-elect', 'false');
      r.deployment.spec.replicas = 3;
    }),
    quiet("kube-scheduler's default", election({ leaderElect: undefined })),
  ],
  'resource-names': [
    warning(
      "another vendor's count",
      /cambricon\.com\/mlu, but .* cambricon\.com\/vmlu/,
      devices((config) => (config.cambricon.resourceCountName = 'cambricon.com/mlu')),
    ),
    error(
      'renamed in the device config only',
      /example\.com\/mem, which is not among/,
      devices((config) => (config.nvidia.resourceMemoryName = 'example.com/mem')),
    ),
    error('a plugin with a config of its own', /offers a\.io\/gpu, but .* nvidia\.com\/gpu/, (r) => {
      r.add(
        object('v1', 'ConfigMap', 'own', { data: { 'device-config.yaml': 'nvidia: {resourceCountName: a.io/gpu}' } }),
      );
      r.volume(PLUGIN, 'device-config').configMap.name = 'own';
    }),
    warning(
      'not ignored',
      /nvidia\.com\/gpumem is not ignored/,
      managed((list) => list.forEach((entry) => delete entry.ignoredByScheduler)),
    ),
    info(
      'a name that nothing configures',
      /example\.com\/fpga/,
      managed((list) => list.push({ name: 'example.com/fpga' })),
    ),
    quiet(
      'another order',
      managed((list) => list.reverse()),
    ),
  ],
  'managed-resource-twice': [
    error(
      'a repeat',
      /nvidia\.com\/gpu is listed twice/,
      managed((list) => list.push({ name: 'nvidia.com/gpu' })),
    ),
    quiet(
      'a longer name',
      managed((list) => list.push({ name: 'nvidia.com/gpu2' })),
    ),
  ],
  'flag-version': [
    error("2.11's flags on 2.10", /2\.10 .* --extender-bind/, image(EXTENDER, 'v2.10.0')),
    error("the plugin's too", /--report-node-capacity/, image(PLUGIN, 'v2.10.0@sha256:00')),
    error("2.10's flags on 2.11", /without --device-plugin-namespace/, image(EXTENDER, 'v2.11.0'), ON_2_10),
    error('a removed flag', /--default-mem, which was removed/, (r) => r.flag(EXTENDER, 'default-mem', 0)),
    error('a misspelt flag on 2.10', /--http-bind/, (r) => r.flag(EXTENDER, 'http-bind', ':1'), ON_2_10),
    warning('an unknown flag on 2.11', /--tracing/, (r) => r.flag(EXTENDER, 'tracing', 'on')),
    warning(
      'a version from the label',
      /by its version label/,
      (r) => {
        image(EXTENDER, 'latest')(r);
        r.flag(EXTENDER, 'extender-bind', ':1');
      },
      ON_2_10,
    ),
    quiet('a tag that is no version of HAMi', image(EXTENDER, 'v1.0.0')),
  ],
  'config-file': [
    error('another path', /\/etc\/device\.yaml, but no volume/, (r) =>
      r.flag(EXTENDER, 'device-config-file', '/etc/device.yaml'),
    ),
    error('another key', /has the keys config\.yaml/, (r) =>
      r.flag('kube-scheduler', 'config', '/config/scheduler.yaml'),
    ),
    error('no flag', /no --config-file/, (r) => r.flag(PLUGIN, 'config-file')),
    error(
      'broken YAML',
      /device-config\.yaml .* Line 1/,
      (r) => (r.find('ConfigMap', 'hami-scheduler-device').data['device-config.yaml'] = 'a: b: c'),
    ),
    error(
      'broken JSON',
      /config\.json/,
      (r) => (r.find('ConfigMap', 'hami-device-plugin').data['config.json'] = '{"nodeconfig": [],}'),
    ),
    quiet('the path in a variable', (r) => {
      r.flag(PLUGIN, 'config-file');
      r.variable(PLUGIN, 'CONFIG_FILE', '/device-config.yaml');
    }),
  ],
  'device-config': [
    error(
      'a mandatory field',
      /without nvidia\.deviceSplitCount/,
      devices((config) => delete config.nvidia.deviceSplitCount),
    ),
    error(
      'a quoted number',
      /"10", but must be a whole number/,
      devices((config) => (config.nvidia.deviceSplitCount = '10')),
    ),
    error(
      "2.10's chips on 2.11",
      /overwriteEnv, and refuses/,
      devices((config) => (config.vnpus = { configs: [{ overwriteEnv: false }] })),
    ),
    error(
      'the map for the mock plugin',
      /reads vnpus as a list/,
      (r) =>
        r
          .all('ConfigMap')
          .filter(({ metadata }) => /mock/.test(metadata.name))
          .forEach(({ data }) => (data['device-config.yaml'] = 'vnpus: {configs: []}')),
      MOCK,
    ),
    error(
      'a misspelt field',
      /nvidia\.resourceMemroyName, and refuses/,
      devices((config) => (config.nvidia.resourceMemroyName = 'a/b')),
    ),
    error(
      'an unknown field, deep down',
      /vnpus\.configs\[0\]\.templates\[0\]\.cores/,
      devices((config) => (config.vnpus.configs[0].templates[0].cores = 1)),
    ),
    error(
      "a wrong type in another vendor's section",
      /hygon\.memoryFactor is "2"/,
      devices((config) => (config.hygon.memoryFactor = '2')),
      ON_2_10,
    ),
    error(
      'a MIG entry without profiles',
      /\[0\] lacks models or profiles/,
      devices((config) => delete config.nvidia.migProfileAllowlist[0].profiles),
    ),
    error(
      'a malformed MIG profile',
      /"5gb"/,
      devices((config) => config.nvidia.migProfileAllowlist[0].profiles.push('5gb')),
      ON_2_10,
    ),
    error('two chips with one name', /counted by iluvatar\.ai\/MR-V100-vgpu/, chipsWithOneName(true)),
    error(
      'one memory name with two factors',
      /memoryFactor, but share nvidia\.com\/gpumem/,
      devices((config) => Object.assign(config.hygon, { resourceMemoryName: 'nvidia.com/gpumem', memoryFactor: 2 })),
    ),
    warning(
      'a misspelt policy',
      /gpuCorePolicy is "forced"/,
      devices((config) => (config.nvidia.gpuCorePolicy = 'forced')),
    ),
    quiet('two chips with one name, on 2.10', chipsWithOneName(true), ON_2_10),
    quiet('two chips with one name, of a vendor that is off', chipsWithOneName(false)),
    warning(
      "2.11's field on 2.10",
      /limitDelivery, and ignores/,
      devices((config) => (config.nvidia.limitDelivery = 'file')),
      ON_2_10,
    ),
    quiet(
      'a fraction',
      devices((config) => (config.nvidia.deviceMemoryScaling = 1.5)),
    ),
  ],
  'pod-environment': [
    error('no pod name', /POD_NAME/, (r) => r.variable(EXTENDER, 'POD_NAME')),
    error('no token', /token/, (r) => (r.pod(PLUGIN).automountServiceAccountToken = false)),
    quiet("the pod overrides its account's choice", (r) => {
      r.find('ServiceAccount', 'hami-scheduler').automountServiceAccountToken = false;
      r.find('ServiceAccount', 'hami-scheduler').secrets = [];
    }),
  ],
  'host-paths': [
    error(
      'the library elsewhere',
      /\/usr\/local\/vgpu from the node, but .* \/var\/lib\/hami/,
      (r) => (r.volume(PLUGIN, 'lib').hostPath.path = '/var/lib/hami'),
    ),
    error('the hook elsewhere', /postStart copies the library to \/usr\/local/, (r) =>
      r.variable(PLUGIN, 'HOOK_PATH', '/opt'),
    ),
    error(
      "the monitor's directory elsewhere",
      /monitor reads/,
      (r) => (r.volume(PLUGIN, 'ctrs').hostPath.path = '/opt/containers'),
      ON_2_10,
    ),
    quiet('a closing slash', (r) => (r.volume(PLUGIN, 'lib').hostPath.path += '/')),
    quiet(
      "another kubelet's directory",
      (r) => (r.volume(PLUGIN, 'device-plugin').hostPath.path = '/var/lib/k0s/kubelet/device-plugins'),
    ),
  ],
  'volume-source': [
    error(
      'another ConfigMap',
      /ConfigMap kube-system\/other/,
      (r) => (r.volume(PLUGIN, 'deviceconfig').configMap.name = 'other'),
    ),
    error(
      'another key',
      /"other".* config\.json/,
      (r) => (r.volume(PLUGIN, 'deviceconfig').configMap.items = [{ key: 'other', path: 'config.json' }]),
    ),
    warning('a workload that is not HAMi', /web/, mounting({ name: 'web' })),
    quiet('an optional one', mounting({ name: 'web', optional: true })),
    quiet("the cluster's own CA", mounting({ name: 'kube-root-ca.crt' })),
  ],
  'volume-mount': [
    error(
      'another subPath',
      /"devices\.yaml", but .* device-config\.yaml/,
      (r) => (configMount(r).subPath = 'devices.yaml'),
    ),
    error('another volume', /"other"/, (r) => (configMount(r).name = 'other')),
    warning('a workload that is not HAMi', /"other"/, mounting({ name: 'hami-scheduler' }, { subPath: 'other' })),
    quiet(
      'a key under another path',
      mounting({ name: 'hami-scheduler', items: [{ key: 'config.yaml', path: 'other' }] }, { subPath: 'other' }),
    ),
  ],
  'gpu-operator-cdi': [
    warning('CDI mode beside envvar', /CDI mode, .* by envvar/, (r) => r.add(cdiMode(true))),
    quiet('CDI off', (r) => r.add(cdiMode(false))),
    quiet('the RuntimeClass', (r) => {
      r.add(cdiMode(true));
      r.pod(PLUGIN).runtimeClassName = 'nvidia';
    }),
    quiet('a CDI strategy', (r) => {
      r.add(cdiMode(true));
      r.variable(PLUGIN, 'DEVICE_LIST_STRATEGY', 'cdi-annotations');
    }),
  ],
  'resource-offered-twice': [
    warning("a mirror of NVIDIA's plugin", /mirrored and/, (r) =>
      r.add(
        workload('DaemonSet', 'mirrored', {
          image: 'example.com/k8s-device-plugin:v0.17.0',
          env: [{ name: 'FAIL_ON_INIT_ERROR', value: 'false' }],
        }),
      ),
    ),
    quiet("another vendor's plugin", (r) => r.add(workload('DaemonSet', 'amd', { image: 'rocm/k8s-device-plugin' }))),
    warning(
      "NVIDIA's plugin",
      /nvidia and .*hami-device-plugin both offer nvidia\.com\/gpu/,
      nvidiaPlugin({ pool: 'gpu' }),
    ),
    warning('a DeviceClass', /DeviceClass gpu/, deviceClass('nvidia.com/gpu')),
    quiet("NVIDIA's plugin on other nodes", nvidiaPlugin({ gpu: 'whole' })),
    quiet('a DeviceClass with another name', deviceClass('example.com/gpu')),
  ],
  'node-label-self-assigned': [
    info(
      'a label under node.kubernetes.io',
      /instance-type=big/,
      (r) => (r.pod(PLUGIN).nodeSelector = { 'node.kubernetes.io/instance-type': 'big' }),
    ),
    quiet(
      'a restricted label as well',
      (r) => (r.pod(PLUGIN).nodeSelector['node-restriction.kubernetes.io/gpu'] = 'true'),
    ),
  ],
};
