import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync } from 'node:fs';
import { join } from 'node:path';
import { COMMAND, scratch } from '../support/command';

const SYNTH = [COMMAND, 'synth', '--kube-version', 'v1.34.3'];

test('output that cannot be written ends in one line and exit code 2', () => {
  const readOnly = openSync(join(scratch({ file: '' }), 'file'), 'r');
  const { status, stderr } = spawnSync(process.execPath, SYNTH, { stdio: ['ignore', readOnly, 'pipe'] });
  closeSync(readOnly);
  expect([status, String(stderr)]).toEqual([2, expect.stringMatching(/^error: Cannot write to standard output.*\n$/)]);
});

test.each([
  ['stdout', () => []],
  ['stderr', () => ['-o', scratch()]],
] as const)('a reader that closes %s early changes no exit code', async (stream, args) => {
  const child = spawn(process.execPath, [...SYNTH, ...args()]);
  child[stream].destroy();
  expect(await once(child, 'close')).toEqual([0, null]);
});
