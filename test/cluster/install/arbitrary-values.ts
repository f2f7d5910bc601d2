// Values near the edge of what Kubernetes accepts. Many are wrong on purpose: synth must refuse those.
import fc from 'fast-check';
import type { Values } from '../../settings/effect';

const { array, boolean, constantFrom: oneOf, dictionary } = fc;
const some = <T>(model: { [Key in keyof T]: fc.Arbitrary<T[Key]> }, ...requiredKeys: (keyof T)[]) =>
  fc.record(model, { requiredKeys, noNullPrototype: true });
const few = <T>(item: fc.Arbitrary<T>) => array(item, { minLength: 1, maxLength: 2 });
const map = <T>(key: fc.Arbitrary<string>, value: fc.Arbitrary<T>) =>
  dictionary(key, value, { minKeys: 1, maxKeys: 2 });
/** Mostly a valid value, so that a wrong one is the only fault of its input. */
const mostly = <T>(valid: T[], ...edges: T[]) => fc.oneof({ weight: 3, arbitrary: oneOf(...valid) }, oneOf(...edges));

const name = mostly(
  ['a', 'gpu-1'],
  'a.b',
  '1a',
  'A',
  'a_b',
  'x'.repeat(40),
  'x'.repeat(53),
  'x'.repeat(63),
  'x'.repeat(64),
  'x.'.repeat(126) + 'x',
);
const labelKey = mostly(
  ['pool', 'example.com/team'],
  'a/b/c',
  'job-name',
  'controller-uid',
  'batch.kubernetes.io/job-name',
  'batch.kubernetes.io/controller-uid',
  'pod-template-hash',
  'hami.io/webhook',
);
const labelValue = mostly(['a', '1'], '', '-1', '1.5', 'x'.repeat(64));
const labels = map(labelKey, labelValue);
const port = mostly([8443, 31000], 1, 443, 9395, 10259, 29999, 31992, 31993, 31998, 32768, 65535);
const count = mostly<number | string>([1, '50%'], 0, '0%', '100%', '2', 2 ** 31, 1.5);
const duration = mostly(['5m'], '0', '1.5h', '5');
const path = mostly(
  ['/opt/hami'],
  '/',
  '/tmp',
  '/config',
  '/a b',
  '/a/./b',
  '/var/run/cdi',
  '/sysinfo',
  '/usrbin',
  '/driver-root',
  '/var/lib/kubelet/device-plugins',
);

const APPARMOR = 'container.apparmor.security.beta.kubernetes.io';
const annotations = fc.oneof(
  map(oneOf('owner', 'Example.com/A', 'a b'), oneOf('', 'x')),
  map(
    oneOf(...['x', 'device-plugin', 'kube-scheduler', 'create'].map((container) => `${APPARMOR}/${container}`)),
    oneOf('unconfined', 'runtime/default', 'localhost/own', 'own'),
  ),
  map(
    oneOf('seccomp.security.alpha.kubernetes.io/pod', 'container.seccomp.security.alpha.kubernetes.io/device-plugin'),
    oneOf('unconfined', 'runtime/default', 'localhost/own', 'localhost//own', 'own'),
  ),
  map(
    oneOf(
      'controller.kubernetes.io/pod-deletion-cost',
      'kubernetes.io/config.mirror',
      'scheduler.alpha.kubernetes.io/tolerations',
      'deprecated.daemonset.template.generation',
      'service.beta.kubernetes.io/load-balancer-source-ranges',
      'service.kubernetes.io/topology-mode',
      'service.kubernetes.io/topology-aware-hints',
    ),
    oneOf('1', '+1', 'high', 'Auto', '[]', '192.0.2.0/24'),
  ),
);

const quantity = mostly<string | number>([1, '2Gi'], '100m', 0.5, '1e3', '0', '1.5Gi', '3Mi', '1000m');
const resourceName = mostly(
  ['cpu', 'memory', 'example.com/x'],
  'hugepages-2Mi',
  'hugepages-big',
  'ephemeral-storage',
  'kubernetes.io/x',
  'requests.example.com/x',
  'a/b/c',
  'Example.com/x',
);
const resources = some(
  { limits: map(resourceName, quantity), requests: map(oneOf('cpu', 'memory'), quantity) },
  'limits',
);

