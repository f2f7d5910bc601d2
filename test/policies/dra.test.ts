import { JsonPatch, Testing } from 'cdk8s';
import { ServiceAccount } from 'cdk8s-plus-28';
import { DraAdminAccess, DraKubeletPlugin, DraKubeletPluginPolicy } from '../../src/policies';
import { ofKind, policyNames, synth } from './support';

const DRIVER = { name: 'gpu', driverName: 'gpu.example.com', kubeVersion: '1.34' };
const TWO_DRIVERS = ['gpu.example.com', 'fabric.example.com'];
const PLUGIN = { ...DRIVER, namespace: 'dra', image: 'example.com/driver:1' };
const make = (props: object = {}) => synth(DraKubeletPlugin, { ...PLUGIN, ...props });
const podOf = (objects: any[]) => ofKind(objects, 'DaemonSet')[0].spec.template.spec;
const rulesOf = (objects: any[]) =>
  ofKind(objects, 'ClusterRole')[0].rules.map(({ resources, verbs }: any) => `${resources}: ${verbs}`);

describe('DraKubeletPlugin', () => {
  test("by default is unprivileged, and sees no other plugin's directory", () => {
    const { containers, volumes } = podOf(make());
    const paths = ['/var/lib/kubelet/plugins_registry', '/var/lib/kubelet/plugins/gpu.example.com', '/var/run/cdi'];
    expect(volumes.map(({ hostPath }: any) => hostPath.path)).toEqual(paths);
    expect(containers[0].volumeMounts.map(({ mountPath }: any) => mountPath)).toEqual(paths);
    expect(containers[0].securityContext).toMatchObject({
      allowPrivilegeEscalation: false,
      capabilities: { drop: ['ALL'] },
    });
    expect(containers[0].env).toContainEqual({
      name: 'NODE_NAME',
      valueFrom: { fieldRef: { fieldPath: 'spec.nodeName' } },
    });
  });

  test('every pod setting arrives', () => {
    const asGiven = { command: ['a'], args: ['b'], resources: { requests: { cpu: '50m' }, limits: { memory: '1Gi' } } };
    const placement = {
      nodeSelector: { gpu: 'true' },
      tolerations: [{ operator: 'Exists' }],
      priorityClassName: 'high',
    };
    const hostPaths = [
      { path: '/', mountPath: '/host' },
      { path: '/dev', readOnly: false },
    ];
    const paths = { hostPaths, kubeletRoot: '/k0s/kubelet/', cdiRoot: '/etc/cdi' };
    const pod = podOf(
      make({ ...asGiven, ...placement, ...paths, env: { A: 'b' }, privileged: true, imagePullSecrets: ['s'] }),
    );
    expect(pod).toMatchObject({
      ...placement,
      imagePullSecrets: [{ name: 's' }],
      containers: [{ ...asGiven, securityContext: { privileged: true } }],
    });
    expect(pod.containers[0].env).toContainEqual({ name: 'A', value: 'b' });
    expect(pod.containers[0].volumeMounts.map(({ mountPath, readOnly }: any) => [mountPath, readOnly])).toEqual([
      ['/k0s/kubelet/plugins_registry', undefined],
      ['/k0s/kubelet/plugins/gpu.example.com', undefined],
      ['/etc/cdi', undefined],
      ['/host', true],
      ['/dev', false],
    ]);
  });

  test('takes quantities as numbers, and a toleration with negative seconds, as Kubernetes does', () => {
    const tolerations = [{ key: 'a', effect: 'NoExecute', tolerationSeconds: -1 }];
    const pod = podOf(make({ resources: { requests: { cpu: 0.5 }, limits: { cpu: 1 } }, tolerations }));
    expect(pod).toMatchObject({
      tolerations,
      containers: [{ resources: { requests: { cpu: '0.5' }, limits: { cpu: '1' } } }],
    });
  });

  test("a real driver's pod: each container gets its own settings, and every driver's directory", () => {
    const serving = {
      ports: [{ name: 'metrics', containerPort: 8080 }],
      startupProbe: { grpc: { port: 51515, service: 'liveness' }, failureThreshold: 600 },
      livenessProbe: { httpGet: { port: 'metrics', path: '/healthz' } },
      readinessProbe: { tcpSocket: { port: 8080 } },
    };
    const nodeSelectorTerms = [{ matchExpressions: [{ key: 'gpu', operator: 'Exists' }] }];
    const affinity = { nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms } } };
    const { initContainers, containers, volumes, ...pod } = podOf(
      make({
        ...serving,
        affinity,
        driverName: TWO_DRIVERS,
        privileged: true,
        pluginMountPropagation: 'Bidirectional',
        initContainers: [{ name: 'wait', command: ['wait'], hostPaths: [{ path: '/run', mountPath: '/root' }] }],
        extraContainers: [
          {
            name: 'fabric',
            image: 'b:1',
            hostPaths: [{ path: '/', mountPath: '/root', mountPropagation: 'HostToContainer' }],
          },
        ],
      }),
    );
    const mountsOf = ({ volumeMounts }: any) =>
      volumeMounts.map(({ name, mountPropagation = '' }: any) =>
        `${volumes.find((volume: any) => volume.name === name).hostPath.path} ${mountPropagation}`.trim(),
      );
    const directories = (propagation = '') => [
      '/var/lib/kubelet/plugins_registry',
      ...TWO_DRIVERS.map((driver) => `/var/lib/kubelet/plugins/${driver}${propagation}`),
      '/var/run/cdi',
    ];
    const unprivileged = { securityContext: { allowPrivilegeEscalation: false } };
    expect(pod.affinity).toEqual(affinity);
    expect([...initContainers, ...containers]).toMatchObject([
      { name: 'wait', image: PLUGIN.image, command: ['wait'], ...unprivileged },
      { name: 'plugin', ...serving, securityContext: { privileged: true } },
      { name: 'fabric', image: 'b:1', env: containers[0].env, ...unprivileged },
    ]);
    expect([...initContainers, ...containers].map(mountsOf)).toEqual([
      [...directories(), '/run'],
      directories(' Bidirectional'),
      [...directories(), '/ HostToContainer'],
    ]);
  });

  test('with several drivers, each gets a class and the grant for device status', () => {
    const selectorsOf = (deviceClass: unknown) =>
      ofKind(make({ driverName: TWO_DRIVERS, deviceClass }), 'DeviceClass').map(
        ({ metadata, spec }) => `${metadata.name}: ${spec.selectors[0].cel.expression}`,
      );
    expect(selectorsOf(true)).toEqual(TWO_DRIVERS.map((driver) => `${driver}: device.driver == '${driver}'`));
    expect(selectorsOf([{ name: 'link', driverName: TWO_DRIVERS[1] }])).toEqual([
      "link: device.driver == 'fabric.example.com'",
    ]);
    const [{ rules }] = ofKind(make({ driverName: TWO_DRIVERS, deviceStatus: true }), 'ClusterRole');
    expect(rules.flatMap(({ resourceNames = [] }: any) => resourceNames)).toEqual(TWO_DRIVERS);
  });

  test('by default may write only slices', () => {
    expect(rulesOf(make())).toEqual([
      'resourceslices: get,list,watch,create,update,patch,delete,deletecollection',
      'resourceclaims: get',
      'nodes: get',
    ]);
  });

  test('deviceStatus always has the granular grant, and a policy until the server checks that', () => {
    const [before, after] = ['1.35', '1.36'].map((kubeVersion) => make({ kubeVersion, deviceStatus: true }));
    expect(rulesOf(before)).toContain('resourceclaims/driver: associated-node:update,associated-node:patch');
    expect(rulesOf(after)).toEqual(rulesOf(before));
    expect(policyNames(before)).toEqual(['gpu-own-slices', 'gpu-own-claims', 'gpu-no-other-writes']);
    expect(policyNames(after)).toEqual(['gpu-own-slices', 'gpu-no-other-writes']);
    const { excludeResourceRules } = ofKind(after, 'ValidatingAdmissionPolicy')[1].spec.matchConstraints;
    expect(excludeResourceRules.flatMap(({ resources }: any) => resources)).toContain('resourceclaims/status');
  });

  test.each([
    ['1.31', 'v1alpha3'],
    ['1.33', 'v1beta1'],
    ['1.36', 'v1'],
  ])('on %s the DeviceClass is %s', (kubeVersion, api) => {
    expect(ofKind(make({ kubeVersion, deviceClass: true }), 'DeviceClass')).toEqual([
      {
        apiVersion: `resource.k8s.io/${api}`,
        kind: 'DeviceClass',
        metadata: { name: 'gpu.example.com' },
        spec: { selectors: [{ cel: { expression: "device.driver == 'gpu.example.com'" } }] },
      },
    ]);
  });

  test.each([undefined, false])('has no DeviceClass with %s', (deviceClass) => {
    expect(ofKind(make({ deviceClass }), 'DeviceClass')).toEqual([]);
  });

  test('takes an account of cdk8s-plus, and exposes what others refer to', () => {
    const chart = Testing.chart();
    const serviceAccount = new ServiceAccount(chart, 'sa', { metadata: { name: 'mine', namespace: 'dra' } });
    const plugin = new DraKubeletPlugin(chart, 'p', { ...PLUGIN, serviceAccount, deviceClass: { name: 'big' } });
    plugin.daemonSet.addJsonPatch(JsonPatch.add('/spec/template/spec/hostPID', true));
    const objects = chart.toJson();
    expect(plugin).toMatchObject({ serviceAccount: { name: 'mine', namespace: 'dra' }, deviceClassName: 'big' });
    expect(ofKind(objects, 'ServiceAccount')).toHaveLength(1);
    expect(ofKind(objects, 'DaemonSet')[0].spec.selector.matchLabels).toEqual(plugin.podLabels);
    expect(podOf(objects)).toMatchObject({
      serviceAccountName: 'mine',
      automountServiceAccountToken: true,
      hostPID: true,
    });
  });

  test('has the same policies as DraKubeletPluginPolicy', () => {
    const writes = { deviceStatus: true, restrictPoolNames: true, events: true };
    const alone = synth(DraKubeletPluginPolicy, {
      ...DRIVER,
      ...writes,
      serviceAccount: { name: 'gpu', namespace: 'dra' },
    });
    expect(make(writes).filter(({ kind }) => kind.startsWith('Validating'))).toEqual(alone);
  });

  test.each([
    [{ kubeVersion: '1.30' }, 'ResourceSlices needs Kubernetes 1.31 or later'],
    [{ kubeVersion: '1.31', deviceStatus: true }, 'deviceStatus: Claims have no device status before Kubernetes 1.32'],
    [{ driverName: "a' || true" }, 'Give a driver name'],
    [{ image: '' }, 'image: "" is not valid. Give an image'],
    [{ poolNames: true }, 'Did you mean "restrictPoolNames"?'],
    [{ colour: 'red' }, 'colour: Unknown key. Remove it, or write one of affinity, '],
    [{ driver: 'a.io' }, 'Did you mean "driverName"?'],
    [{ deviceClass: 'gpu' }, 'deviceClass: "gpu" is not valid. Give true, { name, selectors }'],
    [{ devicestatus: true }, 'Did you mean "deviceStatus"?'],
    [{ deviceClass: { selector: [] } }, 'deviceClass.selector: Unknown key. Did you mean "selectors"?'],
    [{ serviceAccount: { name: 'a', namespace: 'b' } }, 'A pod can use only a ServiceAccount of its own namespace'],
    [{ env: { NODE_NAME: 'a' } }, 'NODE_NAME, NAMESPACE, POD_UID are already set from the pod'],
    [{ kubeletRoot: 'var/lib' }, 'kubeletRoot: "var/lib" is not valid. Give an absolute path'],
    [{ hostPaths: [{ path: '/a/../b' }] }, 'hostPaths[0].path'],
    [{ hostPaths: [{ path: '/var/run/cdi/' }] }, 'hostPaths[0]: This mounts /var/run/cdi a second time'],
    [{ hostPaths: 'a', driverName: 1 }, 'hostPaths: "a" is not valid. Give a list.'],
    [{ resources: { limits: { memory: '1GB' } } }, 'resources.limits.memory: "1GB" is not valid. Give a quantity'],
    [{ tolerations: [{ effect: 'NoSchedule' }] }, 'tolerations[0]: Kubernetes refuses this toleration'],
    [{ labels: { 'app.kubernetes.io/name': 'other' } }, 'selects the pods'],
    [{ resources: { requests: { cpu: 2 }, limits: { cpu: '1' } } }, 'resources: A request does not fit its limit'],
    [{ driverName: [] }, 'driverName: This list is not valid here'],
    [{ driverName: TWO_DRIVERS.concat('A') }, 'driverName[2]: "A" is not valid'],
    [{ driverName: TWO_DRIVERS, deviceClass: {} }, 'deviceClass.driverName: The class needs a driver of this plugin'],
    [{ deviceClass: [{ driverName: 'other.io' }] }, 'deviceClass[0].driverName: The class needs a driver'],
    [{ deviceClass: [{}, {}] }, 'deviceClass[1].name: Another class is called gpu.example.com'],
    [{ extraContainers: [{ name: 'plugin' }] }, 'extraContainers[0].name: The pod already has a container called'],
    [{ initContainers: [{ name: 'a', livenessProbe: {} }] }, 'initContainers[0].livenessProbe: Unknown key'],
    [
      { ports: [{ containerPort: 80 }], extraContainers: [{ name: 'a', ports: [{ containerPort: 80 }] }] },
      'extraContainers[0].ports[0].containerPort: The pod already has the TCP port 80',
    ],
    [{ ports: [{ containerPort: 80, name: '80' }] }, 'Give a port name'],
    [{ livenessProbe: { periodSeconds: 1 } }, 'livenessProbe: A probe does one thing'],
    [{ readinessProbe: { httpGet: { port: 'http' } } }, 'readinessProbe: The container has no port called http'],
    [{ pluginMountPropagation: 'Bidirectional' }, 'pluginMountPropagation: Only a privileged container'],
    [
      {
        privileged: true,
        initContainers: [{ name: 'a', hostPaths: [{ path: '/a', mountPropagation: 'Bidirectional' }] }],
      },
      'initContainers[0].hostPaths[0].mountPropagation: Only a privileged container',
    ],
    [{ affinity: { nodeAfinity: {} } }, 'Did you mean "nodeAffinity"?'],
    [{ node: { labels: ['node-restriction.kubernetes.io/a'] } }, 'node.labels[0]'],
  ])('explains %j', (props, message) => {
    expect(() => make(props)).toThrow(message);
  });
});

describe('DraAdminAccess', () => {
  const props = { name: 'admin', kubeVersion: '1.34', labellers: [] };

  test.each([
    ['1.32', 'resource.k8s.io/admin-access'],
    ['1.33', 'resource.k8s.io/admin-access'],
    ['1.34', 'resource.kubernetes.io/admin-access'],
  ])('on %s the label is %s', (kubeVersion, key) => {
    expect(new DraAdminAccess(Testing.chart(), 'a', { ...props, kubeVersion }).namespaceLabels).toEqual({
      [key]: 'true',
    });
  });

  test('with no labellers, nobody is exempt', () => {
    const [, label] = ofKind(synth(DraAdminAccess, props), 'ValidatingAdmissionPolicy');
    expect(label.metadata.name).toBe('admin-label');
    expect(label.spec.matchConditions).toBeUndefined();
  });

  test.each([
    [{ labellers: undefined }, 'labellers: Is missing. Give the subjects that may set the label'],
    [{ kubeVersion: '1.30' }, 'adminAccess needs Kubernetes 1.31 or later'],
  ])('explains %j', (wrong, message) => {
    expect(() => synth(DraAdminAccess, { ...props, ...wrong })).toThrow(message);
  });
});
