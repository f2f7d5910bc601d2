import { dirname, join } from 'node:path';
import { Readable } from 'node:stream';
import { Worker } from 'node:worker_threads';
import type { Threads } from '../../src/cli/io';
import { run } from '../../src/cli/program';
import { bundledCli, cli, COMMAND, scratch } from '../support/command';
import { contentsOf } from '../support/folder';

const THREAD = join(dirname(COMMAND), 'thread.js');
const FILES = {
  'base.yaml': 'devicePlugin: { deviceSplitCount: 5 }',
  'release.yaml':
    'apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: { name: gpu }\n' +
    'spec: { chart: { spec: { chart: hami } }, values: { scheduler: { replicas: 2 } } }',
};

function fleet(count: number, valuesOf = (index: number) => `{ scheduler: { replicas: ${1 + (index % 3)} } }`) {
  const entries = Array.from({ length: count }, (_, index) => {
    const values = index % 7 === 0 ? 'release.yaml' : valuesOf(index);
    return `  c${index}: { kubeVersion: v1.${30 + (index % 5)}.1, namespace: n${index}, values: [${values}] }\n`;
  });
  const folder = scratch({ ...FILES, 'fleet.yaml': `values: [base.yaml]\nclusters:\n${entries.join('')}` });
  return { args: ['synth', '--fleet', join(folder, 'fleet.yaml'), '-o', join(folder, 'out')], folder };
}

/** Real threads, each of which gets a cluster before the command goes on, however busy the machine is. */
function eager(spareCores: number, start = () => new Worker(THREAD)) {
  const threads = {
    spareCores,
    started: 0,
    start() {
      const worker = start();
      const post = worker.postMessage.bind(worker);
      worker.postMessage = (batch) => {
        const taken = Atomics.load(batch.next, 0);
        post(batch);
        while (Atomics.wait(batch.next, 0, taken, 10) === 'timed-out');
      };
      threads.started++;
      return worker;
    },
  };
  return threads;
}

async function runWith(threads: Threads | undefined, args: string[]) {
  let printed = '';
  const err = (text: string) => void (printed += text);
  const stdin = () => Readable.from([]);
  const code = await run(args, { out: err, err, stdin, outIsTerminal: false, errIsTerminal: false, threads });
  return { code, printed };
}

test('threads write what one thread does', async () => {
  const [{ args, folder }, threads] = [fleet(75), eager(8)];
  expect((await runWith(threads, args)).code).toBe(0);
  expect(threads.started).toBe(2);
  expect(contentsOf(join(folder, 'out', 'c1'))['deployment-hami-scheduler.yaml']).toContain('namespace: n1\n');
  for (const command of [cli, bundledCli]) {
    expect(await command([...args, '--check'])).toMatchObject({ code: 0, stdout: '' });
  }
});

test.each([
  ['errors', '{ scheduler: { replicas: many } }', [], 1],
  ['warnings under --strict', '{ devices: { nvidia: { deviceMemoryScaling: 0.5 } } }', ['--strict'], 1],
  ['a missing file', 'absent.yaml', [], 2],
])('threads report %s as one thread does, and write nothing', async (_, values, flags, code) => {
  const { args, folder } = fleet(50, (index) => (index % 2 === 1 ? values : '{}'));
  const result = await runWith(eager(1), [...args, ...flags]);
  expect(result).toEqual({ code, printed: expect.stringContaining('21 of 50 clusters failed') });
  expect(result).toEqual(await runWith(undefined, [...args, ...flags]));
  expect(Object.keys(contentsOf(folder)).sort()).toEqual(['base.yaml', 'fleet.yaml', 'release.yaml']);
});

test('a thread that dies with a cluster fails the run, which writes nothing', async () => {
  const { args, folder } = fleet(50);
  const dies = `require('node:worker_threads').parentPort.on('message', ({ next }) => {
    Atomics.add(next, 0, 1);
    throw new Error('Lost');
  })`;
  const threads = eager(1, () => new Worker(dies, { eval: true }));
  await expect(runWith(threads, args)).rejects.toMatchObject({ message: 'Lost' });
  expect(Object.keys(contentsOf(folder))).toHaveLength(3);
});

test.each([
  [49, 8],
  [50, 0],
])('%i clusters with %i spare cores use no thread', async (count, spareCores) => {
  const threads = eager(spareCores);
  expect((await runWith(threads, fleet(count).args)).code).toBe(0);
  expect(threads.started).toBe(0);
});
