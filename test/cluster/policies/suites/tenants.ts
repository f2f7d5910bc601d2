// No webhook runs here, so each pod is written as HAMi's webhook would leave it. The node suite has the webhook.
import { HamiProps } from '../../../../src';
import { Cluster, OWN } from '../support/cluster';
import { installHami, removeWebhooks } from '../support/hami';
import {
  annotations,
  apply,
  attempt,
  dryRun,
  expectAll,
  expectDenials,
  labels,
  patch,
  post,
  put,
  remove,
  strategic,
  Table,
} from '../support/writes';

const TENANT_LABEL = { 'example.com/tenant': 'team' };
const PODS = '/api/v1/namespaces/team/pods';
const [BOOKED, LEGACY, UNBOUND] = ['booked', 'legacy', 'unbound'].map((name) => `${PODS}/${name}`);
const USER = 'system:serviceaccount:team:deployer';
const OPT_OUT = { 'hami.io/webhook': 'ignore' };
const BOOKING = { 'hami.io/vgpu-node': OWN, 'hami.io/vgpu-devices-allocated': 'GPU-0,NVIDIA,3000,0:;' };

const nvidia = (amounts: Record<string, string | number>) =>
  Object.fromEntries(Object.entries(amounts).map(([name, amount]) => [`nvidia.com/${name}`, amount]));
const SHARE = nvidia({ gpu: 1, gpumem: 3000 });
const env = (values: Record<string, string>) => ({
  env: Object.entries(values).map(([name, value]) => ({ name, value })),
});
const container = (limits: object, more = {}) => ({ name: 'main', image: 'a', resources: { limits }, ...more });
const pod = (main: object, spec = {}, metadata = {}) => ({
  metadata: { name: 'new', ...metadata },
  spec: { schedulerName: 'hami-scheduler', containers: [main], volumes: [{ name: 'v', emptyDir: {} }], ...spec },
});
const asking = (limits: object, says?: string) => post(PODS, pod(container(limits)), says);
const gpuPod = (more: object, says?: string) => post(PODS, pod(container(SHARE, more)), says);
const plainPod = (more: object, says?: string) =>
  post(PODS, pod(container({}, more), { schedulerName: 'default-scheduler' }), says);
const withSpec = (spec: object, says?: string) => post(PODS, pod(container(SHARE), spec), says);
const withMetadata = (metadata: object, says?: string) => post(PODS, pod(container(SHARE), {}, metadata), says);
const mount = (mountPath: string) => ({ volumeMounts: [{ name: 'v', mountPath }] });
const debug = (path: string, more: object, says?: string) =>
  strategic(
    patch(
      `${path}/ephemeralcontainers`,
      { spec: { ephemeralContainers: [{ name: 'debug', image: 'a', ...more }] } },
      says,
    ),
  );
const binding = (metadata: object) => ({
  metadata: { name: 'unbound', ...metadata },
  target: { kind: 'Node', name: OWN },
});
const rows = <T>(items: T[], row: (item: T) => Table[string]): Table =>
  Object.fromEntries(items.map((item) => [JSON.stringify(item), row(item)]));

const ALL_CARDS = env({ NVIDIA_VISIBLE_DEVICES: 'all' });
const FROM_FIELD = { valueFrom: { fieldRef: { fieldPath: "metadata.annotations['a']" } } };

