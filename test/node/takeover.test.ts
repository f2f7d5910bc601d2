// Coming from an install whose scheduler pod has no preStop hook, and so exits as soon as it is deleted.
import { blocksIn } from '../support/pages';
import { cluster } from './harness/cluster';
import { Probed, probeThrough } from './harness/probe';
import { commandsUnder, Reader } from './harness/reader';
import { FIRST_RELEASE, upstreamChart } from './releases';

/** The pod's exit races with kube-proxy, so the calls of that one moment may meet a closed port. */
function expectOnlyCallsInFlightLost({ lost, cutOff }: Probed): void {
  const losses = [...lost, ...cutOff];
  process.stderr.write(JSON.stringify(losses) + '\n');
  const first = Math.min(...losses.map(({ seconds }) => seconds));
  expect(losses.filter(({ seconds, problem }) => seconds > first + 1 || problem === 'hung')).toEqual([]);
}

describe("from commit 30a30f9's output", () => {
  beforeEach(async () => {
    await cluster.reset();
    await cluster.apply(FIRST_RELEASE);
    await cluster.ready();
  });

  test('one apply loses at most the calls in flight', async () => {
    const manifests = await cluster.synth();
    expectOnlyCallsInFlightLost(await probeThrough(() => cluster.apply(manifests)));
  });

  test("the manual's steps lose none", async () => {
    const page = 'docs/operations.md';
    const reader = new Reader({ 'hami.yaml': await cluster.synth() }, commandsUnder(page, 'Operations'));
    const { lost, cutOff } = await probeThrough(() => reader.run(commandsUnder(page, 'From a pod without the preStop hook')));
    expect([...lost, ...cutOff.slice(1)]).toEqual([]);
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

  test("the manual's takeover by kubectl loses at most the calls in flight", async () => {
    await reader.run(SAVE);
    await reader.run(REVIEW, 1);
    expectOnlyCallsInFlightLost(await probeThrough(() => reader.run(FORGET + HAND_OVER + APPLY)));
    expect(await reader.run(CONFIRM)).toBe('No differences.\n');
  });

  test('an upgrade to our chart loses at most the calls in flight', async () => {
    await reader.run(`cdk8s-hami chart ${cluster.inputs().join(' ')} -o chart`);
    expectOnlyCallsInFlightLost(await probeThrough(() => reader.run('helm upgrade hami chart -n kube-system --wait')));
    expect((await cluster.leader()).spec.containers[1].ports[0].containerPort).toBe(9443);
  });
});