const requirement = (...operators: string[]) =>
  fc.oneof(
    some(
      { key: labelKey, operator: oneOf('In', 'NotIn', ...operators), values: few(labelValue) },
      'key',
      'operator',
      'values',
    ),
    some({ key: labelKey, operator: oneOf('Exists', 'DoesNotExist') }, 'key', 'operator'),
  );
const selector = some({ matchLabels: labels, matchExpressions: few(requirement()) });
const nodeTerm = some({ matchExpressions: few(requirement('Gt', 'Lt')) });
const podTerm = some(
  { topologyKey: labelKey, labelSelector: selector, matchLabelKeys: few(labelKey), mismatchLabelKeys: few(labelKey) },
  'topologyKey',
);
const affinity = fc.oneof(
  few(nodeTerm).map((nodeSelectorTerms) => ({
    nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms } },
  })),
  podTerm.map((term) => ({ podAntiAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [term] } })),
);
const spread = some(
  {
    maxSkew: mostly([1], 0),
    topologyKey: labelKey,
    whenUnsatisfiable: oneOf('DoNotSchedule', 'ScheduleAnyway'),
    minDomains: mostly([2], 0),
    labelSelector: selector,
    matchLabelKeys: few(labelKey),
    nodeTaintsPolicy: oneOf('Honor', 'Ignore'),
  },
  'maxSkew',
  'topologyKey',
  'whenUnsatisfiable',
);
const toleration = some({
  key: labelKey,
  operator: oneOf('Exists', 'Equal'),
  value: labelValue,
  effect: oneOf('NoExecute', 'NoSchedule'),
  tolerationSeconds: oneOf(0, 30),
});

const profile = fc.oneof(
  some({ type: oneOf('RuntimeDefault', 'Unconfined') }, 'type'),
  some(
    { type: oneOf('Localhost'), localhostProfile: mostly(['own'], '/own', '../own', ' own', 'a/../b') },
    'type',
    'localhostProfile',
  ),
);
const securityContext = fc.oneof(
  some({
    privileged: boolean(),
    allowPrivilegeEscalation: boolean(),
    runAsNonRoot: boolean(),
    runAsUser: oneOf(0, 1000, 2 ** 31),
  }),
  some({ seccompProfile: profile, appArmorProfile: profile }),
);

const key = mostly(['key'], 'a b', '..', 'a/b');
const valueFrom = fc.oneof(
  some(
    {
      fieldPath: mostly(
        ['spec.nodeName', "metadata.labels['a']"],
        "metadata.labels['a b']",
        "metadata.annotations['A.com/b']",
        'metadata.labels',
      ),
      apiVersion: mostly(['v1'], 'v2', ''),
    },
    'fieldPath',
  ).map((fieldRef) => ({ fieldRef })),
  some(
    {
      resource: mostly(
        ['limits.cpu', 'requests.memory'],
        'limits.memroy',
        'limits.hugepages-2Mi',
        'limits.example.com/x',
      ),
      divisor: mostly<string | number>([1], '1m', '1Mi', '1024', '2', 0),
      containerName: oneOf('', 'device-plugin'),
    },
    'resource',
  ).map((resourceFieldRef) => ({ resourceFieldRef })),
  some({ name, key, optional: oneOf(true) }, 'name', 'key', 'optional').map((configMapKeyRef) => ({ configMapKeyRef })),
);
const env = few(some({ name: mostly(['A', 'b.c'], '.', '..', '..a', '1a'), valueFrom }, 'name', 'valueFrom'));

const cidr = mostly(
  ['192.0.2.0/24', '2001:db8::/32'],
  '192.0.2.5/24',
  '::ffff:192.0.2.0/120',
  '0.0.0.0/0',
  'fe80::%eth0/64',
);
const peer = fc.oneof(
  some({ cidr, except: few(oneOf('192.0.2.0/25', '192.0.2.0/24', '2001:db8::/48')) }, 'cidr').map((ipBlock) => ({
    ipBlock,
  })),
  some({ podSelector: selector, namespaceSelector: selector }),
);
const strategy = (other: string) =>
  some({ type: oneOf('RollingUpdate', other), rollingUpdate: some({ maxSurge: count, maxUnavailable: count }) });

type Pool = [key: string, value: fc.Arbitrary<unknown>, given?: Values][];

function under(prefixes: string[], pool: Record<string, fc.Arbitrary<unknown>>, given?: Values): Pool {
  return prefixes.flatMap((prefix) =>
    Object.entries(pool).map(([key, value]): Pool[0] => [
      prefix + key,
      value,
      prefix.startsWith('mock') ? { 'mockDevicePlugin.enabled': true } : given,
    ]),
  );
}

