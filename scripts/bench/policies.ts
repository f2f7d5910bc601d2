import { NodeAgentPolicy } from '../../src/policies';
import { NEWEST } from '../../test/cluster/harness/binaries';
import { Cluster, podSpec, TENANT } from '../../test/cluster/policies/support/cluster';

const WARM_UP = 20;
const SAMPLES = 200;
const LABEL_COUNTS = [100, 1000];
const HAMI = { annotations: ['hami.io/*'] };

interface Writer {
  readonly cluster: Cluster;
  readonly token: string;
}

/** Takes the writers in turn, so that a busy moment of the machine slows all alike. */
async function medianPatchTimes(writers: readonly Writer[], path: string): Promise<number[]> {
  const times = writers.map((): number[] => []);
  for (let round = -WARM_UP; round < SAMPLES; round++) {
    for (const [index, { cluster, token }] of writers.entries()) {
      const body = { metadata: { annotations: { 'hami.io/round': `${round}-${index}` } } };
      const start = performance.now();
      await cluster.plane.must('PATCH', path, body, { token });
      if (round >= 0) times[index]?.push(performance.now() - start);
    }
  }
  return times.map((samples) => samples.toSorted((a, b) => a - b)[SAMPLES / 2] ?? NaN);
}

async function measure(plain: Cluster, confined: Cluster, labelCount: number): Promise<Record<string, number[]>> {
  const name = `labels-${labelCount}`;
  const labels = Object.fromEntries(Array.from({ length: labelCount }, (_, index) => [`example.com/l${index}`, 'a']));
  for (const cluster of [plain, confined]) {
    await cluster.addNode(name, labels);
    await cluster.plane.must('POST', `${TENANT}/pods`, { metadata: { name }, spec: podSpec({ nodeName: name }) });
  }
  const writers = [
    { cluster: plain, token: await plain.tokenOn(name, 'bench', 'agent') },
    { cluster: confined, token: await confined.tokenOn(name, 'bench', 'agent') },
    { cluster: plain, token: await plain.tokenOn(name, 'bench', 'other') },
    { cluster: confined, token: await confined.tokenOn(name, 'bench', 'other') },
  ];
  return {
    ...(labelCount === LABEL_COUNTS[0] && { Pod: await medianPatchTimes(writers, `${TENANT}/pods/${name}`) }),
    [`Node, ${labelCount} labels`]: await medianPatchTimes(writers, `/api/v1/nodes/${name}`),
  };
}

/** The time that the device plugin's policies add to a patch: two API servers side by side, one with them. */
export async function benchPolicies(): Promise<void> {
  const [plain, confined] = [new Cluster(NEWEST), new Cluster(NEWEST)];
  try {
    for (const cluster of [plain, confined]) {
      await cluster.start();
      for (const name of ['agent', 'other']) await cluster.makeClusterAdmin(`system:serviceaccount:bench:${name}`);
    }
    const agent = { name: 'agent', kubeVersion: NEWEST, serviceAccount: { name: 'agent', namespace: 'bench' } };
    await confined.install(
      (chart) => new NodeAgentPolicy(chart, 'p', { ...agent, node: HAMI, pods: HAMI, events: true }),
    );

    console.log(
      `Median ms of ${SAMPLES} annotation patches on kube-apiserver ${NEWEST}, without and with the policies`,
    );
    for (const labelCount of LABEL_COUNTS) {
      for (const [object, times] of Object.entries(await measure(plain, confined, labelCount))) {
        const [agentBefore, agentAfter, otherBefore, otherAfter] = times.map((time) => time.toFixed(1));
        console.log(
          `  ${object.padEnd(18)} agent ${agentBefore} -> ${agentAfter}   other user ${otherBefore} -> ${otherAfter}`,
        );
      }
    }
  } finally {
    await Promise.all([plain.stop(), confined.stop()]);
  }
}
