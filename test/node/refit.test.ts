// The plugin's call to /refit on 2.11, from its token and CA to the cards that the container gets.
import { podPath } from './harness/api';
import { cluster } from './harness/cluster';
import { SHARE } from './harness/pods';
import { expectNoGap, Loss, probeThrough } from './harness/probe';
import { cardId } from './stand-ins/annotations';

const REFIT = ['--hami-version', '2.11.0', '--set', 'devicePlugin.numaRefit.enabled=true,scheduler.replicas=2'];
const TO_LEADER = 'devicePlugin.numaRefit.schedulerEndpoint=https://hami-scheduler-leader.kube-system.svc';

/** The stand-in plugin lets such a pod have only the cards from 4, and the scheduler starts from 0. */
async function runAlignedPod() {
  const outcome = await cluster.runPod({ limits: SHARE, annotations: { 'hami.io/numa-alignment': 'strict' } });
  await cluster.deletePod(outcome.pod);
  return outcome;
}

function expectOnlyGpuPodsLost(losses: Loss[]): void {
  expect(losses.filter(({ probe }) => !probe.startsWith('GPU pod'))).toEqual([]);
}

describe.each([
  ["the scheduler's Service", REFIT, 'rejects no other pod', expectOnlyGpuPodsLost],
  ["the leader's Service", [...REFIT, '--set', TO_LEADER], 'has no gap', expectNoGap],
])('through %s', (_, args, promise, expectLosses) => {
  beforeAll(() => cluster.install(args));

  test('every call reaches the leader of two', async () => {
    // Each call has a connection of its own, and a follower refuses it.
    for (let attempt = 0; attempt < 4; attempt++) {
      expect(await runAlignedPod()).toMatchObject({ reason: '', env: { NVIDIA_VISIBLE_DEVICES: cardId(4) } });
    }
    const reviews = cluster.requestsOfHami().filter(({ objectRef }) => objectRef?.resource === 'tokenreviews');
    expect(reviews).toHaveLength(4);
    expect(cluster.denials()).toEqual([]);
  });

  test(`deleting the leader ${promise}`, async () => {
    const { metadata } = await cluster.leader();
    expectLosses(await probeThrough(() => cluster.api.must('DELETE', podPath(metadata))));
  });
});

test('a scheduler that may not review tokens fails the pod', async () => {
  // system:kube-scheduler grants that too, so its other rules move into HAMi's own role.
  const paths = ['hami-scheduler', 'system:kube-scheduler'].map(
    (name) => `/apis/rbac.authorization.k8s.io/v1/clusterroles/${name}`,
  );
  const roles = await Promise.all(paths.map((path) => cluster.api.must('GET', path)));
  const rules = roles.flatMap((role) => role.rules).filter(({ resources }) => !resources.includes('tokenreviews'));
  await cluster.api.must('PATCH', paths[0], { rules });
  await cluster.kubectl(['delete', 'clusterrolebinding', 'hami-scheduler-kube']);
  expect((await runAlignedPod()).reason).toMatch(/^UnexpectedAdmissionError.*tokenreviews.* is forbidden/);
});
