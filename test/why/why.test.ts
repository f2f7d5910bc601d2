// The reasoning of `why`, on objects in memory. test/cluster/live and test/node run it against real servers.
import { ForbiddenError } from '../../src/cluster/errors';
import { formatWhy } from '../../src/cluster/why/report';
import { why } from '../../src/cluster/why/why';
import { fromValues } from '../support/hami';
import { blocksIn } from '../support/pages';

const OLD = '2020-01-01T00:00:00Z';
const gpu = (amounts: object) =>
  Object.fromEntries(Object.entries(amounts).map(([name, amount]) => [`nvidia.com/${name}`, String(amount)]));
const container = (amounts: object, name = 'main') => ({
  name,
  image: 'a',
  resources: { limits: gpu({ gpu: 1, ...amounts }) },
});
const refused = (message: string) => ({
  phase: 'Pending',
  conditions: [{ type: 'PodScheduled', status: 'False', message }],
});

function pod(
  amounts: object,
  { metadata = {}, spec = {}, status = refused('0/2 nodes are available.') as object } = {},
) {
  return {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { name: 'job', namespace: 'team', uid: 'job', creationTimestamp: OLD, ...metadata },
    spec: { schedulerName: 'hami-scheduler', containers: [container(amounts)], ...spec },
    status,
  };
}

const annotated = (annotations: object, amounts: object = { gpumem: 1000 }) =>
  pod(amounts, { metadata: { annotations } });

/** A running pod that holds these shares, given as in its annotation. */
function holder(node: string, shares: string, { spec = {}, status = {}, namespace = 'other' } = {}) {
  const annotations = { 'hami.io/vgpu-node': node, 'hami.io/vgpu-devices-allocated': shares };
  return pod(
    {},
    { metadata: { name: `${node}-${shares}`, namespace, annotations }, spec, status: { phase: 'Running', ...status } },
  );
}

/** Its cards are called a, b and so on. */
function node(name: string, cards: object[], { metadata = {} as any, ...rest } = {}) {
  const usual = {
    count: 10,
    devmem: 40960,
    devcore: 100,
    type: 'NVIDIA A100-SXM4-40GB',
    mode: 'hami-core',
    health: true,
  };
  const registration = JSON.stringify(cards.map((card, at) => ({ id: 'abcdefgh'[at], ...usual, ...card })));
  const annotations = { 'hami.io/node-nvidia-register': registration, ...metadata.annotations };
  return { apiVersion: 'v1', kind: 'Node', metadata: { name, ...metadata, annotations }, ...rest };
}

function quota(hard: object) {
  return { apiVersion: 'v1', kind: 'ResourceQuota', metadata: { name: 'gpu', namespace: 'team' }, spec: { hard } };
}

const ONE = node('gpu-1', [{}]);
const TWO = node('gpu-1', [{}, {}]);
const installs = new Map<string, Promise<any[]>>();

async function ask(
  objects: any[],
  { values = {}, version = '2.10.0', forbidden = /^$/, without = '', isReady = 'True' } = {},
) {
  const key = JSON.stringify([values, version]);
  if (!installs.has(key))
    installs.set(
      key,
      fromValues(values, '--hami-version', version).then((it) => it.objects),
    );
  const all = [...(await installs.get(key)!).filter(({ kind }) => kind !== without), ...objects];
  const list = async ({ kind, namespace }: any, selector = '') => {
    if (forbidden.test(`${kind} ${namespace ?? 'everywhere'}`)) throw new ForbiddenError(`list ${kind}`);
    if (selector) return [{ status: { conditions: [{ type: 'Ready', status: isReady }] } }];
    return all.filter((it) => it.kind === kind && (!namespace || it.metadata.namespace === namespace));
  };
  const get = async (place: any) => (await list(place)).find(({ metadata }) => metadata.name === place.name);
  return why({ list, get } as any, 'job', { namespace: 'team' });
}

async function expectCause(objects: any[], id: string, text: RegExp, options = {}) {
  const { causes } = await ask(objects, options);
  expect(causes.map((cause) => [cause.id, `${cause.message} ${cause.remedy}`])).toEqual([
    [id, expect.stringMatching(text)],
  ]);
}

