// Values that Kubernetes or HAMi would refuse, or that do something else than their author meant, are never silent.
import type { Values } from './effect';
import { outputOf } from './support';

const WEBHOOK = 'scheduler.admissionWebhook';
const APPARMOR = 'container.apparmor.security.beta.kubernetes.io';
const nodes = (...nodeconfig: object[]) => ({
  'devicePlugin.nodeConfiguration.config': JSON.stringify({ nodeconfig }),
});
const fromPod = (valueFrom: object) => ({ 'devicePlugin.extraEnvs': [{ name: 'A', valueFrom }] });
const limits = (amounts: object) => ({ 'scheduler.extender.resources': { limits: amounts } });
const security = (context: object) => ({ 'devicePlugin.securityContext': context });
const annotation = (key: string, value: string) => ({ 'scheduler.podAnnotations': { [key]: value } });
const cidrs = (...list: string[]) => ({ 'scheduler.networkPolicy': { enabled: true, apiServerCidrs: list } });
const onNodes = (...matchExpressions: object[]) => ({
  'devicePlugin.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms': [
    { matchExpressions },
  ],
});
const apart = (term: object) => ({
  'scheduler.affinity.podAntiAffinity.requiredDuringSchedulingIgnoredDuringExecution': [
    { topologyKey: 'zone', ...term },
  ],
});
const spread = (...changes: object[]) => ({
  'scheduler.topologySpreadConstraints': changes.map((one) => ({
    maxSkew: 1,
    topologyKey: 'zone',
    whenUnsatisfiable: 'ScheduleAnyway',
    ...one,
  })),
});
const raw = (more: string) => ({
  'device-config.content': `nvidia: { resourceCountName: a.io/gpu, deviceSplitCount: 2, deviceMemoryScaling: 1, deviceCoreScaling: 1, libCudaLogLevel: 1, ${more} }`,
});
const chip = (name: string) => ({ chipName: name, commonWord: name, resourceCountName: 'iluvatar.ai/one' });
const TWO_CHIPS = { 'devices.iluvatar': { enabled: true, configs: [chip('a'), chip('b')] } };
const ON_2_10 = { hamiVersion: '2.10' };
const manyNames = Array.from({ length: 4000 }, (_, index) => `accelerators.example.com/model-${index}`);

