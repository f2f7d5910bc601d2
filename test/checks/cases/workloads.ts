import { EXTENDER, Render } from '../renders';
import { Case, Cases, error, info, ON_2_10, quiet, REFIT, warning } from './case';

type Change = Case['change'];
type Limits = Record<string, unknown>;

const SHARE = { 'nvidia.com/gpu': 1, 'nvidia.com/gpumem': 4000 };
const ASCEND = { 'huawei.com/Ascend910B3': 1, 'huawei.com/Ascend910B3-memory': 16384 };

const container = (limits: Limits, more: object = {}) => ({
  name: 'main',
  image: 'a/b',
  resources: { limits },
  ...more,
});

interface Parts {
  container?: object;
  spec?: object;
  metadata?: object;
}

const template = (limits: Limits, { container: more, spec, metadata }: Parts = {}) => ({
  metadata: { ...metadata },
  spec: { containers: [container(limits, more)], ...spec },
});

const inTeam = (apiVersion: string, kind: string, rest: any) => ({
  apiVersion,
  kind,
  ...rest,
  metadata: { name: 'app', namespace: 'team', ...rest.metadata },
});

const add =
  (...objects: object[]): Change =>
  (r) =>
    r.add(...objects);
const all =
  (...changes: Change[]): Change =>
  (r) =>
    changes.forEach((change) => change(r));

const pod = (limits: Limits, parts?: Parts) => add(inTeam('v1', 'Pod', template(limits, parts)));
const nvidia = (more: Limits) =>
  pod({ 'nvidia.com/gpu': 1, ...Object.fromEntries(Object.entries(more).map(([k, v]) => [`nvidia.com/${k}`, v])) });
const annotated = (annotations: object, limits: Limits = SHARE) => pod(limits, { metadata: { annotations } });
const labelled = (labels: object, spec?: object) => pod(SHARE, { metadata: { labels }, spec });
const withEnv = (name: string, value: string, limits: Limits = SHARE) =>
  pod(limits, { container: { env: [{ name, value }] } });
const deployment = (metadata: object, parts?: Parts) =>
  add(inTeam('apps/v1', 'Deployment', { metadata, spec: { template: template(SHARE, parts) } }));
const quota = (hard: Limits) => add(inTeam('v1', 'ResourceQuota', { spec: { hard } }));
const namespace = (metadata: object) =>
  add({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'team', ...metadata } });
const node = (rest: any) => add({ apiVersion: 'v1', kind: 'Node', ...rest, metadata: { name: 'n', ...rest.metadata } });

const nvidiaConfig = (fields: object) => (r: Render) =>
  r.editFile('device-config.yaml', (config) => Object.assign(config.nvidia, fields));
const webhooks = (fields: object) => (r: Render) => r.editWebhooks((webhook) => Object.assign(webhook, fields));
const ascendOn = (r: Render) => r.flag(EXTENDER, 'enable-ascend', 'true');
const noInstall = (r: Render) => r.objects.splice(0);
const defaultsOf = (hamiVersion: string) => ({ options: { hamiVersion } });

const EIGHT_GI = { 'nvidia.com/gpu': 1, 'nvidia.com/gpumem': '8Gi' };
const PRIVILEGED = { securityContext: { privileged: true } };
const OPT_OUT = { 'hami.io/webhook': 'ignore' };
const HAMIS = { schedulerName: 'hami-scheduler' };
const BOOKED = { 'hami.io/vgpu-node': 'n', 'hami.io/vgpu-devices-allocated': 'GPU-0,NVIDIA,4000,0:;' };
const RUNNING = pod(SHARE, { metadata: { uid: '1', annotations: BOOKED }, spec: { ...HAMIS, nodeName: 'n' } });
const NEEDS_LABEL = { matchLabels: { sharing: 'hami' } };

