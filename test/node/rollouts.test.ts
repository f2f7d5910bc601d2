// Changes to a running install, under a probe. Each test starts from where the one before it ended.
import { call, podPath } from './harness/api';
import { cluster, SCHEDULER_PODS } from './harness/cluster';
import { SHARE } from './harness/pods';
import { afterTheFirst, expectNoGap, Loss, probeThrough } from './harness/probe';

const HAMI_2_11 = ['--hami-version', '2.11.0'];

/** Rolls the scheduler, once `diff` has announced these outages and no others. */
async function applying(args: string[], outages: string[] = []): Promise<Loss[]> {
  const { stdout } = await cluster.command(['diff', ...cluster.inputs(args), '--format', 'json']);
  expect(JSON.parse(stdout).summary.outages.map(({ id }: any) => id)).toEqual(outages);

  const manifests = await cluster.synth(args);
  const names = async () => (await cluster.api.list(SCHEDULER_PODS)).map(({ metadata }) => metadata.name);
  const [old] = await names();
  const losses = await probeThrough(() => cluster.apply(manifests));
  expect(await names()).not.toContain(old);
  return losses;
}

beforeAll(() => cluster.install());

test('a rolling upgrade with one replica has no gap', async () => {
  expectNoGap(await applying(['--set', 'scheduler.defaultSchedulerPolicy.gpuSchedulerPolicy=binpack']));
});

describe('with two replicas', () => {
  beforeAll(async () => {
    const args = ['--set', 'scheduler.defaultSchedulerPolicy.gpuSchedulerPolicy=binpack,scheduler.replicas=2'];
    await cluster.apply(await cluster.synth(args));
    await cluster.ready();
  });

  test("the leader's Service always answers with the cards' metrics, which a follower lacks", async () => {
    const { spec } = await cluster.api.must('GET', '/api/v1/namespaces/kube-system/services/hami-scheduler-leader');
    const hasCards = async (address: string) =>
      (await call(`http://${address}/metrics`, { agent: false })).body.includes('hami_gpu_memory_limit_bytes');
    for (let scrape = 0; scrape < 20; scrape++) expect(await hasCards(`${spec.clusterIP}:31993`)).toBe(true);
    const pods = await cluster.api.list(SCHEDULER_PODS);
    expect((await Promise.all(pods.map(({ status }) => hasCards(`${status.podIP}:9395`)))).sort()).toEqual([
      false,
      true,
    ]);
  });

  test('deleting the leader has no gap', async () => {
    const { metadata } = await cluster.leader();
    expectNoGap(await probeThrough(() => cluster.api.must('DELETE', podPath(metadata))));
    expect((await cluster.leader()).metadata.name).not.toBe(metadata.name);
  });
});

test('the upgrade from 2.10 to 2.11 has no gap', async () => {
  await cluster.kubectl(['scale', 'deployment/hami-scheduler', '-n', 'kube-system', '--replicas=1']);
  await cluster.ready();
  expectNoGap(await applying(HAMI_2_11));
});

test("on 2.11, the webhook still sees a tenant's edit of a pod's allocation", async () => {
  const { pod } = await cluster.runPod({ limits: SHARE });
  await cluster.kubectl(['create', 'role', 'tenant', '--verb=get,patch', '--resource=pods']);
  await cluster.kubectl(['create', 'rolebinding', 'tenant', '--role=tenant', '--user=tenant']);
  const annotate = (pair: string) =>
    cluster.kubectl(['--as=tenant', 'annotate', '--overwrite', 'pod', pod.metadata.name, pair]);
  await cluster.until("the tenant's role", () => annotate('note=mine'));
  await expect(annotate('hami.io/vgpu-devices-allocated=;')).rejects.toThrow(/other.vgpu.hami.io" denied the request/);
  await cluster.deletePod(pod);
});

test("the scheduler's root filesystem is read-only", async () => {
  const { metadata } = await cluster.leader();
  const target = ['-n', 'kube-system', metadata.name, '-c', 'vgpu-scheduler-extender'];
  expect(await cluster.kubectl(['exec', ...target, '--', 'cat', '/proc/mounts'])).toMatch(/^overlay \/ overlay ro,/m);
});

test('no request of HAMi was refused', () => expect(cluster.denials()).toEqual([]));

// These are also the controls, which show that the probes see a gap where there is one.
// A first rollout puts the setting in place, since the pod before it still has the preStop hook.
test.each([
  ['without leader election', 'scheduler.leaderElect=false'],
  ['on the host network', 'scheduler.hostNetwork=true'],
])('%s, diff announces a gap, in which only GPU pods are rejected', async (_, setting) => {
  await cluster.apply(await cluster.synth(['--set', setting]));
  await cluster.ready();
  const losses = await applying(['--set', `${setting},scheduler.podAnnotations.again=yes`], ['rollout-gap']);
  const rejected = losses.filter(({ problem }) => problem !== 'hung');
  expect(new Set(rejected.map(({ probe }) => probe))).toEqual(new Set(['GPU pod', 'GPU pod, cold']));
  expect(afterTheFirst(rejected)).not.toEqual([]);
});
