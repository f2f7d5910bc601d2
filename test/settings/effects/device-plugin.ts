import { argsEffect, containerEffects, podEffects, serviceAccountEffect, serviceEffects } from '../common-effects';
import {
  all,
  Effect,
  env,
  EXTENDER,
  flag,
  given,
  hostPath,
  MONITOR,
  names,
  ofContainer,
  ofFile,
  ofObject,
  ofPod,
  PLUGIN,
  stderr,
} from '../effect';

const WAIT = 'toolkit-validation';
const CA_FOLDER = '/etc/hami/numa-refit-ca';
const variable = (name: string) => env(PLUGIN, name);
const extraDevices = all(variable('GDRCOPY_ENABLED'), variable('GDS_ENABLED'), variable('MOFED_ENABLED'));
/** HAMi hands these paths to the kubelet, so they are the same on the host and in the containers. */
const folders = all(
  variable('HOOK_PATH'),
  env(MONITOR, 'HOOK_PATH'),
  hostPath(PLUGIN, '/opt/vgpu'),
  hostPath(MONITOR, '/opt/vgpu/containers'),
);
const UNDER_OPT = ['/opt', '/opt/vgpu', '/opt/vgpu', '/opt/vgpu/containers'];
const NODE = { name: 'node-1', devicesplitcount: 4 };

