import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync } from 'node:fs';
import { join } from 'node:path';
import { cli, COMMAND, execute, scratch } from '../support/command';

const SYNTH = [COMMAND, 'synth', '--kube-version', 'v1.34.3', '--hami-version', '2.11'];

test('output that cannot be written ends in one line and exit code 2', () => {
  const readOnly = openSync(join(scratch({ file: '' }), 'file'), 'r');
  const { status, stderr } = spawnSync(process.execPath, SYNTH, { stdio: ['ignore', readOnly, 'pipe'] });
  closeSync(readOnly);
  expect([status, String(stderr)]).toEqual([2, expect.stringMatching(/^error: Cannot write to standard output.*\n$/)]);
});

test.each([
  'synth --kube-version v1.34.3',
  'diff --kube-version v1.34.3 --against hami -n other',
  'check --format sarif hami',
  'explain',
  '--help',
])('`%s` exits 2 when the disk fills up in mid-output', async (args) => {
  const folder = scratch({ out: '#'.repeat(1000) });
  await cli([...SYNTH.slice(1), '-o', join(folder, 'hami')]);
  const script = `trap '' XFSZ; ulimit -f 1; "$0" "$1" ${args} >> out`;
  expect(await execute('bash', ['--norc', '-c', script, process.execPath, COMMAND], { cwd: folder })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Cannot write to standard output (EFBIG'),
  });
});

test.each([
  ['stdout', () => []],
  ['stderr', () => ['-o', scratch()]],
] as const)('a reader that closes %s early changes no exit code', async (stream, args) => {
  const child = spawn(process.execPath, [...SYNTH, ...args()]);
  child[stream].destroy();
  expect(await once(child, 'close')).toEqual([0, null]);
});