test('says in a few lines what the pod asks for, what is free and what to do', async () => {
  const report = await ask([
    pod({ gpumem: 30000 }),
    node('gpu-2', [{}]),
    node('gpu-3', [{}, {}]),
    holder('gpu-2', 'a,NVIDIA,20000,0:;a,NVIDIA,20000,0:;'),
    holder('gpu-3', 'a,NVIDIA,28000,0:b,NVIDIA,28000,0:;'),
  ]);
  expect(`$ cdk8s-hami why job -n team\n${formatWhy(report, { colour: false })}`).toBe(
    blocksIn('docs/why.md', 'text')[0],
  );
});

test.each<[string, string, any[], RegExp, object?]>([
  ['more than a card', 'card-memory', [pod({ gpumem: 50000 }), ONE], /the largest has 40,960 MiB in all/],
  [
    'two cards, of which one is busy',
    'card-memory',
    [pod({ gpu: 2, gpumem: 30000 }), TWO, holder('gpu-1', 'b,NVIDIA,20000,0:;')],
    /on each of 2 cards; the most that is free is 20,960 MiB/,
  ],
  [
    'a whole card',
    'card-memory',
    [pod({}), ONE, holder('gpu-1', 'a,NVIDIA,960,0:;')],
    /all the memory.*Set nvidia.com\/gpumem to 40000/,
  ],
  [
    'a percentage',
    'card-memory',
    [pod({ 'gpumem-percentage': 60 }), ONE, holder('gpu-1', 'a,NVIDIA,20480,0:;')],
    /60% of the memory/,
  ],
  [
    'memory in units of 10 MiB',
    'card-memory',
    [pod({ gpumem: 3000 }), ONE, holder('gpu-1', 'a,NVIDIA,28000,0:;')],
    /30,000 MiB.*12,960 MiB.*gpumem to 1296 or less/,
    { values: { devices: { nvidia: { memoryFactor: 10 } } } },
  ],
  [
    'two containers that each fit alone',
    'card-memory',
    [pod({}, { spec: { containers: [container({ gpumem: 30000 }), container({ gpumem: 30000 }, 'second')] } }), ONE],
    /other containers, container second .* 10,960 MiB/,
  ],
  [
    'too many cards',
    'card-count',
    [pod({ gpu: 3 }), TWO, node('gpu-2', [{}])],
    /the most that one node has is 2, on gpu-1/,
  ],
  [
    'another model',
    'card-model',
    [annotated({ 'nvidia.com/use-gputype': 'H100,V100' }), ONE],
    /on offer are NVIDIA A100/,
  ],
  ['an avoided model', 'card-model', [annotated({ 'nvidia.com/nouse-gputype': ' a100' }), ONE], /nouse-gputype/],
  ['another card', 'card-uuid', [annotated({ 'nvidia.com/use-gpuuuid': 'c' }), TWO], /on offer are a, b/],
  ['another mode', 'card-mode', [annotated({ 'nvidia.com/vgpu-mode': 'mig' }), ONE], /in mode hami-core/],
  [
    'an unhealthy card',
    'card-health',
    [pod({}), node('gpu-1', [{ health: undefined }])],
    /unhealthy or cordoned, on gpu-1/,
  ],
  [
    'a cordoned card',
    'card-health',
    [pod({}), node('gpu-1', [{}], { metadata: { annotations: { 'hami.io/device-cordon': 'x, a' } } })],
    /cordoned/,
  ],
  [
    'no free slot',
    'card-slots',
    [pod({ gpumem: 100 }), node('gpu-1', [{ count: 2 }]), holder('gpu-1', 'a,NVIDIA,1,0:;a,NVIDIA,1,0:;')],
    /which is 2/,
  ],
  [
    'too many cores',
    'card-cores',
    [pod({ gpumem: 100, gpucores: 50 }), ONE, holder('gpu-1', 'a,NVIDIA,1,70:;')],
    /50% of the cores.*is 30%/,
  ],
  [
    'a card without free cores',
    'card-cores',
    [pod({ gpumem: 100 }), ONE, holder('gpu-1', 'a,NVIDIA,1,100:;')],
    /is 0%/,
  ],
  [
    'all cores of a shared card',
    'card-exclusive',
    [pod({ gpumem: 100, gpucores: 180 }), ONE, holder('gpu-1', 'a,NVIDIA,1,0:;')],
    /gpucores: 100/,
  ],
  [
    'the mutex policy',
    'card-exclusive',
    [annotated({ 'hami.io/gpu-scheduler-policy': 'binpack,mutex' }), ONE, holder('gpu-1', 'a,NVIDIA,1,0:;')],
    /mutex/,
  ],
  [
    'two NUMA nodes',
    'card-numa',
    [annotated({ 'nvidia.com/numa-bind': 'true' }, { gpu: 2 }), node('gpu-1', [{}, { numa: 1 }])],
    /one NUMA node/,
  ],
  ['no GPU node', 'no-gpu-nodes', [pod({}), node('cpu-1', [])], /gpu=on/],
  [
    "the scheduler's selector",
    'scheduler-nodes',
    [pod({}), ONE],
    /only nodes with pool=a/,
    { values: { scheduler: { nodeLabelSelector: { pool: 'a' } } } },
  ],
  [
    "the pod's selector",
    'node-selector',
    [pod({}, { spec: { nodeSelector: { zone: 'b' } } }), ONE],
    /\(zone=b\) match none/,
  ],
  [
    'a cordoned node',
    'node-taint',
    [
      pod({}),
      node('gpu-1', [{}], {
        spec: { taints: [{ key: 'node.kubernetes.io/unschedulable', effect: 'NoSchedule' }] },
      } as any),
    ],
    /unschedulable, which taints gpu-1/,
  ],
  [
    'a plugin that is down',
    'node-capacity',
    [pod({}), node('gpu-1', [{}], { status: { allocatable: gpu({ gpu: 0 }) } } as any)],
    /0 nvidia.com\/gpu on gpu-1/,
  ],
  [
    'a quota on memory',
    'quota',
    [
      pod({ gpumem: 2000 }),
      TWO,
      quota({ 'limits.nvidia.com/gpumem': '4k' }),
      holder('gpu-1', 'a,NVIDIA,3000,0:;', { namespace: 'team' }),
      holder('gpu-1', 'b,NVIDIA,9000,0:;'),
    ],
    /needs 2,000 MiB; ResourceQuota team\/gpu allows 4,000 MiB, of which 3,000 MiB is booked/,
  ],
  [
    'a quota on cores',
    'quota',
    [pod({ gpu: 2, gpumem: 100, gpucores: 30 }), TWO, quota({ 'limits.nvidia.com/gpucores': '50' })],
    /needs 60% .* allows 50%/,
  ],
  [
    'a gate',
    'scheduling-gate',
    [pod({}, { spec: { schedulingGates: [{ name: 'example.com/queue' }] } })],
    /example.com\/queue/,
  ],
  ['a scheduler that is down', 'scheduler-down', [pod({}), ONE], /no ready pod/, { isReady: 'False' }],
  [
    'a scheduler that ignores it',
    'scheduler-down',
    [pod({}, { status: { phase: 'Pending' } }), ONE],
    /No scheduler has looked/,
  ],
  [
    'a webhook that was down',
    'missed-webhook',
    [pod({}, { spec: { schedulerName: 'default-scheduler' } }), ONE],
    /did not change the pod/,
  ],
  [
    'a deleted webhook',
    'webhook-missing',
    [pod({}, { spec: { schedulerName: 'default-scheduler' } }), ONE],
    /kubectl delete job/,
    { without: 'MutatingWebhookConfiguration' },
  ],
  ['no HAMi', 'no-hami', [pod({}), ONE], /install HAMi/, { without: 'Deployment' }],
  [
    'a locked node',
    'node-lock',
    [pod({}, { status: refused('node gpu-1 has been locked within 5m0s') }), ONE],
    /mutex.lock/,
  ],
  [
    'too little CPU',
    'scheduler',
    [pod({}, { status: refused('0/1 nodes are available: 1 Insufficient cpu. preemption: none.') }), ONE],
    /^Cards have room for the pod on gpu-1\. The scheduler last said: 0\/1 nodes are available: 1 Insufficient cpu\. Remove/,
  ],
  [
    'an image that cannot be pulled',
    'container',
    [
      pod(
        {},
        {
          spec: { nodeName: 'gpu-1' },
          status: {
            phase: 'Pending',
            containerStatuses: [{ name: 'main', state: { waiting: { reason: 'ErrImagePull' } } }],
          },
        },
      ),
    ],
    /main waits in ErrImagePull/,
  ],
  [
    'an eviction',
    'kubelet',
    [pod({}, { spec: { nodeName: 'gpu-1' }, status: { phase: 'Failed', reason: 'Evicted', message: 'No disk.' } })],
    /Evicted: No disk\./,
  ],
])('%s: %s', (_, id, objects, text, options = {}) => expectCause(objects, id, text, options));

