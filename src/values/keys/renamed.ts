import type { Keys, RenamedKey } from './key';

function under(prefix: string, names: Keys<string>): Keys<string> {
  return Object.fromEntries(Object.entries(names).map(([old, name]) => [old, `${prefix}.${name}`]));
}

function shares(vendor: string, oldPrefix: string): Keys<string> {
  return under(`devices.${vendor}`, {
    [`${oldPrefix}Name`]: 'resourceCountName',
    [`${oldPrefix}Mem`]: 'resourceMemoryName',
    [`${oldPrefix}Cores`]: 'resourceCoreName',
  });
}

const FROM_PLUGIN_TO_NVIDIA = [
  'deviceSplitCount',
  'deviceMemoryScaling',
  'deviceCoreScaling',
  'preConfiguredDeviceMemory',
  'enableNumaTopology',
  'runtimeClassName',
  'createRuntimeClass',
];

const UNTIL_2_10: Keys<string> = {
  ...shares('nvidia', 'resource'),
  ...shares('cambricon', 'mluResource'),
  ...shares('hygon', 'dcuResource'),
  ...shares('hygon', 'hcuResource'),
  ...under('devices.nvidia', {
    resourceMemPercentage: 'resourceMemoryPercentageName',
    resourcePriority: 'resourcePriorityName',
    ...Object.fromEntries(FROM_PLUGIN_TO_NVIDIA.map((name) => [`devicePlugin.${name}`, name])),
  }),
  ...under('devices.metax', {
    metaxResourceName: 'resourceVCountName',
    metaxResourceCore: 'resourceVCoreName',
    metaxResourceMem: 'resourceVMemoryName',
    metaxsGPUTopologyAware: 'sgpuTopologyAware',
  }),
  ...under('devices.enflame', {
    enflameResourceNameVGCU: 'resourceNameVGCU',
    enflameResourceNameVGCUPercentage: 'resourceNameVGCUPercentage',
    enflameResourceNameDRSGCU: 'resourceNameDRSGCU',
    enflameResourceNameGCUMemory: 'resourceNameGCUMemory',
    enflameResourceNameGCUCore: 'resourceNameGCUCore',
  }),
  ...under('devices.kunlun', {
    kunlunResourceName: 'resourceCountName',
    kunlunResourceVCountName: 'resourceVCountName',
    kunlunResourceVMemoryName: 'resourceVMemoryName',
  }),
  vastaiResourceName: 'devices.vastai.resourceCountName',
  birenResourceName: 'devices.biren.resourceCountName',
  'devices.ascend.vnpuDeviceSplitCount': 'devices.ascend.deviceSplitCount',
  'mockDevicePlugin.tag': 'mockDevicePlugin.image.tag',
};

const OLDER: Keys<string | readonly string[]> = {
  version: 'global.imageTag',
  imagePullSecrets: 'global.imagePullSecrets',
  'scheduler.defaultMem': 'devices.nvidia.defaultMemory',
  'scheduler.defaultCores': 'devices.nvidia.defaultCores',
  'scheduler.defaultGPUNum': 'devices.nvidia.defaultGPUNum',
  'scheduler.kubeScheduler.imageTag': 'scheduler.kubeScheduler.image.tag',
  'scheduler.kubeScheduler.imagePullPolicy': 'scheduler.kubeScheduler.image.pullPolicy',
  'scheduler.extender.imagePullPolicy': 'scheduler.extender.image.pullPolicy',
  'scheduler.patch.imagePullPolicy': 'scheduler.patch.imageNew.pullPolicy',
  'devicePlugin.imagePullPolicy': ['devicePlugin.image.pullPolicy', 'devicePlugin.monitor.image.pullPolicy'],
  'devicePlugin.monitorimage': 'devicePlugin.monitor.image',
  'devicePlugin.monitorctrPath': 'devicePlugin.monitor.ctrPath',
  'devicePlugin.nvidianodeSelector': 'devicePlugin.nvidiaNodeSelector',
  'devicePlugin.vgpuMonitor.resources': 'devicePlugin.monitor.resources',
};

export const RENAMED_KEYS: Keys<RenamedKey> = Object.fromEntries(
  Object.entries({ ...UNTIL_2_10, ...OLDER }).map(([old, current]) => [old, { renamedTo: [current].flat() }]),
);
