// What defaults.test.ts needs to try each `@default`. A prop goes by its path, or by the interface that declares it.
import type { Values } from './effect';

const kubeVersion = 'v1.34.3';
const serviceAccount = { name: 'agent', namespace: 'agents' };
const driver = { name: 'driver', kubeVersion, driverName: 'gpu.example.com' };

/** The least that each construct takes. */
export const CONSTRUCTS: Record<string, object> = {
  Hami: { kubeVersion, onNotice: () => {} },
  NodeAgentPolicy: { name: 'agent', kubeVersion, serviceAccount },
  DraKubeletPlugin: { ...driver, namespace: 'dra', image: 'example.com/driver:1' },
  DraKubeletPluginPolicy: { ...driver, serviceAccount },
  DraAdminAccess: { name: 'admin', kubeVersion, labellers: [{ kind: 'Group', name: 'admins' }] },
  KubeletTokenAudienceGrant: { name: 'grant', audiences: ['example.com'] },
  PodCertificateSignerPolicy: { name: 'signer', kubeVersion },
};

/** The props without which those that start so would have no effect, and any default would pass. */
export const CONTEXTS: Record<string, Values> = {
  'Hami.mockDevicePlugin.': { mockDevicePlugin: {} },
  'Hami.monitoring.serviceMonitor': { serviceMonitors: true },
  'Hami.monitoring.alerts.': { 'monitoring.alerts': {}, 'tls.source': 'cert-manager' },
  'Hami.monitoring.dashboard.': { 'monitoring.dashboard': {} },
  'Hami.openshift.': { namespace: 'gpu', openshift: {} },
  'Hami.tenants.': { 'tenants.namespaceSelector': { matchLabels: { tenant: 'true' } } },
  'Hami.selinux.': { selinux: {} },
  'Hami.tls.': { 'tls.source': 'certgen' },
  'Hami.tls.issuerRef': { 'tls.source': 'cert-manager' },
  'Hami.tls.caKey': {
    'tls.source': 'secret',
    'tls.secretName': 'own',
    'webhook.enabled': false,
    'devicePlugin.numaRefit': true,
  },
  'Hami.scheduler.disruptionBudget': { 'scheduler.replicas': 3 },
  'Hami.scheduler.service.nodePort': { 'scheduler.service.type': 'NodePort' },
  'Hami.scheduler.networkPolicy.': { 'scheduler.networkPolicy': {} },
  'Hami.devicePlugin.gpuOperatorWait.': { 'devicePlugin.gpuOperatorWait': {} },
  'Hami.devicePlugin.numaRefit.': { 'devicePlugin.numaRefit': {} },
  'Hami.devices.ascend.': { 'devices.ascend.enabled': true },
  'Hami.devices.enflame.resourceNameVGCU': { hamiVersion: '2.9' },
  'Hami.devices.ascend.plugin.': { 'devices.ascend.plugin': {}, 'devices.ascend.hamiVnpuMode': 'hami-core' },
  'Hami.devices.iluvatar.': { 'devices.iluvatar.enabled': true },
};

const ON_2_10 = { hamiVersion: '2.10' };
const GPU_TAINT = { key: 'nvidia.com/gpu', operator: 'Exists', effect: 'NoSchedule' };
const ASCEND_RESOURCES = { cpu: '500m', memory: '500Mi' };
const SYS_ADMIN = { add: ['SYS_ADMIN'], drop: ['ALL'] };

