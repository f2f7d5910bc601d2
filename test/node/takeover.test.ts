// Coming from an install whose scheduler pod has no preStop hook, and so exits as soon as it is deleted.
import { blocksIn } from '../support/pages';
import { cluster } from './harness/cluster';
import { expectGpuPodToRun, expectNoGap, Loss, probeThrough, WEBHOOK_PATH } from './harness/probe';
import { commandsUnder, Reader } from './harness/reader';
import { FIRST_RELEASE, upstreamChart } from './releases';

/** kube-proxy applies changes at most once a second, and needs some time for that on a busy machine. */
const KUBE_PROXY_SYNC_MS = 2000;

/** The pod's exit races with kube-proxy, so the calls of that one moment may meet a closed port, or no pod at all. */
function expectOnlyOneMomentLost(losses: Loss[]): void {
  const first = Math.min(...losses.map(({ start }) => start));
  expect(losses.filter(({ start }) => start > first + KUBE_PROXY_SYNC_MS)).toEqual([]);
}

describe("from commit 30a30f9's output", () => {
  beforeEach(async () => {
    await cluster.reset();
    await cluster.apply(FIRST_RELEASE);
    await cluster.ready();
  });

  test('one apply loses at most the calls of one moment, as diff says', async () => {
    const { stdout } = await cluster.command(['diff', ...cluster.inputs(), '--format', 'json']);
    expect(JSON.parse(stdout).summary.outages).toMatchObject([
      { id: 'rollout-gap', remedy: expect.stringContaining('From a pod without the preStop hook') },
    ]);
    const manifests = await cluster.synth();
    expectOnlyOneMomentLost(await probeThrough(() => cluster.apply(manifests)));
  });

  test("the manual's steps lose none", async () => {
    const page = 'docs/operations.md';
    const reader = new Reader({ 'hami.yaml': await cluster.synth() }, commandsUnder(page, 'Operations'));
    expectNoGap(await probeThrough(() => reader.run(commandsUnder(page, 'From a pod without the preStop hook'))));
  });
});

describe("from a stand-in for upstream's chart 2.10", () => {
  const [VARIABLES, SAVE, REVIEW, FORGET, HAND_OVER, APPLY, CONFIRM] = blocksIn('docs/takeover.md', 'sh');
  let reader: Reader;

  beforeEach(async () => {
    reader = new Reader({}, `${VARIABLES}NAMESPACE=kube-system`);
    await cluster.reset();
    await reader.run(`helm install hami ${upstreamChart()} -n kube-system`);
    await cluster.ready();
  });

  test("the manual's takeover by kubectl loses at most the calls of one moment", async () => {
    await reader.run(SAVE);
    await reader.run(REVIEW, 1);
    expectOnlyOneMomentLost(await probeThrough(() => reader.run(FORGET + HAND_OVER + APPLY)));
    expect(await reader.run(CONFIRM)).toBe('No differences.\n');
  });

  test('an upgrade to our chart loses at most the calls of one moment, and the repair for Helm works', async () => {
    await reader.run(`cdk8s-hami chart ${cluster.inputs().join(' ')} -o chart`);
    expectOnlyOneMomentLost(await probeThrough(() => reader.run('helm upgrade hami chart -n kube-system --wait')));
    expect((await cluster.leader()).spec.containers[1].ports[0].containerPort).toBe(9443);

    await cluster.api.must('DELETE', WEBHOOK_PATH);
    await cluster.kubectl(['delete', 'secret', 'hami-scheduler-tls', '-n', 'kube-system']);
    const [, repair] = /`(helm upgrade .*?)`/.exec(await reader.run('cdk8s-hami verify --format json', 1))!;
    await reader.run(repair.replace('CHART', 'chart'));
    await cluster.ready();
    await expectGpuPodToRun();
  });
});