const SOUND: Table = {
  'a share': asking(nvidia({ gpu: 2, gpumem: '3k', gpucores: 100, priority: 1 })),
  'a percentage': asking(nvidia({ gpu: 1, gpumem: 0, 'gpumem-percentage': 100 })),
  "the webhook's variables": gpuPod(env({ CUDA_TASK_PRIORITY: '1', GPU_CORE_UTILIZATION_POLICY: 'force' })),
  "the webhook's hiding of devices": plainPod(env({ NVIDIA_VISIBLE_DEVICES: 'none', ASCEND_VISIBLE_DEVICES: '' })),
  "the webhook's sums": asking({
    'mthreads.com/vgpu': 8,
    'mthreads.com/sgpu-core': 128,
    'mthreads.com/sgpu-memory': 768,
  }),
  "the webhook's annotations": withMetadata({
    annotations: { 'mthreads.com/request-gpu-num': '8', 'metax-tech.com/sgpu-qos-policy': 'best-effort' },
  }),
  'memory with a unit, where the vendor takes one': asking({
    'metax-tech.com/sgpu': 1,
    'metax-tech.com/vmemory': '8Gi',
  }),
  'harmless variables': gpuPod(env({ CUDA_VISIBLE_DEVICES: '0', CUDA_DISABLE_CONTROL: 'false', LD_AUDIT: 'a.so' })),
  envFrom: gpuPod({ envFrom: [{ configMapRef: { name: 'a' } }] }),
  placement: withMetadata({
    annotations: { 'hami.io/gpu-scheduler-policy': 'spread', 'nvidia.com/use-gputype': 'A100' },
  }),
  'mounts near the library': gpuPod({
    volumeMounts: ['/etc', '/usr/local/vgpu2'].flatMap((path) => mount(path).volumeMounts),
  }),
  'no GPU, with a scheduler and a node': post(PODS, pod(container({ cpu: 1 }), { schedulerName: 'a', nodeName: OWN })),
  "another plugin's device": post(PODS, pod(container({ 'example.com/fpga': '8Gi' }), { schedulerName: 'a' })),
  'gpu: 0, as charts write it': post(PODS, pod(container(nvidia({ gpu: 0 })), { schedulerName: 'a' })),
  'a debugger': debug(BOOKED, {}),
  'a label on a booked pod': patch(BOOKED, labels({ a: 'b' })),
  'the status of a booked pod': patch(`${BOOKED}/status`, { status: { phase: 'Running' } }),
  'a plain binding': post(`${UNBOUND}/binding`, binding({})),
  'an older pod: annotate': patch(LEGACY, annotations({ a: 'b' })),
  'an older pod: new image': strategic(patch(LEGACY, { spec: { containers: [{ name: 'main', image: 'b' }] } })),
  'an older pod: status': patch(`${LEGACY}/status`, { status: { phase: 'Running' } }),
  'an older pod: remove a finalizer': patch(LEGACY, { metadata: { finalizers: null } }),
  'an older pod: opt back in': patch(LEGACY, labels({ 'hami.io/webhook': null })),
  'an older pod: a second debugger': debug(LEGACY, {}),
  'an older pod: delete': remove(LEGACY),
  "a namespace that is no tenant's": post('/api/v1/namespaces/tenant/pods', pod(container(SHARE, ALL_CARDS))),
};