describe('init containers', () => {
  const initContainers = [container({ gpumem: 30000 }, 'init')];
  const both = pod({ gpumem: 30000 }, { spec: { initContainers } });
  const other = (state: object) =>
    holder('gpu-1', 'a,NVIDIA,30000,0:;a,NVIDIA,1000,0:;', {
      spec: { initContainers },
      status: { initContainerStatuses: [{ state }] },
    });

  test("share the pod's other bookings", () => expectCause([both, ONE], 'scheduler', /have room/));
  test('hold their share while they run', () =>
    expectCause([pod({ gpumem: 20000 }), ONE, other({ running: {} })], 'card-memory', /free is 10,960 MiB/));
  test('free it when they have run', () =>
    expectCause([pod({ gpumem: 20000 }), ONE, other({ terminated: { exitCode: 0 } })], 'scheduler', /have room/));
});

test("passes on HAMi's own verdict for another vendor, for MIG and for a tenant, and says so", async () => {
  const status = refused('0/1 nodes are available: 1 8/8 CardInsufficientMemory.');
  const limits = { 'hygon.com/dcunum': '1', 'hygon.com/dcumem': '9000' };
  const reports = await Promise.all([
    ask([pod({}, { spec: { containers: [{ name: 'main', image: 'a', resources: { limits } }] }, status }), ONE]),
    ask([pod({ gpumem: 9000 }, { status }), node('gpu-1', [{ mode: 'mig' }])]),
    ask([pod({ gpumem: 9000 }, { status }), ONE], { forbidden: /everywhere|kube-system/ }),
  ]);
  expect(reports.map(({ causes }) => causes.map(({ message }) => message))).toEqual(
    Array(3).fill([expect.stringContaining('reports CardInsufficientMemory')]),
  );
  expect(reports.map(({ unread }) => unread.join(' '))).toEqual(
    [/NVIDIA's cards only/, /MIG/, /list Deployment.*list Node.*list Pod/].map((text) => expect.stringMatching(text)),
  );
});

test('a running pod has no cause, and what else is wrong with it is told', async () => {
  const running = holder('gpu-1', 'a,NVIDIA,1000,30:;', { namespace: 'team' });
  running.metadata.name = 'job';
  const env = [{ name: 'CUDA_DEVICE_MEMORY_LIMIT_0', value: '40000m' }];
  Object.assign(running.spec, { nodeName: 'gpu-1', containers: [{ ...container({ gpumem: 1000 }), env }] });
  const report = await ask([running, ONE]);
  expect(report.causes).toEqual([]);
  expect(formatWhy(report, { colour: false })).toMatch(
    /^Pod team\/job is Running on gpu-1, with 1,000 MiB and 30% of the cores of a\.\n\nalso \[gpu-limit-lifted\]/,
  );
});

test('annotations that someone has garbled are no booking and no card', async () => {
  const garbled = ['[{"id":', '{}', '[null, 1]', 'a,b:'].map((text, at) => ({
    ...node(`odd-${at}`, []),
    metadata: { name: `odd-${at}`, annotations: { 'hami.io/node-nvidia-register': text } },
  }));
  await expectCause(
    [pod({ gpumem: 1000 }), ...garbled, ONE, holder('gpu-1', 'a,NVIDIA,many:;;,:')],
    'scheduler',
    /room for the pod on gpu-1\./,
  );
});
