// Where a thread starts that takes a share of a fleet.
import { join } from 'node:path';
import { parentPort } from 'node:worker_threads';
import { loadBundle } from './code-cache';

const { program } = loadBundle(join(__dirname, 'program.js'));
if (parentPort) void program.serve(parentPort);