const BAD_SPECS: Table = {
  'another scheduler': withSpec({ schedulerName: 'volcano' }, 'with the scheduler volcano. Only HAMi'),
  'a missed webhook': withSpec({ schedulerName: 'default-scheduler' }, 'Write schedulerName: hami-scheduler'),
  'a node name': withSpec({ nodeName: OWN }, 'with a nodeName'),
  'a node name, and a GPU in an init container': post(
    PODS,
    pod(container({}), { nodeName: OWN, initContainers: [container(nvidia({ gpumem: 1 }), { name: 'init' })] }),
    'ask for nvidia.com/gpumem with a nodeName',
  ),
  ...rows(['huawei.com/Ascend910B3', 'iluvatar.ai/MR-V100-vgpu', 'kunlunxin.com/vxpu', 'enflame.com/gcu'], (name) =>
    post(PODS, pod(container({ [name]: 1 }), { schedulerName: 'a' }), `ask for ${name} with the scheduler a`),
  ),
  'an opted-out namespace': post('/api/v1/namespaces/team-out/pods', pod(container(SHARE)), 'skips the namespace'),

  '8Gi': asking(nvidia({ gpu: 1, gpumem: '8Gi' }), 'gpumem: 8Gi in the container main. It is a plain number of MiB'),
  '512Mi': asking(nvidia({ gpu: 1, gpumem: '512Mi' }), 'For 8 GiB, write 8192'),
  'another unit': asking({ 'cambricon.com/vmlu': 1, 'cambricon.com/mlu.smlu.vmemory': 8192 }, 'For 8 GiB, write 32'),
  '150%': asking(nvidia({ gpu: 1, 'gpumem-percentage': 150 }), 'Write a number up to 100'),
  '180 cores': asking(nvidia({ gpu: 1, gpucores: 180 }), 'gpucores: 180'),
  'cores that wrap to -1': asking(nvidia({ gpu: 1, gpucores: 2 ** 32 - 1 }), 'gpucores: 4294967295'),
  'a count that wraps to 1': asking(nvidia({ gpu: 2 ** 32 + 1 }), 'a number of devices on one node'),
  'memory and no card': asking(nvidia({ gpu: 0, gpumem: 3000 }), 'gpu: 0 in the container main. HAMi sets no limit'),
  'no memory': asking(nvidia({ gpu: 1, gpumem: 0 }), 'books the whole card'),

  ...rows(
    [
      'CUDA_DEVICE_MEMORY_LIMIT',
      'CUDA_DEVICE_MEMORY_LIMIT_0',
      'CUDA_DEVICE_SM_LIMIT_15',
      'CUDA_DEVICE_MEMORY_SHARED_CACHE',
      'CUDA_DISABLE_CONTROL',
      'HIP_DEVICE_MEMORY_LIMIT',
      'NPU_MEM_QUOTA',
      'ASCEND_VISIBLE_DEVICES',
    ],
    (name) => gpuPod(env({ [name]: '1' }), `set ${name} in the container main`),
  ),
  'no core limit': gpuPod(env({ GPU_CORE_UTILIZATION_POLICY: 'DISABLE' }), 'or write the value "force"'),
  "AMD's hook": post(PODS, pod(container({ 'amd.com/gpu': 1 }, env({ LD_AUDIT: '' }))), 'set LD_AUDIT'),
  'all cards, and no request': plainPod(ALL_CARDS, 'set NVIDIA_VISIBLE_DEVICES in the container main'),
  'all cards, after a harmless entry': plainPod(
    { env: [...env({ NVIDIA_VISIBLE_DEVICES: 'none' }).env, ...ALL_CARDS.env] },
    'set NVIDIA_VISIBLE_DEVICES',
  ),
  'by expansion': plainPod(env({ A: 'all', NVIDIA_VISIBLE_DEVICES: '$(A)' }), 'set NVIDIA_VISIBLE_DEVICES'),
  'by valueFrom': plainPod({ env: [{ name: 'NVIDIA_VISIBLE_DEVICES', ...FROM_FIELD }] }, 'set NVIDIA_VISIBLE_DEVICES'),
  'in a sidecar': withSpec(
    { initContainers: [container({}, { name: 'side', restartPolicy: 'Always', ...ALL_CARDS })] },
    'in the container side',
  ),
  'in a debugger': debug(BOOKED, ALL_CARDS, 'in the container debug'),
  "in an older pod's debugger": debug(LEGACY, ALL_CARDS, 'in the container debug'),
  'by server-side apply': apply(
    `${PODS}/new`,
    { apiVersion: 'v1', kind: 'Pod', ...pod(container(SHARE, ALL_CARDS)) },
    'set NVIDIA_VISIBLE_DEVICES',
  ),

  ...rows(['/etc/ld.so.preload', 'etc//./ld.so.preload/', '/a/../overrideEnv', '/usr/local/vgpu/libvgpu.so'], (path) =>
    gpuPod(mount(path), `mount a volume at ${path} in`),
  ),
  'a card by a mount': plainPod(mount('/var/run/nvidia-container-devices/all'), 'a request for a card'),
};

const OPT_OUTS: Table = {
  'the label': withMetadata({ labels: OPT_OUT }, 'set the label hami.io/webhook on a pod in team'),
  'the label, later': patch(BOOKED, labels(OPT_OUT), 'Remove the label'),
  'the label, through status': patch(`${BOOKED}/status`, labels(OPT_OUT), 'Remove the label'),
  'no limits file': patch(UNBOUND, annotations({ 'hami.io/limit-delivery': 'env' }), 'hami.io/limit-delivery'),
};

