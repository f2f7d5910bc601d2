import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import type { Threads } from './io';

function startThread(): Worker {
  return new Worker(join(__dirname, 'thread.js'));
}

/** Starts the first thread at once, so that it loads while the fleet is read. It ends with the command if unused. */
export function threadsForFleet(): Threads {
  const spareCores = availableParallelism() - 1;
  // One that fails to load takes no cluster, so nothing is lost.
  const early = spareCores > 0 ? [startThread().on('error', () => {})] : [];
  early[0]?.unref();
  return { spareCores, start: () => early.pop() ?? startThread() };
}
