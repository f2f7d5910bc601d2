import { Testing } from 'cdk8s';
import { Hami } from '../../src';
import { EXTENDER, fromProps, PLUGIN, propErrors } from '../support/hami';

const patch = (operation: object) => ({
  patches: [{ target: { kind: 'Deployment', name: 'hami-scheduler' }, patch: [operation] }],
});

test.each<[object, RegExp]>([
  [{ kubeVersion: undefined }, /^kubeVersion: Is required.*kubectl version/],
  [{ kubeVersion: 'v1.27.9' }, /^kubeVersion: .*too old/],
  [{ kubeVersion: 'latest' }, /^kubeVersion: "latest" is not a Kubernetes version/],
  [{ hamiVersion: '2.12' }, /^hamiVersion: HAMi 2.12 is newer than any/],
  [{ hamiVersion: '2.1' }, /^hamiVersion: HAMi 2.1 is not supported/],
  [{ images: { tag: 'latest' } }, /^images.tag: "latest" does not tell the version.*Set hamiVersion/],
  [{ hamiVersion: '2.11', images: { tag: 'v2.10.0' } }, /^images.tag: The image v2.10.0 does not fit/],
  [{ images: { tag: 'v2.11.0' }, devicePlugin: { image: { tag: 'v2.10.0' } } }, /^devicePlugin.image.tag: /],
  [{ schedular: {} }, /^schedular: Unknown key. Did you mean "scheduler"/],
  [{ scheduler: { replicas: '2' } }, /^scheduler.replicas: "2" is not valid. Give a whole number/],
  [{ scheduler: null }, /^scheduler: null is not valid. Give a map/],
  [{ namespace: 'Not_OK' }, /^namespace: /],
  [{ release: 'a'.repeat(40) }, /^release: .*cannot name a Service/],
  [{ labels: { constructor: 'x' } }, /^labels.constructor: cdk8s cannot write this key/],
  [{ labels: { 'bad key': 'x' } }, /^labels\["bad key"\]: This key is not valid/],
  [{ labels: { 'app.kubernetes.io/name': 'x' } }, /Selectors depend on this label/],
  [{ scheduler: { port: 9444 } }, /^scheduler.port: Port 9444 is also taken by scheduler.extenderPort/],
  [{ scheduler: { metricsBindAddress: '127.0.0.1:9395' } }, /cannot reach metrics on loopback/],
  [{ scheduler: { service: { nodePort: 31000 } } }, /nodePort: A ClusterIP Service has no fixed node port/],
  [{ scheduler: { replicas: 2, leaderElection: false } }, /same GPU twice/],
  [{ scheduler: { leaderElection: true, kubeScheduler: { enabled: false } } }, /no pod would lead/],
  [
    { scheduler: { extender: { extraArgs: ['--http_bind=:1'] } } },
    /extraArgs\[0\]: --http_bind is generated.*Set scheduler.port/,
  ],
  [{ scheduler: { networkPolicy: { apiServerCidrs: ['192.0.2.1'] } } }, /apiServerCidrs\[0\]: .*Give a CIDR/],
  [
    { scheduler: { tolerations: [{ operator: 'Exists', value: 'x', key: 'a' }] } },
    /tolerations\[0\]: Kubernetes refuses/,
  ],
  [{ scheduler: { serviceAccount: 'hami-device-plugin' } }, /devicePlugin runs as hami-device-plugin too/],
  [{ devicePlugin: { extraEnv: [{ name: 'HAMI_SCHEDULER_TLS_INSECURE', value: 'true' }] } }, /is generated/],
  [{ devicePlugin: { hostRoot: 'var/lib' } }, /hostRoot: .*absolute path/],
  [{ devicePlugin: { createRuntimeClass: true } }, /The class has no name/],
  [{ devicePlugin: { hostPidBroker: true, hostPid: false } }, /broker reads host PIDs/],
  [{ devicePlugin: { enabled: true }, devices: { nvidia: { enabled: false } } }, /This is NVIDIA's plugin/],
  [
    { devicePlugin: { nodeConfig: [{ name: 'a', libcudaloglevel: 1 }] } },
    /nodeconfig\[0\].libcudaloglevel: 1 is not valid/,
  ],
  [{ devicePlugin: { nodeConfig: [{ devicesplitcount: 1 }] } }, /The plugin skips this entry/],
  [{ hamiVersion: '2.10', devicePlugin: { nodeConfig: [{ name: '*' }] } }, /HAMi 2.10 ignores "\*"/],
  [{ hamiVersion: '2.10', devicePlugin: { driverRoot: 'auto' } }, /cannot find the driver itself/],
  [{ hamiVersion: '2.10', devices: { amd: { defaultMemory: 1 } } }, /HAMi 2.10 does not have this/],
  [
    { devices: { amd: { resourceCountName: 'nvidia.com/gpu' } } },
    /^devices.amd.resourceCountName: nvidia.com\/gpu is also/,
  ],
  [{ devices: { nvidia: { resourceCountName: 'gpu' } } }, /extended resource name/],
  [{ tls: { source: 'cert-manager', secretName: 'a' } }, /^tls.secretName: Belongs to another source/],
  [{ tls: { source: 'vault' } }, /^tls.source: "vault" is not valid/],
  [{ kubeVersion: '1.29', admissionPolicies: { enabled: true } }, /need Kubernetes 1.30/],
  [{ kubeVersion: '1.28', admissionPolicies: { mode: 'warn' } }, /need Kubernetes 1.30/],
  [{ devicePlugin: { serviceAccount: 'hami-admission' } }, /ServiceAccount of the certificate Jobs/],
  [
    { devicePlugin: { extraEnv: [{ name: 'NVIDIA_DRIVER_ROOT', value: '/x' }] } },
    /Set devicePlugin.driverRoot instead/,
  ],
  [{ devicePlugin: { image: { repository: 'ghcr.io/a/hami' } } }, /would pull docker.io\/ghcr.io/],
  [{ scheduler: { kubeScheduler: { image: { tag: '1.34' } } } }, /does not exist/],
  [
    { devicePlugin: { resources: { requests: { memory: '2Gi' }, limits: { memory: '2000Mi' } } } },
    /does not fit its limit/,
  ],
  [{ devicePlugin: { resources: { requests: { 'a.io/b': 1 } } } }, /does not fit its limit/],
  [{ devicePlugin: { updateStrategy: { rollingUpdate: { maxUnavailable: 0 } } } }, /refuses a rollout/],
  [
    { devicePlugin: { updateStrategy: { rollingUpdate: { maxUnavailable: 1, maxSurge: '10%' } } } },
    /refuses a rollout/,
  ],
  [
    { scheduler: { hostNetwork: true, strategy: { rollingUpdate: { maxUnavailable: 0 } } } },
    /maxSurge is 0 and maxUnavailable is 0/,
  ],
  [{ devicePlugin: { securityContext: { seccompProfile: { type: 'Localhost' } } } }, /localhostProfile/],
  [
    { devicePlugin: { monitor: { migInstanceAccess: true, securityContext: { privileged: false } } } },
    /needs a privileged monitor/,
  ],
  [
    { devicePlugin: { extraEnv: [{ name: 'A', valueFrom: { fieldRef: { fieldPath: 'spec.node' } } }] } },
    /downward API/,
  ],
  [
    {
      scheduler: { networkPolicy: { extraFrom: [{ ipBlock: { cidr: '192.0.2.0/25', except: ['192.0.2.128/26'] } }] } },
    },
    /no part of the range/,
  ],
  [
    { scheduler: { networkPolicy: { extraFrom: [{ ipBlock: { cidr: 'x', except: ['192.0.2.0/26'] } }] } } },
    /Give a CIDR/,
  ],
  [{ createNamespace: true }, /kube-system belongs to the cluster/],
  [
    { patches: [{ target: { kind: 'Deployment', name: 'scheduler' }, patch: [{ op: 'remove', path: '/a' }] }] },
    /Did you mean Deployment\/hami-scheduler/,
  ],
  [
    patch({ op: 'replace', path: '/spec/replica', value: 2 }),
    /^patches\[0\].patch\[0\]: Cannot replace \/spec\/replica/,
  ],
  [patch({ op: 'test', path: '/spec/replicas', value: 2 }), /has another value/],
  [patch({ op: 'add', path: '/spec/paused' }), /fields do not fit the operation/],
  [patch({ op: 'remove', path: '/metadata' }), /would be left without/],
  [patch({ op: 'add', path: '/__proto__/polluted', value: 1 }), /has no such path/],
])('refuses %j', (props, message) => {
  expect(propErrors(props)).toEqual([expect.stringMatching(message)]);
});

test('tells wrong types and wrong combinations in one go', () => {
  const errors = propErrors({
    kubeVersion: undefined,
    scheduler: { nodePolicy: 'x', port: 9395 },
    devicePlugin: { gds: 'yes' },
  });
  expect(errors.map((line) => line.split(':')[0]).sort()).toEqual([
    'devicePlugin.gds',
    'kubeVersion',
    'scheduler.nodePolicy',
    'scheduler.port',
  ]);
});

test('refuses what is too large to write or to store', () => {
  const podLabels = Object.fromEntries(Array.from({ length: 1001 }, (_, index) => [`a${index}`, '']));
  expect(propErrors({ scheduler: { podLabels }, devices: { rawConfig: 'a'.repeat(2 ** 20) } })).toEqual([
    expect.stringMatching(/at most 1000/),
    expect.stringMatching(/less than 1 MiB/),
  ]);
});

test('a JavaScript caller without props is told what is missing', () => {
  expect(() => new Hami(Testing.chart(), 'hami', undefined as any)).toThrow(/kubeVersion: Is required/);
});

test('an undefined prop is one that is left out', () => {
  expect(
    fromProps({ webhook: { failurePolicy: undefined }, devices: { nvidia: { deviceSplitCount: undefined } } }).objects,
  ).toEqual(fromProps().objects);
});

test('a patch takes the fields of the finished JSON, and is applied once', () => {
  const operations = [
    { op: 'add', path: '/spec/template/spec/hostAliases', value: [] },
    { op: 'add', path: '/spec/template/spec/hostAliases/-', value: { ip: '192.0.2.1', hostnames: ['a'] } },
    { op: 'add', path: '/spec/template/spec/hostIPC', value: true },
  ] as const;
  const pod = fromProps({
    patches: [{ target: { kind: 'DaemonSet', name: 'hami-device-plugin' }, patch: operations }],
  }).pod(PLUGIN);
  expect([pod.hostIPC, pod.hostAliases.length]).toEqual([true, 1]);
});

describe('versions', () => {
  test.each([
    ['1.34', 'v1.34.0'],
    ['v1.31.11-eks-56e63d8', 'v1.31.11'],
    ['v1.30.5+k3s1', 'v1.30.5'],
    ['1.33.2-gke.1240000', 'v1.33.2'],
    ['v1.99.1', 'v1.99.1'],
  ])('Kubernetes %s gives kube-scheduler %s', (kubeVersion, tag) => {
    expect(fromProps({ kubeVersion }).container('kube-scheduler').image).toBe(`registry.k8s.io/kube-scheduler:${tag}`);
  });

  test('kube-scheduler may lag by one minor version, and may not lead', () => {
    const pinned = (tag: string) => ({ scheduler: { kubeScheduler: { image: { tag } } } });
    expect(['v1.34.9', 'v1.33.0', 'v1.32.9'].map((tag) => /too old/.test(fromProps(pinned(tag)).told))).toEqual([
      false,
      false,
      true,
    ]);
    expect(propErrors(pinned(`v1.35.0@sha256:${'a'.repeat(64)}`))).toEqual([
      expect.stringMatching(/must not be newer/),
    ]);
  });

  test.each<[object, string, string]>([
    [{}, '2.11.0', 'v2.11.0'],
    [{ hamiVersion: '2.10' }, '2.10.0', 'v2.10.0'],
    [{ hamiVersion: 'v2.11.2' }, '2.11.2', 'v2.11.2'],
    [{ images: { tag: 'v2.10.3' } }, '2.10.3', 'v2.10.3'],
    [{ devicePlugin: { image: { tag: 'v2.10.1' } } }, '2.10.0', 'v2.10.0'],
    [{ hamiVersion: '2.10', images: { tag: 'our-build' } }, '2.10.0', 'our-build'],
  ])('%j means HAMi %s', (props, version, tag) => {
    const install = fromProps(props);
    expect([install.hami.hamiVersion, install.container(EXTENDER).image]).toEqual([
      version,
      `docker.io/projecthami/hami:${tag}`,
    ]);
    expect('--extender-bind' in install.flags(EXTENDER)).toBe(version.startsWith('2.11'));
  });
});

describe('images', () => {
  const ALIYUN = 'registry.cn-hangzhou.aliyuncs.com';
  const kubeScheduler = (image: object) => ({ scheduler: { kubeScheduler: { image } } });

  test.each<[object, string, string]>([
    [kubeScheduler({ registry: ALIYUN }), 'kube-scheduler', `${ALIYUN}/google_containers/kube-scheduler:v1.34.3`],
    [
      kubeScheduler({ repository: 'google_containers/kube-scheduler' }),
      'kube-scheduler',
      `${ALIYUN}/google_containers/kube-scheduler:v1.34.3`,
    ],
    [kubeScheduler({ registry: '', repository: 'own/scheduler' }), 'kube-scheduler', 'own/scheduler:v1.34.3'],
    [{ images: { source: 'cn' } }, PLUGIN, 'm.daocloud.io/docker.io/projecthami/hami:v2.11.0'],
    [{ images: { source: 'cn', registry: 'a.example.com' } }, 'kube-scheduler', 'a.example.com/kube-scheduler:v1.34.3'],
    [
      { tls: { source: 'certgen', image: { repository: 'x/liangjw/kube-webhook-certgen' } } },
      'create',
      'docker.io/x/liangjw/kube-webhook-certgen:v1.1.1',
    ],
  ])('%j', (props, container, image) => expect(fromProps(props).container(container).image).toBe(image));
});

test.each<[object, RegExp]>([
  [{ mockDevicePlugin: { enabled: false, image: { tag: '1' } } }, /mockDevicePlugin.image: Has no effect/],
  [{ scheduler: { disruptionBudget: { minAvailable: 1 } } }, /minAvailable: Has no effect/],
  [{ scheduler: { replicas: 2, disruptionBudget: { minAvailable: 2 } } }, /blocks every drain/],
  [{ scheduler: { extenderTimeoutSeconds: 20 } }, /gives up after 20s, while a bind waits 28s/],
  [{ webhook: { enabled: false }, tls: { source: 'cert-manager' } }, /tls: Has no effect/],
  [{ hamiVersion: '2.10', scheduler: { extenderPort: 9444 } }, /Has no effect on HAMi 2.10/],
  [{ scheduler: { leaderElection: false, strategy: { rollingUpdate: { maxSurge: 1 } } } }, /both pods of a rollout/],
  [{ scheduler: { hostNetwork: true, replicas: 2 } }, /node-1 and node-10/],
  [{ devices: { enflame: { enabled: false } } }, /knows the names of enflame regardless/],
  [{ devicePlugin: { nodeSelector: {} } }, /will run on every node/],
])('speaks up about %j', (props, message) => expect(fromProps(props).told).toMatch(message));

test.each([{ devicePlugin: { enabled: false } }, { devices: { nvidia: { enabled: false } } }, { selinux: false }])(
  'a preset says nothing about a part that is switched off: %j',
  (props) => expect(fromProps({ preset: 'openshift', namespace: 'hami', ...props }).told).not.toMatch(/Has no effect/),
);