const lowered = annotations({ 'hami.io/vgpu-devices-allocated': 'GPU-0,NVIDIA,1,0:;' });
const says = 'write the annotation hami.io/vgpu-devices-allocated of a pod in team';
/** What the scheduler and the plugins do, and nobody else may. */
const BOOKINGS: Table = {
  change: patch(BOOKED, lowered, says),
  'change through status': patch(`${BOOKED}/status`, lowered, says),
  remove: patch(BOOKED, annotations({ 'hami.io/vgpu-node': null }), 'annotation hami.io/vgpu-node'),
  'remove all': patch(BOOKED, { metadata: { annotations: null } }, 'write the annotation hami.io/vgpu-'),
  "the monitor's label": patch(BOOKED, labels({ 'hami.io/vgpu-node': 'a' }), 'write the label hami.io/vgpu-node'),
  'by a binding': post(`${UNBOUND}/binding`, binding(lowered.metadata), says),
  'by a binding, on the old route': post('/api/v1/namespaces/team/bindings', binding(lowered.metadata), says),
  create: withMetadata(lowered.metadata, says),
  ...rows(
    ['hami.io/bind-phase', 'hami.io/dcu-devices-to-allocate', 'huawei.com/Ascend910B3', 'CAMBRICON_DSMLU_PROFILE'],
    (key) => patch(BOOKED, annotations({ [key]: 'a' }), `write the annotation ${key} of`),
  ),
};

