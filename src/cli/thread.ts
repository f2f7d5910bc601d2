// Where a thread starts that takes a share of a fleet.
import { join } from 'node:path';
import { parentPort, workerData } from 'node:worker_threads';
import { loadBundle } from './code-cache';

const { help } = loadBundle(join(__dirname, 'program.js')).program;
void help(workerData, (message) => parentPort?.postMessage(message));
