import assert from 'node:assert/strict';
import { Testing } from 'cdk8s';
import pLimit from 'p-limit';
import { Hami } from '../../src';
import { NEWEST } from '../../test/cluster/harness/binaries';
import { ControlPlane } from '../../test/cluster/harness/control-plane';
import { bundleCommand, COMMAND } from '../bundle';
import { MACHINE, ms, printTable, race, Workbench } from './measure';

const [NODES, CARDS, PODS, ROUNDS] = [1000, 8, 5000, 5];
const TEAM = '/api/v1/namespaces/default';
const HAMI = '/api/v1/namespaces/kube-system';
/** The exit code for a pod that does not run. */
const STUCK = 1;

function node(index: number): object {
  const card = { count: 10, devmem: 40960, devcore: 100, type: 'NVIDIA A100', mode: 'hami-core', health: true };
  const cards = Array.from({ length: CARDS }, (_, at) => ({ id: `GPU-${index}-${at}`, ...card }));
  return { metadata: { name: `gpu-${index}`, annotations: { 'hami.io/node-nvidia-register': JSON.stringify(cards) } } };
}

function pod(name: string, cards: number, annotations = {}, nodeName?: string): object {
  const limits = { 'nvidia.com/gpu': String(cards), 'nvidia.com/gpumem': '30000' };
  const containers = [{ name: 'main', image: 'example.com/app:1', resources: { limits } }];
  // Nothing serves the webhook here.
  const labels = { 'hami.io/webhook': 'ignore' };
  return { metadata: { name, labels, annotations }, spec: { schedulerName: 'hami-scheduler', nodeName, containers } };
}

function bookedPod(index: number): object {
  const [at, card] = [index % NODES, Math.floor(index / NODES)];
  const booking = {
    'hami.io/vgpu-node': `gpu-${at}`,
    'hami.io/vgpu-devices-allocated': `GPU-${at}-${card},NVIDIA,30000,0:;`,
  };
  return pod(`app-${index}`, 1, booking, `gpu-${at}`);
}

/** Every node has too few cards with room for the pod `large`, so `why` must look at them all. */
async function populate(plane: ControlPlane): Promise<void> {
  const chart = Testing.chart();
  new Hami(chart, 'hami', { kubeVersion: NEWEST, hamiVersion: '2.10' });
  await plane.apply(Testing.synth(chart));
  const { spec } = await plane.must('GET', '/apis/apps/v1/namespaces/kube-system/deployments/hami-scheduler');
  await plane.must('POST', `${HAMI}/pods`, { ...spec.template, metadata: { ...spec.template.metadata, name: 'hami' } });
  await plane.must('PATCH', `${HAMI}/pods/hami/status`, {
    status: { conditions: [{ type: 'Ready', status: 'True' }] },
  });
  await plane.must('POST', `${TEAM}/serviceaccounts`, { metadata: { name: 'default' } });

  const limit = pLimit(8);
  const each = (count: number, work: (index: number) => Promise<unknown>): Promise<unknown> =>
    Promise.all(Array.from({ length: count }, (_, index) => limit(work, index)));
  await each(NODES, async (index) => {
    await plane.must('POST', '/api/v1/nodes', node(index));
    await plane.must('PATCH', `/api/v1/nodes/gpu-${index}`, { spec: { taints: null } });
  });
  await each(PODS, (index) => plane.must('POST', `${TEAM}/pods`, bookedPod(index)));
  await plane.must('POST', `${TEAM}/pods`, pod('large', CARDS / 2));
}

/** Whole processes of `why`, against a real API server. Prints its table in docs/performance.md. */
export async function benchWhy(): Promise<void> {
  await bundleCommand();
  const plane = await ControlPlane.start();
  try {
    await populate(plane);
    Workbench.with((bench) => {
      let peakMib = 0;
      const { why } = race(ROUNDS, {
        why: () => {
          const cost = bench.costOfNode([COMMAND, 'why', 'large', '--kubeconfig', plane.kubeconfig], STUCK);
          assert.match(bench.lastOutput, /the most that is free is 10,960 MiB/);
          peakMib = Math.max(peakMib, cost.peakMib);
          return cost.wallMs;
        },
      });
      const size = `${NODES.toLocaleString('en')} Nodes of ${CARDS} cards, and ${PODS.toLocaleString('en')} GPU pods`;
      printTable(['Cluster', 'Time', 'Peak memory'], [[size, ms(why), `${Math.round(peakMib)} MiB`]]);
    });
  } finally {
    await plane.stop();
  }
  console.log(`Measured on ${MACHINE}, beside kube-apiserver ${NEWEST}.`);
}