export const WORKLOADS: Cases = {
  'gpu-amount': [
    error('a unit', /8Gi, which HAMi reads as 8,589,934,592 MiB/, pod(EIGHT_GI)),
    error('a small unit', /512Mi/, nvidia({ gpumem: '512Mi' })),
    error('no quantity', /8GB, but the API server/, nvidia({ gpumem: '8GB' })),
    error('half a card', /gpu: 0.5, but/, nvidia({ gpu: 0.5 })),
    error('a negative amount', /-1, but/, nvidia({ gpucores: -1 })),
    error('a percentage over 100', /150, but/, nvidia({ 'gpumem-percentage': 150 })),
    error('MiB under a memoryFactor', /4,096,000 MiB/, all(nvidiaConfig({ memoryFactor: 1024 }), pod(SHARE))),
    error('a request alone', /requests only/, pod({}, { container: { resources: { requests: SHARE } } })),
    error(
      'a request below the limit',
      /4000 as its limit and 2000/,
      pod({}, { container: { resources: { limits: SHARE, requests: { 'nvidia.com/gpumem': 2000 } } } }),
    ),
    error('cores over 100 on 2.11', /denies/, nvidia({ gpucores: 180 })),
    error(
      'a renamed resource',
      /a.io\/mem: 8Gi/,
      all(nvidiaConfig({ resourceMemoryName: 'a.io/mem' }), pod({ 'a.io/mem': '8Gi' })),
    ),
    error(
      'an init container',
      /Container first/,
      pod({}, { spec: { initContainers: [container(EIGHT_GI, { name: 'first' })] } }),
    ),
    error(
      'a CronJob',
      /CronJob/,
      add(inTeam('batch/v1', 'CronJob', { spec: { jobTemplate: { spec: { template: template(EIGHT_GI) } } } })),
    ),
    error('a PodTemplate', /PodTemplate/, add(inTeam('v1', 'PodTemplate', { template: template(EIGHT_GI) }))),
    error(
      'a custom kind',
      /RayCluster/,
      add(inTeam('ray.io/v1', 'RayCluster', { spec: { workerGroupSpecs: [{ template: template(EIGHT_GI) }] } })),
    ),
    error("a version's defaults", /8Gi/, all(noInstall, pod(EIGHT_GI)), defaultsOf('2.9')),
    error("another vendor's unit", /hcumem: 2Gi/, pod({ 'hygon.com/hcunum': 1, 'hygon.com/hcumem': '2Gi' })),
    warning('cores over 100 on 2.10', /100 at most/, nvidia({ gpucores: 180 }), ON_2_10),
    warning('slices as the count', /physical cards/, nvidia({ gpu: 16 })),
    warning('no memory', /the whole card/, nvidia({ gpumem: 0 })),
    warning('GiB as a plain number', /8 MiB, too little/, nvidia({ gpumem: 8 })),
    warning('thousandths', /3 MiB, too little/, nvidia({ gpumem: '3000m' })),
    warning('memory and a percentage', /ignored beside/, nvidia({ gpumem: 4000, 'gpumem-percentage': 50 })),
    warning('memory of no card', /no device in spite of/, nvidia({ gpu: 0, gpumem: 4000 })),
    warning('memory without a count', /without a count/, pod({ 'hygon.com/hcumem': 2000 })),
    quiet('thousands', nvidia({ gpumem: '3k', gpucores: '100' })),
    quiet("NVIDIA's memory alone", pod({ 'nvidia.com/gpumem': 3000 })),
    quiet('no card', nvidia({ gpu: 0 })),
    quiet('GiB under a memoryFactor', all(nvidiaConfig({ memoryFactor: 1024 }), nvidia({ gpumem: 8 }))),
    quiet("MetaX's bytes", pod({ 'metax-tech.com/sgpu': 1, 'metax-tech.com/vmemory': '2048Mi' })),
    quiet('a placeholder', nvidia({ gpumem: '${MEMORY}' })),
    quiet(
      'a node with that many cards',
      all(
        nvidia({ gpu: 16 }),
        node({
          metadata: {
            annotations: { 'hami.io/node-nvidia-register': JSON.stringify(Array(16).fill({ id: 'GPU-0' })) },
          },
        }),
      ),
    ),
    quiet('a cluster without HAMi', all(noInstall, pod(EIGHT_GI))),
    quiet(
      "a policy's pattern",
      add(inTeam('kyverno.io/v1', 'Policy', { spec: { pattern: template(EIGHT_GI, { container: { image: '*' } }) } })),
    ),
  ],
  'gpu-resource-name': [
    warning('a misspelling', /nvidia.com\/gpu-mem, which/, nvidia({ 'gpu-mem': 4000 })),
    warning('an invention', /gpu-memory-limit/, nvidia({ 'gpu-memory-limit': 4000 })),
    warning('another domain', /nvidia.io\/gpumem/, pod({ 'nvidia.io/gpumem': 4000 })),
    warning("HAMi's domain", /hami.io\/vgpu/, pod({ 'hami.io/vgpu': 1 })),
    warning('a vendor that is off', /Ascend910B3-memory, but its vendor is switched off/, pod(ASCEND)),
    warning("an older version's name", /calls hygon.com\/hcunum/, pod({ 'hygon.com/dcunum': 1 })),
    warning(
      "a newer version's name",
      /amd.com\/gpumem/,
      all(noInstall, pod({ 'amd.com/gpumem': 1 })),
      defaultsOf('2.9'),
    ),
    warning(
      'the default of a renamed one',
      /calls nvidia.com\/vgpu/,
      all(nvidiaConfig({ resourceCountName: 'nvidia.com/vgpu' }), pod(SHARE)),
    ),
    quiet(
      "NVIDIA's own plugin beside a renamed HAMi",
      all(nvidiaConfig({ resourceCountName: 'nvidia.com/vgpu' }), nvidia({})),
    ),
    quiet('a vendor that is on', all(ascendOn, pod(ASCEND))),
    quiet('any vendor, under the defaults', all(noInstall, pod(ASCEND)), defaultsOf('2.10')),
    quiet(
      'a name that a node offers',
      all(nvidia({ vgpu: 1 }), node({ status: { allocatable: { 'nvidia.com/vgpu': '4' } } })),
    ),
    quiet(
      'a device config that is elsewhere',
      all((r) => r.remove('ConfigMap'), nvidia({ vgpu: 1 })),
    ),
    quiet(
      'other devices',
      pod(
        Object.fromEntries(
          `cpu memory hugepages-2Mi nvidia.com/mig-1g.5gb nvidia.com/gpu.shared nvidia.com/GA102GL_A10 nvidia.com/pgpu
          nvidia.com/hostdev rdma/hca gpu.intel.com/i915 google.com/tpu volcano.sh/vgpu-memory aliyun.com/gpu-mem
          huawei.com/Ascend910 huawei.com/Ascend310P huawei.com/npu-core cambricon.com/mlu370.smlu.vcore hygon.com/dcu
          aws.amazon.com/neurondevice vpc.amazonaws.com/efa`
            .split(/\s+/)
            .map((name) => [name, 1]),
        ),
      ),
    ),
  ],
  'gpu-annotation': [
    error('a value that is denied', /denies/, annotated({ 'hami.io/numa-alignment': 'yes' })),
    error('a mode that no card has', /Pending/, annotated({ 'nvidia.com/vgpu-mode': 'MIG' })),
    error('too few weights', /Pending/, annotated({ 'hami.io/device-scoring-weights': 'memory=3' })),
    error('a boolean', /not a string/, annotated({ 'nvidia.com/numa-bind': true })),
    warning('a misspelt policy', /"binpak".* ignores/, annotated({ 'hami.io/gpu-scheduler-policy': 'binpak' })),
    warning(
      'a list on 2.9',
      /2.9 does not know/,
      all(noInstall, annotated({ 'hami.io/gpu-scheduler-policy': 'spread,numa' })),
      defaultsOf('2.9'),
    ),
    warning('a misspelt key', /use-gpu-type, which/, annotated({ 'nvidia.com/use-gpu-type': 'A100' })),
    warning('another domain', /hami.io\/use-gputype/, annotated({ 'hami.io/use-gputype': 'A100' })),
    warning("a newer version's key", /2.10 does not read/, annotated({ 'hami.io/numa-alignment': 'strict' }), ON_2_10),
    warning('alignment without refit', /refit is off/, annotated({ 'hami.io/numa-alignment': 'strict' })),
    warning('a limit', /limits nothing/, annotated({ 'nvidia.com/gpumem': '4000' })),
    warning('an invented limit', /limits nothing/, annotated({ 'hami.io/gpu-memory': '4Gi' })),
    warning(
      'on the Deployment',
      /outside its pod template/,
      deployment({ annotations: { 'nvidia.com/use-gputype': 'L4' } }),
    ),
    warning('as a label', /as a label/, labelled({ 'nvidia.com/use-gputype': 'L4' })),
    warning('the opt-out as an annotation', /only as a label/, annotated(OPT_OUT)),
    warning("the opt-out as a namespace's annotation", /Namespace team/, namespace({ annotations: OPT_OUT })),
    warning('the opt-out on the Deployment', /still go to the webhook/, deployment({ labels: OPT_OUT })),
    warning('another word for the opt-out', /only "ignore"/, labelled({ 'hami.io/webhook': 'false' })),
    quiet(
      'sound values',
      annotated({
        'hami.io/gpu-scheduler-policy': 'binpack, numa',
        'hami.io/numa-alignment': 'Strict',
        'hami.io/device-scoring-weights': 'memory=3, slot=0, core=1',
        'nvidia.com/nouse-gputype': 'T4',
        'nvidia.com/gpu.product': 'L4',
        'prometheus.io/port': '8080',
      }),
      REFIT,
    ),
    quiet(
      'in both places',
      deployment(
        { annotations: { 'nvidia.com/use-gputype': 'L4' } },
        { metadata: { annotations: { 'nvidia.com/use-gputype': 'L4' } } },
      ),
    ),
    quiet('a running pod', RUNNING),
  ],
  'gpu-pod-denied': [
    error('privileged', /main is privileged/, pod(SHARE, { container: PRIVILEGED })),
    error(
      'a privileged neighbour',
      /tune is privileged/,
      pod(SHARE, { spec: { initContainers: [container({}, { name: 'tune', ...PRIVILEGED })] } }),
    ),
    error('nodeName', /the pods of Deployment .* nodeName/, deployment({}, { spec: { nodeName: 'n' } })),
    error('nodeName and no card', /nodeName/, pod({ 'nvidia.com/gpu': 0 }, { spec: { nodeName: 'n' } })),
    error('a booking', /only the scheduler/, annotated(BOOKED)),
    error(
      'no slice of Moore Threads',
      /no size of a slice/,
      pod({ 'mthreads.com/vgpu': 1, 'mthreads.com/sgpu-memory': 10 }),
    ),
    error(
      'slices of two Ascend chips',
      /one device only/,
      all(ascendOn, pod({ ...ASCEND, 'huawei.com/Ascend910B3': 2 })),
      ON_2_10,
    ),
    error(
      'more than an Ascend chip',
      /more than the chip/,
      all(ascendOn, pod({ ...ASCEND, 'huawei.com/Ascend910B3-memory': 99999 })),
      ON_2_10,
    ),
    error(
      "Ascend's cores in a template",
      /hami-core mode/,
      all(ascendOn, pod({ ...ASCEND, 'huawei.com/Ascend910B3-core': 20 })),
      ON_2_10,
    ),
    error(
      "two of MetaX's with a class",
      /one device only/,
      annotated({ 'metax-tech.com/sgpu-app-class': 'online' }, { 'metax-tech.com/sgpu': 2 }),
    ),
    error("none of AMD's cores", /gpucores: 0/, pod({ 'amd.com/gpu': 1, 'amd.com/gpucores': 0 })),
    warning('a booking on 2.10', /trusts/, annotated(BOOKED), ON_2_10),
    warning(
      'a namespace that is elsewhere',
      /privileged/,
      all(webhooks({ namespaceSelector: NEEDS_LABEL }), pod(SHARE, { container: PRIVILEGED })),
    ),
    quiet('privileged without a device', pod({ cpu: 1 }, { container: PRIVILEGED, spec: { nodeName: 'n' } })),
    quiet('privileged on 2.9', all(noInstall, pod(SHARE, { container: PRIVILEGED })), defaultsOf('2.9')),
    quiet('opted out', pod(SHARE, { container: PRIVILEGED, metadata: { labels: OPT_OUT } })),
    quiet('a running pod', RUNNING),
  ],
  'gpu-pod-bypass': [
    warning('another scheduler', /scheduler volcano/, pod(SHARE, { spec: { schedulerName: 'volcano' } })),
    warning('the opt-out', /label hami.io\/webhook: ignore. So/, labelled(OPT_OUT)),
    warning('the opt-out, under the defaults', /has the label/, all(noInstall, labelled(OPT_OUT)), defaultsOf('2.10')),
    warning("its namespace's opt-out", /namespace team has the label/, all(namespace({ labels: OPT_OUT }), pod(SHARE))),
    warning(
      'an objectSelector',
      /objectSelector sharing=hami/,
      all(webhooks({ objectSelector: NEEDS_LABEL }), pod(SHARE)),
    ),
    warning(
      'a namespaceSelector',
      /namespaceSelector sharing=hami/,
      all(webhooks({ namespaceSelector: NEEDS_LABEL }), namespace({}), pod(SHARE)),
    ),
    warning(
      'a match condition',
      /leaves out its namespace/,
      all(webhooks({ matchConditions: [{ expression: '!(request.namespace in ["a", "team"])' }] }), pod(SHARE)),
    ),
    warning(
      'no webhook',
      /has no webhook/,
      all((r) => r.remove('MutatingWebhookConfiguration'), pod(SHARE)),
    ),
    warning(
      'default-scheduler is left alone',
      /alone/,
      all((r) => r.flag(EXTENDER, 'force-overwrite-default-scheduler', 'false'), pod(SHARE)),
    ),
    warning('the opt-out and nodeName', /With nodeName/, labelled(OPT_OUT, { ...HAMIS, nodeName: 'n' })),
    warning(
      'the opt-out and no count',
      /nothing adds a count/,
      pod({ 'nvidia.com/gpumem': 4000 }, { metadata: { labels: OPT_OUT }, spec: HAMIS }),
    ),
    warning(
      'privileged on 2.9',
      /does not read privileged/,
      all(noInstall, pod(SHARE, { container: PRIVILEGED })),
      defaultsOf('2.9'),
    ),
    warning(
      'an init container on 2.9',
      /does not read init/,
      all(noInstall, pod({}, { spec: { initContainers: [container(SHARE)] } })),
      defaultsOf('2.9'),
    ),
    info("the opt-out and HAMi's scheduler", /runs with its limit/, labelled(OPT_OUT, HAMIS)),
    quiet(
      'no webhook, and the scheduler named',
      all((r) => r.remove('MutatingWebhookConfiguration'), pod(SHARE, { spec: HAMIS })),
    ),
    quiet('a matching label', all(webhooks({ objectSelector: NEEDS_LABEL }), labelled({ sharing: 'hami' }))),
    quiet('a namespace that is elsewhere', all(webhooks({ namespaceSelector: NEEDS_LABEL }), pod(SHARE))),
    quiet(
      "a vendor's own plugin and scheduler",
      pod({ 'aws.amazon.com/neuroncore': 2 }, { spec: { schedulerName: 'neuron' } }),
    ),
    quiet('no device', pod({ 'nvidia.com/gpu': 0 }, { spec: { schedulerName: 'volcano' } })),
    quiet('a running pod', RUNNING),
  ],
  'gpu-limit-lifted': [
    warning('no control', /switches its limit off/, withEnv('CUDA_DISABLE_CONTROL', 'true')),
    warning('its own memory limit', /LIMIT_0=40000m/, withEnv('CUDA_DEVICE_MEMORY_LIMIT_0', '40000m')),
    warning(
      'no core limit',
      /core limit off/,
      withEnv('GPU_CORE_UTILIZATION_POLICY', 'disable', { ...SHARE, 'nvidia.com/gpucores': 30 }),
    ),
    warning('every card', /replaces the devices/, withEnv('NVIDIA_VISIBLE_DEVICES', 'all')),
    warning('every card, without a request', /does not ask HAMi/, withEnv('NVIDIA_VISIBLE_DEVICES', 'all', {})),
    warning("Ascend's chips", /ASCEND/, all(ascendOn, withEnv('ASCEND_VISIBLE_DEVICES', '0,1', ASCEND))),
    warning(
      'a ConfigMap',
      /SM_LIMIT=100/,
      all(
        add(inTeam('v1', 'ConfigMap', { data: { SM_LIMIT: '100' } })),
        pod(SHARE, { container: { envFrom: [{ prefix: 'CUDA_DEVICE_', configMapRef: { name: 'app' } }] } }),
      ),
    ),
    quiet('control left on', withEnv('CUDA_DISABLE_CONTROL', 'false')),
    quiet('a whole card', withEnv('CUDA_DISABLE_CONTROL', 'true', { 'nvidia.com/gpu': 1 })),
    quiet('no cards', withEnv('NVIDIA_VISIBLE_DEVICES', 'none', {})),
    quiet(
      'a value that the webhook overwrites',
      all(nvidiaConfig({ overwriteEnv: true }), withEnv('NVIDIA_VISIBLE_DEVICES', 'all', {})),
    ),
    quiet(
      "the install's own policy",
      all(
        nvidiaConfig({ gpuCorePolicy: 'disable' }),
        withEnv('GPU_CORE_UTILIZATION_POLICY', 'disable', { ...SHARE, 'nvidia.com/gpucores': 30 }),
      ),
    ),
    quiet(
      'an exporter',
      add(
        inTeam('apps/v1', 'DaemonSet', {
          spec: { template: template({}, { container: { env: [{ name: 'NVIDIA_VISIBLE_DEVICES', value: 'all' }] } }) },
        }),
      ),
    ),
  ],
  'gpu-quota': [
    warning('an invented name', /gpumemory, which/, quota({ 'requests.nvidia.com/gpumemory': 8000 })),
    warning('no prefix', /neither Kubernetes nor HAMi/, quota({ 'nvidia.com/gpumem': 8000 })),
    warning('the count as a limit', /neither/, quota({ 'limits.nvidia.com/gpu': 2 })),
    warning('a percentage', /neither/, quota({ 'limits.nvidia.com/gpumem-percentage': 200 })),
    warning('a unit', /never reached/, quota({ 'limits.nvidia.com/gpumem': '32Gi' })),
    warning('0 on 2.9', /no limit/, all(noInstall, quota({ 'limits.nvidia.com/gpumem': 0 })), defaultsOf('2.9')),
    warning(
      'another vendor on 2.9',
      /neither/,
      all(noInstall, quota({ 'limits.hygon.com/dcumem': 8000 })),
      defaultsOf('2.9'),
    ),
    info('memory as a request', /not counted in full/, quota({ 'requests.nvidia.com/gpumem': 8000 })),
    quiet(
      'the keys that count',
      quota({
        'limits.nvidia.com/gpumem': 2_000_000,
        'limits.nvidia.com/gpucores': 0,
        'requests.nvidia.com/gpu': 4,
        'requests.nvidia.com/mig-1g.5gb': 2,
        'limits.memory': '64Gi',
        'count/pods': 10,
      }),
    ),
    quiet('a cluster without HAMi', all(noInstall, quota({ 'nvidia.com/gpumem': 8000 }))),
  ],
};