const POOL: Pool = [
  ...under(['scheduler.', 'scheduler.patch.', 'devicePlugin.', 'mockDevicePlugin.'], {
    affinity,
    tolerations: few(toleration),
    podAnnotations: annotations,
    podLabels: labels,
    priorityClassName: name,
  }),
  ...under(['scheduler.extender.', 'scheduler.kubeScheduler.', 'devicePlugin.', 'devicePlugin.monitor.'], {
    resources,
    extraEnvs: env,
  }),
  ...under(['devicePlugin.', 'devicePlugin.monitor.'], { securityContext }),
  ...under(['scheduler.service.', 'devicePlugin.service.'], {
    annotations,
    labels,
    httpPort: port,
    type: oneOf('NodePort', 'LoadBalancer'),
  }),
  ...under(
    ['scheduler.service.'],
    { monitorPort: port, schedulerPort: port, httpTargetPort: port },
    { 'scheduler.service.type': 'NodePort' },
  ),
  ...under(
    ['scheduler.networkPolicy.'],
    { apiServerCidrs: few(cidr), extraFrom: few(peer), metricsFrom: few(peer) },
    { 'scheduler.networkPolicy.enabled': true },
  ),
  ...under(
    ['scheduler.podDisruptionBudget.'],
    { minAvailable: count, maxUnavailable: count },
    { 'scheduler.replicas': 3 },
  ),
  ...under(['scheduler.admissionWebhook.'], {
    namespaceSelector: selector,
    objectSelector: selector,
    whitelistNamespaces: few(name),
    timeoutSeconds: oneOf(0, 1, 30, 31),
  }),
  ...under(
    ['scheduler.admissionWebhook.customURL.'],
    { host: name, port, path: oneOf('/webhook', 'webhook', '/webhook?a') },
    { 'scheduler.admissionWebhook.customURL.enabled': true },
  ),
  ...under(
    ['devicePlugin.gpuOperatorToolkitReady.'],
    { hostPath: path, securityContext },
    { 'devicePlugin.gpuOperatorToolkitReady.enabled': true },
  ),
  ...under(['devices.nvidia.'], { runtimeClassName: name }, { 'devices.nvidia.createRuntimeClass': true }),
  ...under([''], {
    hamiVersion: oneOf('2.9', '2.10', '2.11'),
    preset: oneOf('gke', 'aks', 'talos', 'gpu-operator'),
    nameOverride: name,
    fullnameOverride: name,
    schedulerName: name,
    'global.labels': labels,
    'global.annotations': annotations,
    'global.gpuHookPath': path,
    'global.imagePullSecrets': few(name),
    'global.imageTag': oneOf('v2.11.0', 'v2.11.1-rc.1', `v2.11.0-${'x'.repeat(70)}`, 'v2.11.0-'),
    'scheduler.strategy': strategy('Recreate'),
    'scheduler.topologySpreadConstraints': few(spread),
    'scheduler.hostNetwork': boolean(),
    'scheduler.nodeName': name,
    'scheduler.nodeSelector': labels,
    'scheduler.serviceAccountName': name,
    'scheduler.certManager.enabled': boolean(),
    'scheduler.patch.runAsUser': oneOf(0, 1, 2 ** 31),
    'devicePlugin.updateStrategy': strategy('OnDelete'),
    'devicePlugin.hostNetwork': boolean(),
    'devicePlugin.pluginPath': path,
    'devicePlugin.nvidiaDriverRoot': path,
    'devicePlugin.serviceAccountName': name,
    'devicePlugin.numaRefit.enabled': boolean(),
    'devicePlugin.reportNodeCapacity': boolean(),
    'devicePlugin.monitor.resyncInterval': duration,
    'devices.nvidia.resourceCountName': resourceName,
    'devices.nvidia.customresources': oneOf(1, 300).map((length) =>
      Array.from({ length }, (_, index) => `example.com/r${index}`),
    ),
    'selinux.enabled': boolean(),
  }),
];

/** A few settings at once, by their dotted keys. */
export const arbitraryValues: fc.Arbitrary<Values> = array(
  fc.oneof(...POOL.map(([key, value, given]) => value.map((one) => ({ ...given, [key]: one })))),
  { minLength: 1, maxLength: 3 },
).map((parts) => Object.assign({}, ...parts));
