// Renders a fleet to files on several cores. Each thread takes the next cluster that no other has taken.
import type { MessagePort, Worker } from 'node:worker_threads';
import { manifestFiles } from '../output/folder/layout';
import type { Files } from '../output/folder/survey';
import { Batch, BatchRenderer, JobResult, renderJob } from './fleet-job';
import type { Threads } from './io';

/** With fewer than this for each, a thread is not worth its start. */
const CLUSTERS_PER_THREAD = 25;
/** Each has a heap of its own, and a container may see far more cores than it can use. */
export const MAX_HELPERS = 3;

interface SharedBatch extends Batch {
  /** The index of the next job, in memory that all threads share. */
  readonly next: Int32Array;
}

type Numbered = readonly [index: number, result: JobResult<Files>];

function* takeJobs(batch: SharedBatch, onStart?: (index: number) => void): Iterable<Numbered> {
  for (;;) {
    const index = Atomics.add(batch.next, 0, 1);
    const job = batch.jobs[index];
    if (job === undefined) return;
    onStart?.(index);
    yield [index, renderJob(job, batch, ({ objects }) => manifestFiles(objects))];
  }
}

/** A helper's side. */
export function help(port: MessagePort): void {
  port.once('message', (batch: SharedBatch) => {
    for (const done of takeJobs(batch)) port.postMessage(done);
  });
}

export function toFiles(threads: Threads | undefined): BatchRenderer<Files> {
  return async (batch, onStart) => {
    const shared = { ...batch, next: new Int32Array(new SharedArrayBuffer(4)) };
    const helpers = threads ? startHelpers(threads, shared) : [];
    try {
      const results = new Map(takeJobs(shared, onStart));
      await collect(helpers, results, batch.jobs.length);
      return [...results].sort(([one], [other]) => one - other).map(([, result]) => result);
    } finally {
      for (const helper of helpers) void helper.terminate();
    }
  };
}

function startHelpers(threads: Threads, batch: SharedBatch): Worker[] {
  const length = Math.min(threads.spareCores, MAX_HELPERS, Math.floor(batch.jobs.length / CLUSTERS_PER_THREAD) - 1);
  return Array.from({ length }, () => {
    const helper = threads.start();
    helper.ref();
    helper.postMessage(batch);
    return helper;
  });
}

/** Waits for the jobs that the helpers took, and not for a helper that has yet to start. */
function collect(helpers: readonly Worker[], results: Map<number, JobResult<Files>>, total: number): Promise<void> {
  return new Promise((resolve, reject) => {
    if (results.size === total) resolve();
    for (const helper of helpers) {
      helper.on('error', reject).on('message', ([index, result]: Numbered) => {
        if (results.set(index, result).size === total) resolve();
      });
    }
  });
}