test.each<[Values, RegExp]>([
  [
    { [`${WEBHOOK}.objectSelector`]: { matchLabels: { 'hami.io/webhook': 'ignore' } } },
    /objectSelector: No pod can match/,
  ],
  [
    {
      [`${WEBHOOK}.objectSelector`]: {
        matchLabels: { a: 'b' },
        matchExpressions: [{ key: 'a', operator: 'DoesNotExist' }],
      },
    },
    /No pod can match/,
  ],
  [
    {
      [`${WEBHOOK}.namespaceSelector`]: { matchLabels: { 'kubernetes.io/metadata.name': 'ml' } },
      [`${WEBHOOK}.whitelistNamespaces`]: ['ml'],
    },
    /namespaceSelector: No namespace can match/,
  ],
  [security({ runAsNonRoot: true, runAsUser: 0 }), /devicePlugin\.securityContext: The kubelet refuses/],
  [
    security({ seccompProfile: { type: 'Localhost', localhostProfile: '/own.json' } }),
    /securityContext\.seccompProfile: .*relative path/,
  ],
  [
    { ...security({ appArmorProfile: { type: 'Unconfined' } }), kubeVersion: '1.29' },
    /appArmorProfile: .*needs Kubernetes 1\.30/,
  ],
  [
    fromPod({ resourceFieldRef: { resource: 'limits.memroy' } }),
    /extraEnvs\[0\]\.valueFrom\.resourceFieldRef\.resource: /,
  ],
  [fromPod({ resourceFieldRef: { resource: 'limits.cpu', divisor: '1Mi' } }), /resourceFieldRef: .*divisor/],
  [fromPod({ fieldRef: { fieldPath: "metadata.labels['a b']" } }), /fieldRef\.fieldPath: /],
  [
    onNodes({ key: 'a', operator: 'Gt', values: ['1', '2'] }),
    /devicePlugin\.affinity.*matchExpressions\[0\]: Gt and Lt/,
  ],
  [onNodes({ key: 'a', operator: 'Lt', values: ['many'] }), /Gt and Lt/],
  [apart({ matchLabelKeys: ['a'] }), /narrow a labelSelector/],
  [spread({ minDomains: 2 }), /topologySpreadConstraints\[0\]: minDomains/],
  [spread({}, { maxSkew: 2 }), /Two constraints/],
  [limits({ 'example.com/x': 0.5 }), /scheduler\.extender\.resources: .*whole number/],
  [limits({ 'hugepages-2Mi': '3Mi', cpu: 1 }), /whole number/],
  [limits({ 'hugepages-2Mi': '4Mi' }), /only beside cpu or memory/],
  [
    annotation(`${APPARMOR}/x`, 'unconfined'),
    /scheduler\.podAnnotations\[.*\]: The pod has no container "x".* kube-scheduler, /,
  ],
  [annotation(`${APPARMOR}/kube-scheduler`, 'strict'), /This is no profile/],
  [annotation('seccomp.security.alpha.kubernetes.io/pod', 'unconfined'), /contradicts the pod's seccompProfile/],
  [{ 'scheduler.patch.podLabels': { 'job-name': 'a' } }, /patch\.podLabels\.job-name: /],
  [
    { 'scheduler.service.annotations': { 'service.beta.kubernetes.io/load-balancer-source-ranges': '192.0.2.0/24' } },
    /only on a LoadBalancer/,
  ],
  [{ schedulerName: 'kube-controller-manager' }, /schedulerName: .*Lease/],
  [{ ...cidrs('192.0.2.5/24'), kubeVersion: '1.36' }, /apiServerCidrs\[0\]: 192\.0\.2\.5\/24/],
  [
    raw('resourceMemroyName: a.io/mem'),
    /does not know nvidia\.resourceMemroyName[^]*Did you mean "resourceMemoryName"/,
  ],
  [raw('migProfileAllowlist: [{ models: [A30], profiles: [1g.6gb], size: 1 }]'), /migProfileAllowlist\[0\]\.size/],
  [TWO_CHIPS, /Two devices are counted by iluvatar\.ai\/one/],
  [{ 'scheduler.kubeScheduler.image.tag': 'v1.16.8' }, /cannot read a config/],
  [annotation('note', 'x'.repeat(256 * 1024)), /at most 256 KiB/],
  [{ 'devices.nvidia.customresources': manyNames }, /CEL expression/],
  [{ 'devices.only': ['nvidea'] }, /devices\.only\[0\]: "nvidea"/],
])('refuses %#: %p', async (values, message) => {
  const { objects, stderr } = await outputOf(values);
  expect(stderr).toMatch(new RegExp(`^error.*${message.source}`, 'm'));
  expect(objects).toEqual([]);
});

test.each<[Values, RegExp]>([
  [security({ privileged: false }), /^warning: .*devicePlugin\.securityContext: .*without privileged/],
  [
    { 'devicePlugin.monitor.securityContext': { runAsNonRoot: true } },
    /^warning: .*runAsNonRoot: HAMi's image runs as root/,
  ],
  [nodes({ name: 'a', migstrategy: 'mixed' }), /^notice: .*nodeconfig\[0\]\.migstrategy is never used/],
  [nodes({ name: 'a', migstrategy: 'mixd' }), /^warning .*does not know "mixd"/],
  [
    nodes({ name: 'a' }, { name: 'b' }, { name: 'a' }),
    /^warning: .*nodeconfig\[0\] and nodeconfig\[2\] are both for "a"/,
  ],
  [
    nodes({ name: 'a', devicememoryscaling: 0.25 }),
    /^warning: .*devicememoryscaling: Each card offers only 25% of its memory/,
  ],
  [{ 'devices.nvidia.deviceCoreScaling': 0.5 }, /^warning: .*deviceCoreScaling: .*50% of its cores/],
  [{ 'mockDevicePlugin.enabled': true }, /^warning: .*120 GB.*devices\.nvidia\.memoryFactor/],
  [{ 'mockDevicePlugin.enabled': true, 'devices.only': ['ascend'] }, /^warning: .*120 GB.*devices\.ascend\.configs/],
  [{ 'scheduler.forceOverwriteDefaultScheduler': false }, /^warning: .*routes no pod to HAMi/],
  [{ schedulerName: 'default-scheduler' }, /^warning: .*schedulerName: .*both race/],
  [cidrs('192.0.2.0/24', '192.0.2.5/24'), /^warning: .*apiServerCidrs\[1\]/],
  [cidrs('2001:db8::1/64'), /^warning: .*ambiguous-cidr/],
  [cidrs('::ffff:c000:200/120'), /^warning: .*ambiguous-cidr/],
  [onNodes({ key: 'gpu', operator: 'NotIn', values: ['on'] }), /^warning: .*No node can match gpu=on,gpu notin/],
  [
    { ...apart({ labelSelector: {}, matchLabelKeys: ['a'] }), kubeVersion: '1.30' },
    /^warning: .*Before Kubernetes 1\.31/,
  ],
  [{ ...raw('resourceMemroyName: a.io/mem'), ...ON_2_10 }, /^warning .*nvidia\.resourceMemroyName, and ignores it/],
  [
    nodes(...Array.from({ length: 4000 }, (_, index) => ({ name: `${'n'.repeat(60)}${index}` }))),
    /^warning .*Client-side apply/,
  ],
  [{ 'global.managedNodeSelectorEnable': true }, /^warning: .*HAMi does not read it/],
  [{ 'devices.only': ['nvidia'], 'devices.amd.enabled': true }, /^warning: .*devices\.amd\.enabled: .*leaves out/],
])('renders %#, and says %p', async (values, message) => {
  const { objects, stderr } = await outputOf(values);
  expect(stderr).toMatch(new RegExp(message, 'm'));
  expect(objects).not.toEqual([]);
});

test.each<[string, Values]>([
  ['a profile for a container that exists', annotation(`${APPARMOR}/kube-scheduler`, 'localhost/own')],
  ['whole extended resources and huge pages', limits({ 'example.com/x': '2000m', 'hugepages-2Mi': '1Gi', cpu: 1 })],
  [
    'networks and single hosts',
    cidrs('192.0.2.128/25', '192.0.2.5/32', '0.0.0.0/0', '2001:db8::/32', '2001:db8::1/128'),
  ],
  ["the chart's sample node entry", nodes({ name: 'a', migstrategy: 'none', devicememoryscaling: 0 })],
  ['two chips with one name on 2.10', { ...TWO_CHIPS, ...ON_2_10 }],
  ['the mock plugin with a memory factor', { 'mockDevicePlugin.enabled': true, 'devices.nvidia.memoryFactor': 10 }],
  [
    "a control plane's name in another namespace",
    { schedulerName: 'kube-controller-manager', namespaceOverride: 'gpu' },
  ],
  [
    "a mirror of the 2.10 chart's own certgen",
    {
      ...ON_2_10,
      'scheduler.patch.imageNew': { registry: 'm.example.com', repository: 'docker.io/liangjw/kube-webhook-certgen' },
      [`${WEBHOOK}.failurePolicy`]: 'Ignore',
    },
  ],
])('has no warning for %s', async (_, values) => {
  expect((await outputOf(values)).stderr).not.toMatch(/^(warning|error)/m);
});

test.each([
  ['devicePlugin.nodeSelector', 'devicePlugin.nvidiaNodeSelector'],
  ['scheduler.replica', 'scheduler.replicas'],
  ['devices.asend', 'devices.ascend'],
  ['devicePlugin.resourceCoreName', 'devices.nvidia.resourceCoreName'],
  ['memoryPerCard', 'devices.mthreads.memoryPerCard'],
  ['devicePlugin.runtimeType', undefined],
  ['webui', undefined],
  ['scheduler.serviceDiscovery', undefined],
  ['devices.ascend.deviceCoreScaling', undefined],
  ['devices.amd.migStrategy', undefined],
  ['npuResourceName', undefined],
])('for the unknown key %s, suggests %s', async (key, suggestion) => {
  const { stderr } = await outputOf({ [key]: 1 });
  expect(stderr).toContain(`${key}: Unknown key.`);
  expect(/Did you mean ([\w.]+)/.exec(stderr)?.[1]).toBe(suggestion);
});