/** For a default in prose: the values that it stands for, each with the props under which it does. */
export const PROSE: Record<string, [value: unknown, given?: Values][]> = {
  'HamiProps.hamiVersion': [['2.11.0'], ['2.10.0', { 'images.tag': 'v2.10.0' }]],
  'HamiProps.namespace': [['kube-system']],
  'HamiProps.fullnameOverride': [['hami'], ['gpu-hami', { release: 'gpu' }]],
  'ImagesProps.tag': [['v2.11.0'], ['v2.10.0', ON_2_10]],
  'AdmissionPoliciesProps.enabled': [
    [true, { kubeVersion: '1.30' }],
    [false, { kubeVersion: '1.29' }],
  ],
  'OptIn.enabled': [[true]],

  'PodProps.nodeSelector': [[{}]],
  'Hami.devicePlugin.nodeSelector': [[{ gpu: 'on' }]],
  'Hami.devices.ascend.plugin.nodeSelector': [[{ ascend: 'on' }]],
  'Hami.devices.ascend.plugin.priorityClassName': [['system-node-critical']],
  'Hami.devices.ascend.plugin.image.repository': [['projecthami/ascend-device-plugin']],
  'Hami.devices.ascend.plugin.service.metricsPort': [[31994]],
  'ContainerProps.resources': [[{}]],
  'Hami.devices.ascend.plugin.resources': [[{ requests: ASCEND_RESOURCES, limits: ASCEND_RESOURCES }]],
  'PodProps.tolerations': [[[]]],
  'Hami.devicePlugin.tolerations': [[[GPU_TAINT]]],
  'Hami.mockDevicePlugin.tolerations': [[[{ key: 'CriticalAddonsOnly', operator: 'Exists' }, GPU_TAINT]]],
  'PodProps.affinity': [[{}]],
  'PodProps.priorityClassName': [['']],
  'Hami.scheduler.priorityClassName': [['system-node-critical']],
  'Hami.devicePlugin.priorityClassName': [['system-node-critical']],
  'ContainerProps.extraArgs': [[['-v=4']]],
  'Hami.scheduler.extender.extraArgs': [[['--debug', '-v=4']]],
  'ImageProps.registry': [['docker.io']],
  'Hami.scheduler.kubeScheduler.image.registry': [['registry.k8s.io']],
  'Hami.tls.image.registry': [['registry.k8s.io']],
  'ImageProps.repository': [['projecthami/hami']],
  'Hami.scheduler.kubeScheduler.image.repository': [['kube-scheduler']],
  'Hami.mockDevicePlugin.image.repository': [['projecthami/mock-device-plugin']],
  'Hami.tls.image.repository': [['ingress-nginx/kube-webhook-certgen']],
  'Hami.scheduler.extender.image.tag': [['v2.11.0'], ['v2.10.0', ON_2_10]],
  'Hami.devicePlugin.image.tag': [['v2.11.0'], ['v2.10.0', ON_2_10]],
  'Hami.devicePlugin.monitor.image.tag': [['v2.11.0'], ['v2.10.0', ON_2_10]],
  'Hami.scheduler.kubeScheduler.image.tag': [[kubeVersion]],
  'Hami.scheduler.service.metricsPort': [[31993]],
  'Hami.devicePlugin.service.metricsPort': [[31992]],

  'SchedulerProps.leaderElection': [[true], [false, { 'scheduler.kubeScheduler.enabled': false }]],
  'SchedulerProps.strategy': [
    [{ rollingUpdate: { maxSurge: '25%', maxUnavailable: '25%' } }],
    [{ rollingUpdate: { maxSurge: 0, maxUnavailable: 1 } }, { 'scheduler.hostNetwork': true }],
  ],
  'CertgenTlsProps.runAsUser': [[2000]],

  'DevicePluginProps.enabled': [[true], [false, { 'devices.nvidia.enabled': false }]],
  'DevicePluginProps.driverRoot': [['auto'], ['', ON_2_10]],
  'DevicePluginProps.passDeviceSpecs': [[true], [false, ON_2_10]],
  'DevicePluginProps.bypassForWholeGpu': [[true]],
  'DevicePluginProps.securityContext': [
    [{ privileged: true, allowPrivilegeEscalation: true, capabilities: SYS_ADMIN }],
  ],
  'DevicePluginProps.updateStrategy': [[{ type: 'RollingUpdate', rollingUpdate: { maxUnavailable: 1 } }]],
  'DevicePluginProps.nodeConfig': [
    [[]],
    [[{ name: '*', enablegetpreferredallocation: true }], { 'devicePlugin.numaRefit': true }],
  ],
  'NumaRefitProps.endpoint': [['https://hami-scheduler.kube-system.svc:443']],
  'MonitorProps.probes': [[true], [false, ON_2_10]],
  'MonitorProps.securityContext': [[{ allowPrivilegeEscalation: false, capabilities: SYS_ADMIN }]],

  'VendorProps.enabled': [[true]],
  'Hami.devices.ascend.enabled': [[false, { 'devices.ascend.enabled': undefined }]],
  'Hami.devices.iluvatar.enabled': [[false, { 'devices.iluvatar.enabled': undefined }]],
  'Hami.devices.nvidia.resourceCountName': [['nvidia.com/gpu']],
  'Hami.devices.nvidia.resourceMemoryName': [['nvidia.com/gpumem']],
  'Hami.devices.nvidia.resourceCoreName': [['nvidia.com/gpucores']],
  'Hami.devices.nvidia.resourceMemoryPercentageName': [['nvidia.com/gpumem-percentage']],
  'Hami.devices.hygon.resourceCountName': [['hygon.com/hcunum'], ['hygon.com/dcunum', ON_2_10]],
  'GpuVendorProps.runtimeClassName': [['']],
  'AscendProps.runtimeClassName': [['']],
  'NvidiaProps.enableNumaTopology': [[false], [true, { 'devicePlugin.numaRefit': true }]],

  'HamiProps.serviceMonitors': [[false], [true, { 'monitoring.alerts': true }]],
  'ServiceMonitorProps.honorLabels': [[false], [true, { 'monitoring.dashboard': true }]],
  'DashboardProps.namespace': [['kube-system']],

  'DraDeviceClass.driverName': [['gpu.example.com', { deviceClass: {} }]],
  'DraDeviceClass.name': [['gpu.example.com', { deviceClass: {} }]],
  'KubeletGrantProps.subjects': [[[{ kind: 'Group', name: 'system:nodes' }]]],
};