export const EFFECTS: Effect[] = [
  ...podEffects('devicePlugin', PLUGIN),
  ...containerEffects('devicePlugin', PLUGIN, 'v2.11.3'),
  ...serviceEffects('devicePlugin.service', 'hami-device-plugin-monitor'),
  argsEffect('devicePlugin.extraArgs', PLUGIN),
  serviceAccountEffect('devicePlugin', PLUGIN, 'hami-device-plugin'),
  ['devicePlugin.serviceAccountName', 'own', flag(EXTENDER, '--device-plugin-service-account'), 'own'],
  ['devicePlugin.enabled', false, names('DaemonSet'), []],
  ['devicePlugin.nvidiaNodeSelector', { pool: 'a' }, ofPod(PLUGIN, 'nodeSelector'), { gpu: 'on', pool: 'a' }],
  [
    'devicePlugin.updateStrategy',
    { type: 'OnDelete' },
    ofObject('DaemonSet', 'hami-device-plugin', 'spec.updateStrategy'),
    { type: 'OnDelete' },
  ],
  [
    'devicePlugin.hostNetwork',
    true,
    all(ofPod(PLUGIN, 'hostNetwork'), ofPod(PLUGIN, 'dnsPolicy')),
    [true, 'ClusterFirstWithHostNet'],
  ],
  ['devicePlugin.hostPID', false, (output) => output.pod(PLUGIN).hostPID ?? false, false],
  [
    'devicePlugin.securityContext',
    { runAsUser: 0 },
    all(ofContainer(PLUGIN, 'securityContext.runAsUser'), ofContainer(PLUGIN, 'securityContext.privileged')),
    [0, true],
  ],
  [
    'devicePlugin.service.httpPort',
    31000,
    ofObject('Service', 'hami-device-plugin-monitor', 'spec.ports.0.port'),
    31000,
  ],

  ['global.gpuHookPath', '/opt', folders, UNDER_OPT],
  ['devicePlugin.libPath', '/opt/vgpu', folders, UNDER_OPT],
  ['devicePlugin.monitor.ctrPath', '/opt/vgpu/containers', folders, UNDER_OPT],
  [
    'devicePlugin.pluginPath',
    '/data/kubelet/device-plugins',
    hostPath(PLUGIN, '/var/lib/kubelet/device-plugins'),
    '/data/kubelet/device-plugins',
  ],
  [
    'devicePlugin.nvidiaDriverRoot',
    '/run/nvidia/driver',
    all(variable('NVIDIA_DRIVER_ROOT'), hostPath(PLUGIN, '/driver-root'), hostPath(MONITOR, '/driver-root')),
    Array(3).fill('/run/nvidia/driver'),
  ],
  ['devicePlugin.nvidiaHookPath', '/opt/bin/nvidia-ctk', variable('NVIDIA_CDI_HOOK_PATH'), '/opt/bin/nvidia-ctk'],

  ['devicePlugin.migStrategy', 'mixed', flag(PLUGIN, '--mig-strategy'), 'mixed'],
  ['devicePlugin.deviceListStrategy', 'envvar,cdi-cri', variable('DEVICE_LIST_STRATEGY'), 'envvar,cdi-cri'],
  ['devicePlugin.disablecorelimit', true, flag(PLUGIN, '--disable-core-limit'), 'true'],
  // 2.10 accepts the flag and ignores it.
  [
    'devicePlugin.disablecorelimit',
    true,
    ofFile('device-config.yaml', 'nvidia.disableCoreLimit'),
    true,
    { hamiVersion: '2.10' },
  ],
  ['devicePlugin.passDeviceSpecsEnabled', false, variable('PASS_DEVICE_SPECS'), 'false'],
  ['devicePlugin.gdrcopyEnabled', true, extraDevices, ['true', undefined, undefined]],
  ['devicePlugin.gdsEnabled', true, extraDevices, [undefined, 'true', undefined]],
  ['devicePlugin.mofedEnabled', true, extraDevices, [undefined, undefined, 'true']],
  [
    'devicePlugin.reportNodeCapacity',
    true,
    all(flag(PLUGIN, '--report-node-capacity'), (output) =>
      output
        .find('ClusterRole', 'hami-device-plugin-monitor')
        .rules.some(({ resources }: any) => resources.includes('nodes/status')),
    ),
    ['true', true],
  ],
  ['devicePlugin.vgpuCache.gracePeriod', '9m', variable('HAMI_VGPU_CACHE_GRACE_PERIOD'), '9m'],
  [
    'devicePlugin.hostPIDBroker.enabled',
    true,
    all(variable('LIBVGPU_HOSTPID_BROKER'), hostPath(PLUGIN, '/var/run/hami/hostpid')),
    ['1', '/var/run/hami/hostpid'],
  ],
  [
    'devicePlugin.nodeConfiguration.config',
    JSON.stringify({ nodeconfig: [NODE] }),
    ofFile('config.json', 'nodeconfig'),
    [NODE],
  ],
  [
    'devicePlugin.nodeConfiguration.externalConfigName',
    'own-nodes',
    (output) => output.mounts(PLUGIN)['/config'].configMap.name,
    'own-nodes',
  ],
  [
    'devices.nvidia.createRuntimeClass',
    true,
    ofObject('RuntimeClass', 'nvidia', 'handler'),
    'nvidia',
    { 'devices.nvidia.runtimeClassName': 'nvidia' },
  ],
  ['devices.nvidia.runtimeClassName', 'nvidia', ofPod(PLUGIN, 'runtimeClassName'), 'nvidia'],

  [
    'devicePlugin.gpuOperatorToolkitReady.enabled',
    true,
    (output) => output.container(WAIT).command.join(' '),
    /\/run\/nvidia\/validations\/toolkit-ready/,
  ],
  ...given({ 'devicePlugin.gpuOperatorToolkitReady.enabled': true }, [
    [
      'devicePlugin.gpuOperatorToolkitReady.hostPath',
      '/run/gpu/ready',
      (output) => Object.values(output.mounts(WAIT)).map((volume) => volume.hostPath.path),
      ['/run/gpu/ready'],
    ],
    [
      'devicePlugin.gpuOperatorToolkitReady.securityContext',
      { privileged: false },
      ofContainer(WAIT, 'securityContext'),
      { privileged: false, runAsUser: 0 },
    ],
  ]),

  [
    'devicePlugin.numaRefit.enabled',
    true,
    all(variable('HAMI_SCHEDULER_ENDPOINT'), variable('HAMI_SCHEDULER_TLS_INSECURE')),
    ['https://hami-scheduler.kube-system.svc:443', 'false'],
  ],
  ...given({ 'devicePlugin.numaRefit.enabled': true }, [
    [
      'devicePlugin.numaRefit.schedulerEndpoint',
      'https://hami.example.com',
      variable('HAMI_SCHEDULER_ENDPOINT'),
      'https://hami.example.com',
    ],
    [
      'devicePlugin.numaRefit.caSecret',
      'own-ca',
      (output) => output.mounts(PLUGIN)[CA_FOLDER].secret.secretName,
      'own-ca',
    ],
    [
      'devicePlugin.numaRefit.caFile',
      '/tmp/ca.pem',
      all(variable('HAMI_SCHEDULER_CA_FILE'), (output) => CA_FOLDER in output.mounts(PLUGIN)),
      ['/tmp/ca.pem', false],
    ],
    ['devicePlugin.numaRefit.tlsInsecure', true, stderr, /error: .*numaRefit\.tlsInsecure/],
  ]),

  ...containerEffects('devicePlugin.monitor', MONITOR, 'v2.11.3'),
  argsEffect('devicePlugin.monitor.extraArgs', MONITOR),
  [
    'devicePlugin.monitor.metricsBindAddress',
    ':9500',
    all(
      flag(MONITOR, '--metrics-bind-address'),
      ofObject('Service', 'hami-device-plugin-monitor', 'spec.ports.0.targetPort'),
    ),
    [':9500', 9500],
  ],
  [
    'devicePlugin.monitor.migInstanceAccess',
    true,
    (output) => output.mounts(MONITOR)['/dev/nvidia-caps'].hostPath.type,
    'DirectoryOrCreate',
  ],
  [
    'devicePlugin.nvidiaDriverRoot',
    '/run/nvidia/driver',
    (output) => output.container(MONITOR).volumeMounts.find(({ name }: any) => name === 'driver-root').mountPropagation,
    'HostToContainer',
  ],
  ['devicePlugin.monitor.resyncInterval', '2m', env(MONITOR, 'HAMI_RESYNC_INTERVAL'), '2m'],
  [
    'devicePlugin.monitor.probes.enabled',
    false,
    all(ofContainer(MONITOR, 'livenessProbe'), ofContainer(MONITOR, 'readinessProbe')),
    [undefined, undefined],
  ],
  [
    'devicePlugin.monitor.migInstanceAccess',
    true,
    all(ofContainer(MONITOR, 'securityContext.privileged'), hostPath(MONITOR, '/dev/nvidia-caps')),
    [true, '/dev/nvidia-caps'],
  ],
  ['devicePlugin.monitor.securityContext', { runAsUser: 0 }, ofContainer(MONITOR, 'securityContext.runAsUser'), 0],
  [
    'devicePlugin.monitor.disableHAMiCoreForWholeGPU',
    false,
    all(...[PLUGIN, MONITOR].map((one) => env(one, 'DISABLE_HAMI_CORE_FOR_WHOLE_GPU'))),
    ['false', 'false'],
  ],
];