export function tenantsSuite(cluster: Cluster) {
  let token: string;
  const tries = (table: Table, as = token) => attempt(cluster.plane, table, as);

  /** The policies hold for everyone. Each row is first tried as the administrator, so here alone that user is let off. */
  async function install(name: string, props: Partial<HamiProps>) {
    const matchConditions = [{ name: 'not-the-control', expression: "request.userInfo.username != 'admin'" }];
    const patches = ['pods', 'metadata'].map((suffix) => ({
      target: { kind: 'ValidatingAdmissionPolicy', name: `${name}-tenant-${suffix}` },
      patch: [{ op: 'add' as const, path: '/spec/matchConditions', value: matchConditions }],
    }));
    const { warnings } = await installHami(cluster, name, { ...props, patches });
    expect(warnings).toEqual([]);
    await removeWebhooks(cluster);
    await cluster.apply([]);
  }

  async function addTenant(name: string, namespaceLabels: object) {
    await cluster.addNamespace(name, namespaceLabels);
    await cluster.addAccount(name, 'default');
  }

  beforeAll(async () => {
    const { plane } = cluster;
    await addTenant('team', TENANT_LABEL);
    await addTenant('team-out', { ...TENANT_LABEL, ...OPT_OUT });
    const bound = { nodeName: OWN };
    await plane.must('POST', PODS, pod(container(SHARE), bound, { name: 'booked', annotations: BOOKING }));
    await plane.must('POST', PODS, pod(container(SHARE), {}, { name: 'unbound' }));
    const metadata = { name: 'legacy', labels: OPT_OUT, annotations: BOOKING, finalizers: ['example.com/hold'] };
    await plane.must('POST', PODS, pod(container(nvidia({ gpumem: '8Gi' }), ALL_CARDS), bound, metadata));
    const ephemeralContainers = [{ name: 'first', image: 'a', ...ALL_CARDS }];
    await plane.must('PATCH', `${LEGACY}/ephemeralcontainers`, { spec: { ephemeralContainers } });
    token = await cluster.tokenOn(OWN, 'team', 'deployer');
    await cluster.makeClusterAdmin(USER);
    await install('hami-teams', {
      devices: { ascend: { enabled: true }, iluvatar: { enabled: true } },
      tenants: {
        namespaceSelector: { matchLabels: TENANT_LABEL },
        quotas: { team: { 'nvidia.com/gpumem': 40000, 'limits.nvidia.com/gpucores': 200 } },
        trustedServiceAccounts: [{ name: 'plugin', namespace: 'vendor' }],
      },
    });
  });

  test('admits sound pods, and updates to the pods that were there before', async () => {
    const replace = put(LEGACY, await cluster.plane.must('GET', LEGACY));
    expectAll(await tries({ ...SOUND, replace }), 'allowed');
  });

  test('refuses each way round, even to a cluster-admin, and says what to write', async () => {
    const { 'an opted-out namespace': optedOut, ...specs } = BAD_SPECS;
    expectDenials(await tries(specs), 'A pod in team');
    expectDenials(await tries({ optedOut }), 'A pod in team-out');
    expectDenials(await tries({ ...OPT_OUTS, ...BOOKINGS }), USER);
  });

  test("only HAMi's ServiceAccounts and the listed ones write bookings, and not even they may opt a pod out", async () => {
    const { change, remove } = BOOKINGS;
    for (const account of ['hami-teams-scheduler', 'hami-teams-device-plugin']) {
      expectAll(await tries({ change, remove }, await cluster.tokenOn(OWN, 'hami-teams', account)), 'allowed');
    }
    await cluster.makeClusterAdmin('system:serviceaccount:vendor:plugin');
    const vendor = await cluster.tokenOn(OWN, 'vendor', 'plugin');
    expectAll(await tries(BOOKINGS, vendor), 'allowed');
    expectAll(await tries(OPT_OUTS, vendor), 'policy');
  });

  test('the server itself keeps the amounts and the variables of a pod, which is why updates need no check', async () => {
    const change = (path: string, main: object) =>
      strategic(patch(path, { spec: { containers: [{ name: 'main', ...main }] } }));
    const more = { resources: { limits: nvidia({ gpumem: 9000 }), requests: nvidia({ gpumem: 9000 }) } };
    const writes = [change(BOOKED, ALL_CARDS), change(BOOKED, more)];
    if (cluster.minor >= 33) writes.push(change(`${BOOKED}/resize`, more));
    for (const write of writes) expect((await dryRun(cluster.plane, write, token)).status).toBe(422);
  });

  test('stays within the cost limit on a pod with 50 containers of 100 variables, and 2,000 annotations', async () => {
    const many = (length: number, prefix: string) =>
      Object.fromEntries(Array.from({ length }, (_, index) => [`${prefix}${index}`, 'a']));
    const containers = Object.keys(many(50, 'c')).map((name) =>
      container(SHARE, { name, ...env(many(100, 'SETTING_')) }),
    );
    const big = post(PODS, pod({}, { containers }, { annotations: many(2000, 'hami.io/note-') }));
    expect((await dryRun(cluster.plane, big, token)).status).toBe(201);
  });

  test("follows the install's names, selectors and settings, here in warn mode", async () => {
    const selector = { matchLabels: { 'example.com/tenant': 'lab' } };
    await addTenant('lab', selector.matchLabels);
    await addTenant('lab-excluded', selector.matchLabels);
    await install('hami-lab', {
      scheduler: { name: 'shared' },
      devices: {
        overwriteEnv: true,
        nvidia: { resourceCountName: 'example.com/card', memoryFactor: 1024, gpuCorePolicy: 'disable' },
      },
      webhook: {
        excludedNamespaces: ['lab-excluded'],
        objectSelector: { matchExpressions: [{ key: 'whole', operator: 'DoesNotExist' }] },
      },
      tenants: { namespaceSelector: selector, mode: 'warn', refuseEnvFrom: true },
    });
    const card = { 'example.com/card': 1 };
    const create = (main: object, spec = {}, metadata = {}, namespace = 'lab') =>
      post(`/api/v1/namespaces/${namespace}/pods`, pod(main, { schedulerName: 'shared', ...spec }, metadata));
    const envFrom = (prefix?: string) => container({}, { envFrom: [{ prefix, secretRef: { name: 'a' } }] });
    const sound = {
      'memory in GiB': create(container({ ...card, 'nvidia.com/gpumem': 80 })),
      "the install's core policy": create(container(card, env({ GPU_CORE_UTILIZATION_POLICY: 'disable' }))),
      "a name that is now another plugin's": create(container(nvidia({ gpu: 1 })), { schedulerName: 'a' }),
      'no GPU, and skipped by the webhook': create(container({}), {}, { labels: { whole: 'a' } }),
      'envFrom with a prefix': create(envFrom('APP_')),
    };
    const unsound = {
      'memory in MiB': create(container({ ...card, 'nvidia.com/gpumem': 3000 })),
      "HAMi's usual scheduler": create(container(card), { schedulerName: 'hami-scheduler' }),
      'skipped by its labels': create(container(card), {}, { labels: { whole: 'a' } }),
      'skipped by its namespace': create(container(card), {}, {}, 'lab-excluded'),
      'no card, from which the webhook would not hide the cards': create(container({ 'example.com/card': 0 })),
      'keeps its variables': create(container({}), {}, { annotations: { 'hami.io/overwrite-env': 'false' } }),
      ...rows([undefined, 'CUDA_', 'CUDA_DEVICE_MEMORY_LIMIT_'], (prefix) => create(envFrom(prefix))),
    };
    expectAll(await tries(sound), 'allowed');
    expectAll(await tries(unsound), 'warned');
  });
}
