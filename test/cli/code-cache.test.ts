import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { cli, COMMAND, execute, scratch } from '../support/command';

const SYNTH = ['synth', '--kube-version', 'v1.34.3'];

function copy() {
  const folder = scratch();
  cpSync(dirname(COMMAND), folder, { recursive: true });
  const edit = (name: string, change: (bytes: Buffer) => Buffer | string) =>
    writeFileSync(join(folder, name), change(readFileSync(join(folder, name))));
  const run = (args: string[], ...flags: string[]) =>
    execute(process.execPath, [...flags, join(folder, 'cdk8s-hami.js'), ...args]);
  return { folder, edit, run };
}

test.each<[string, (command: ReturnType<typeof copy>) => void, string[]]>([
  ['is whole', () => {}, []],
  ['is missing', ({ folder }) => rmSync(join(folder, 'program.cache')), []],
  ['is damaged', ({ edit }) => edit('program.cache', (bytes) => bytes.fill(1, 4096)), []],
  ['is refused by V8', () => {}, ['--no-opt']],
])('the bundle gives what the source does when its cache %s', async (_, prepare, flags) => {
  const command = copy();
  prepare(command);
  expect(await command.run(SYNTH, ...flags)).toEqual(await cli(SYNTH));
});

test('the cache of other code of the same length is not used', async () => {
  const { edit, run } = copy();
  edit('program.js', (bytes) => bytes.toString().replace('Generate, check', 'GENERATE, CHECK'));
  expect((await run(['--help'])).stdout).toContain('GENERATE, CHECK');
});
