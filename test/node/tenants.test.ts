// A tenant's pods under the whole install: the webhook, then the tenants' policies, the scheduler and the plugin.
import { COMMAND, execute } from '../support/command';
import { cluster } from './harness/cluster';
import { NODE, WORKLOAD_IMAGE } from './harness/configuration';
import { PodOptions, SHARE } from './harness/pods';

const namespace = 'team';
const SETTINGS = [
  'tenants.namespaceSelector.matchLabels.tenant=team',
  'tenants.quotas.team.nvidia\\.com/gpumem=4000',
  // Both make the webhook add a variable that a tenant could misuse.
  'scheduler.overwriteEnv=true',
  'devices.nvidia.gpuCorePolicy=force',
].flatMap((setting) => ['--set', setting]);

beforeAll(async () => {
  await cluster.reset();
  await cluster.createNamespace(namespace, { tenant: 'team' });
  await cluster.apply(await cluster.synth(SETTINGS));
  await cluster.ready();
});

test("a sound pod runs with its limit and the webhook's additions, and its booking cannot be edited", async () => {
  const limits = { ...SHARE, 'nvidia.com/priority': 1 };
  const { pod, ...outcome } = await cluster.runPod({ namespace, limits });
  expect(outcome).toMatchObject({
    phase: 'Running',
    env: { CUDA_DEVICE_MEMORY_LIMIT_0: '3000m', CUDA_TASK_PRIORITY: '1', GPU_CORE_UTILIZATION_POLICY: 'force' },
    preloaded: true,
  });
  expect(cluster.denials()).toEqual([]);

  const onPod = (verb: string, ...args: string[]) =>
    cluster.kubectl([verb, '-n', namespace, `pod/${pod.metadata.name}`, ...args]);
  await onPod('label', 'stage=test');
  await expect(onPod('annotate', 'hami.io/vgpu-devices-allocated-')).rejects.toThrow(/may not write the annotation/);
  await expect(onPod('debug', `--image=${WORKLOAD_IMAGE}`, '--env=NVIDIA_VISIBLE_DEVICES=all')).rejects.toThrow(
    /may not set NVIDIA_VISIBLE_DEVICES/,
  );
  // 3,000 of the quota's 4,000 MiB are booked.
  await expect(cluster.dryRun({ namespace, limits: SHARE })).rejects.toThrow(/exceeding resource quota/);
  await cluster.deletePod(pod);
});

test('diff finds nothing to change, and verify nothing wrong', async () => {
  for (const args of [['diff', ...cluster.inputs(SETTINGS)], ['verify']]) {
    const { code, stdout, stderr } = await execute(COMMAND, [...args, '--kubeconfig', cluster.kubeconfig]);
    expect(code === 0 || stdout + stderr).toBe(true);
  }
});

test('a pod without a GPU runs, and sees none', async () => {
  expect(await cluster.runPod({ namespace })).toMatchObject({
    phase: 'Running',
    env: { NVIDIA_VISIBLE_DEVICES: 'none' },
  });
});

const limits = { 'nvidia.com/gpu': 1, 'nvidia.com/gpumem': 1000 };
const preload = {
  volumes: [{ name: 'empty', emptyDir: {} }],
  containers: [
    {
      name: 'main',
      image: WORKLOAD_IMAGE,
      resources: { limits },
      volumeMounts: [{ name: 'empty', mountPath: '/etc/ld.so.preload' }],
    },
  ],
};

// Each is admitted outside the tenant's namespace, so only the policies can be what refuses it.
test.each<[string, PodOptions, string]>([
  [
    "the opt-out label and HAMi's scheduler",
    { limits, labels: { 'hami.io/webhook': 'ignore' }, spec: { schedulerName: 'hami-scheduler' } },
    'set the label hami.io/webhook',
  ],
  ['another scheduler', { limits, spec: { schedulerName: 'other' } }, 'with the scheduler other'],
  [
    'another scheduler and a node name',
    { limits, spec: { schedulerName: 'other', nodeName: NODE } },
    'with a nodeName',
  ],
  ['its own limit', { limits, env: { CUDA_DEVICE_MEMORY_LIMIT_0: '40000m' } }, 'set CUDA_DEVICE_MEMORY_LIMIT_0'],
  ['no control', { limits, env: { CUDA_DISABLE_CONTROL: 'true' } }, 'set CUDA_DISABLE_CONTROL'],
  ['all cards and no request', { env: { NVIDIA_VISIBLE_DEVICES: 'all' } }, 'set NVIDIA_VISIBLE_DEVICES'],
  ['a mount over the preload file', { spec: preload }, 'mount a volume at /etc/ld.so.preload'],
  ['8Gi of memory', { limits: { ...limits, 'nvidia.com/gpumem': '8Gi' } }, 'For 8 GiB, write 8192'],
  ['180 cores', { limits: { ...limits, 'nvidia.com/gpucores': 180 } }, 'Write a number up to 100'],
  ['memory and no card', { limits: { ...limits, 'nvidia.com/gpu': 0 } }, 'HAMi sets no limit'],
  [
    'a booking of its own',
    { limits, annotations: { 'hami.io/vgpu-node': NODE } },
    'write the annotation hami.io/vgpu-node',
  ],
])('a pod with %s is refused', async (_, options, message) => {
  await cluster.dryRun(options);
  await expect(cluster.dryRun({ ...options, namespace })).rejects.toThrow(message);
});
