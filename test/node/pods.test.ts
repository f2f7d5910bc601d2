// What a pod gets under the default install. Run against real images, these cases hold the stand-ins to HAMi.
import { parse } from 'yaml';
import { blocksIn } from '../support/pages';
import { cluster, NODE_PATH } from './harness/cluster';
import { NODE } from './harness/configuration';
import { Outcome, PodOptions, SHARE } from './harness/pods';

const gpu = (amounts: Record<string, string | number>) =>
  Object.fromEntries(Object.entries(amounts).map(([name, amount]) => [`nvidia.com/${name}`, amount]));
const OPT_OUT = { 'hami.io/webhook': 'ignore' };

/** Leaves the cards free for the next case. */
async function tryPod(options: PodOptions): Promise<Outcome> {
  const outcome = await cluster.runPod(options);
  await cluster.deletePod(outcome.pod);
  return outcome;
}

beforeAll(() => cluster.install());

test('eight cards register through the admission policies', async () => {
  const { metadata, status } = await cluster.api.must('GET', NODE_PATH);
  expect(JSON.parse(metadata.annotations['hami.io/node-nvidia-register'])).toHaveLength(8);
  expect(status.allocatable['nvidia.com/gpu']).toBe('80');
});

test.each<[string, PodOptions, string, string]>([
  ['a card and memory', { limits: SHARE }, '3000m', '0'],
  ['memory alone, as 3k', { limits: gpu({ gpumem: '3k' }) }, '3000m', '0'],
  ['no memory', { limits: gpu({ gpu: 1, gpumem: 0 }) }, '40960m', '0'],
  ['memory and a percentage', { limits: { ...SHARE, ...gpu({ 'gpumem-percentage': 50 }) } }, '3000m', '0'],
  ['180 cores', { limits: { ...SHARE, ...gpu({ gpucores: 180 }) } }, '3000m', '100'],
  ['a misspelt policy', { limits: SHARE, annotations: { 'hami.io/gpu-scheduler-policy': 'binpak' } }, '3000m', '0'],
  [
    "the opt-out label and HAMi's scheduler",
    { limits: SHARE, labels: OPT_OUT, spec: { schedulerName: 'hami-scheduler' } },
    '3000m',
    '0',
  ],
])('a pod with %s runs with its limit', async (_, options, memory, cores) => {
  expect(await tryPod(options)).toMatchObject({
    phase: 'Running',
    env: { CUDA_DEVICE_MEMORY_LIMIT_0: memory, CUDA_DEVICE_SM_LIMIT: cores },
    preloaded: true,
  });
});

test.each<[string, PodOptions, string]>([
  ['512Mi of memory', { limits: gpu({ gpu: 1, gpumem: '512Mi' }) }, 'CardInsufficientMemory'],
  ['16 cards', { limits: gpu({ gpu: 16 }) }, 'NodeInsufficientDevice'],
  ['a misspelt resource', { limits: gpu({ gpu: 1, 'gpu-mem': 3000 }) }, 'Insufficient nvidia.com/gpu-mem'],
  ['another type of card', { limits: SHARE, annotations: { 'nvidia.com/use-gputype': 'H100' } }, 'CardTypeMismatch'],
  ['the opt-out label, and memory', { limits: SHARE, labels: OPT_OUT }, 'Insufficient nvidia.com/gpumem'],
])('a pod with %s stays Pending', async (_, options, reason) => {
  expect(await tryPod(options)).toMatchObject({ phase: 'Pending', reason: expect.stringContaining(reason) });
});

test.each<[string, PodOptions]>([
  ['8Gi of memory', { limits: gpu({ gpu: 1, gpumem: '8Gi' }) }],
  ['the opt-out label', { limits: gpu({ gpu: 1 }), labels: OPT_OUT }],
  ['another scheduler and a node name', { limits: gpu({ gpu: 1 }), spec: { schedulerName: 'other', nodeName: NODE } }],
])('a pod with %s fails on the node', async (_, options) => {
  expect(await tryPod(options)).toMatchObject({
    phase: 'Failed',
    reason: expect.stringMatching(/^UnexpectedAdmissionError: .*no binding pod found/),
  });
});

test("the README's pod runs with its limit", async () => {
  const [{ resources }] = parse(blocksIn('README.md', 'yaml')[0]).spec.containers;
  expect(await tryPod(resources)).toMatchObject({ phase: 'Running', env: { CUDA_DEVICE_MEMORY_LIMIT_0: '3000m' } });
});

test('a pod that asks for no card runs with no device and no limit', async () => {
  const { phase, env, preloaded } = await tryPod({ limits: gpu({ gpu: 0, gpumem: 3000 }) });
  expect([phase, preloaded]).toEqual(['Running', false]);
  expect(Object.keys(env).filter((name) => /^(CUDA|NVIDIA)_/.test(name))).toEqual([]);
});

test("a pod's own variables beat those of the plugin", async () => {
  const env = { CUDA_DEVICE_MEMORY_LIMIT_0: '40000m', NVIDIA_VISIBLE_DEVICES: 'all', CUDA_DISABLE_CONTROL: 'true' };
  const outcome = await tryPod({ limits: gpu({ gpumem: 1000 }), env });
  expect(outcome).toMatchObject({ phase: 'Running', env, preloaded: false });
  expect(outcome.pod.metadata.annotations['hami.io/vgpu-devices-allocated']).toMatch(/^GPU-[\da-f-]+,NVIDIA,1000,0:;$/);
});

test('a pod that misses the webhook runs without a limit if the node offers all that it asks for', async () => {
  const offer = async (amount: string | null) => {
    const resources = { 'nvidia.com/gpumem': amount };
    await cluster.api.must('PATCH', `${NODE_PATH}/status`, { status: { capacity: resources, allocatable: resources } });
  };
  await offer('327680');
  const { pod, phase, env, preloaded } = await cluster.until('the kubelet to know of the memory', async () => {
    const outcome = await tryPod({ limits: gpu({ gpumem: 3000 }), labels: OPT_OUT });
    return outcome.phase === 'Running' ? outcome : undefined;
  });
  await offer(null);
  expect([pod.spec.schedulerName, phase, preloaded]).toEqual(['default-scheduler', 'Running', false]);
  expect(env).not.toHaveProperty('CUDA_DEVICE_MEMORY_LIMIT_0');
});

test('the webhook denies a percentage above 100', async () => {
  await expect(cluster.createPod({ limits: gpu({ 'gpumem-percentage': 150 }) })).rejects.toThrow(/between 0 and 100/);
});

test('a quota denies a plain excess, and keeps a whole card Pending', async () => {
  const namespace = 'team';
  await cluster.createNamespace(namespace);
  await cluster.kubectl(['create', 'quota', 'gpu', '-n', namespace, '--hard=limits.nvidia.com/gpumem=4000']);
  await cluster.until('the quota to take effect', () =>
    cluster.dryRun({ namespace, limits: gpu({ gpumem: 5000 }) }).then(
      () => false,
      ({ message }) => message.includes('exceeding resource quota'),
    ),
  );
  expect(await tryPod({ namespace, limits: SHARE })).toMatchObject({ phase: 'Running' });
  expect((await tryPod({ namespace, limits: gpu({ gpu: 1 }) })).reason).toContain('ResourceQuotaNotFit');
});

test('no request of HAMi was refused', () => {
  expect(cluster.requestsOfHami().length).toBeGreaterThan(100);
  expect(cluster.denials()).toEqual([]);
});