const NO_FLAG = "No flag or variable is written, so the default is HAMi's own. Giving the same value writes one.";
const TABLE = 'A table of names or hardware, which the snapshots pin.';

/** Defaults that no value of the prop renders in the same way, and why. */
export const NOT_A_VALUE: Record<string, string> = {
  'HamiProps.onNotice': 'A function, which changes no object.',
  'AccountProps.serviceAccount': 'Any value names a ServiceAccount that exists, so none is created.',
  'ImageProps.tag': "certgen's and the mock plugin's are digests, which the snapshots pin.",
  'CertManagerTlsProps.issuerRef': 'Any value names an issuer that exists, so no CA is generated.',
  'NumaRefitProps.caSecret': "Any value names another Secret, whose key is ca.crt where certgen's is ca.",
  'DevicesProps.rawConfig': 'Any value replaces the generated file.',
  'SchedulerProps.nodeLockTimeout': NO_FLAG,
  'SchedulerProps.nodeLockRetryTimeout': NO_FLAG,
  'SchedulerProps.kubeQps': NO_FLAG,
  'SchedulerProps.kubeBurst': NO_FLAG,
  'SchedulerProps.kubeTimeoutSeconds': NO_FLAG,
  'DevicePluginProps.cdiHookPath': NO_FLAG,
  'DevicePluginProps.gdrcopy': NO_FLAG,
  'DevicePluginProps.gds': NO_FLAG,
  'DevicePluginProps.mofed': NO_FLAG,
  'ServiceMonitorProps.interval': "No field is written, so the default is Prometheus' own.",
  'CountedVendorProps.resourceCountName': TABLE,
  'SharedVendorProps.resourceMemoryName': TABLE,
  'SharedVendorProps.resourceCoreName': TABLE,
  'GpuVendorProps.resourceMemoryPercentageName': TABLE,
  'KunlunProps.resourceVCountName': TABLE,
  'KunlunProps.resourceVMemoryName': TABLE,
  'NvidiaProps.migProfileAllowlist': TABLE,
  'NvidiaProps.knownMigGeometries': TABLE,
  'IluvatarProps.configs': TABLE,
  'AscendProps.configs': TABLE,

  'NodeAgentPolicyProps.remedy': 'Each denial has a remedy of its own, and a value replaces them all.',
  'DraKubeletPluginProps.serviceAccount': 'Any value names a ServiceAccount that exists, so none is created.',
  'DraContainerSettings.command': 'It is in the image.',
  'DraContainerSettings.args': 'It is in the image.',
  ...Object.fromEntries(
    ['initialDelaySeconds', 'periodSeconds', 'timeoutSeconds', 'failureThreshold']
      .map((field) => `DraPluginProbe.${field}`)
      .concat('DraContainerSettings.pluginMountPropagation')
      .map((prop) => [prop, "The field is left out, so the default is Kubernetes' own."]),
  ),
  'DraKubeletPluginProps.tolerations': 'The DaemonSet controller adds them.',
};
