import { cpSync, existsSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cli, COMMAND, execute, scratch } from '../support/command';
import { contentsOf } from '../support/folder';
import { KUBE_VERSION, parseManifests } from '../support/hami';

const SYNTH = ['synth', '--kube-version', KUBE_VERSION];
const synth = (...args: string[]) => cli([...SYNTH, ...args]);
const MIRROR = ['--set', 'global.imageRegistry=mirror.example.com'];

test('the kustomization lists a file for each object that synth prints, in its order', async () => {
  const folder = scratch();
  const printed = parseManifests((await synth()).stdout);
  expect(await synth('-o', folder)).toEqual({
    code: 0,
    stdout: '',
    stderr: `${folder}: ${printed.length + 1} added, 0 changed, 0 removed.\n`,
  });
  const files = contentsOf(folder);
  const [{ kind, resources }] = parseManifests(files['kustomization.yaml']);
  expect(kind).toBe('Kustomization');
  expect(resources.map((name: string) => parseManifests(files[name]))).toEqual(printed.map((object) => [object]));
  expect(Object.keys(files).sort()).toEqual([...resources, 'kustomization.yaml', '.cdk8s-hami-files'].sort());
});

test("file names outlast a change of images and namespace, though the Jobs' names do not", async () => {
  const folder = scratch();
  await synth('-o', folder);
  const before = contentsOf(folder);
  expect((await synth('-o', folder, '-n', 'gpu', ...MIRROR)).stderr).toMatch(/: 0 added, \d+ changed, 0 removed/);
  const jobName = (files: Record<string, string>) =>
    parseManifests(files['job-hami-admission-create.yaml'])[0].metadata.name;
  expect(jobName(contentsOf(folder))).not.toBe(jobName(before));
});

test('the Namespace is opt-in, and its file goes when it is switched off', async () => {
  const folder = scratch();
  await synth('-o', folder, '-n', 'gpu', '--set', 'createNamespace=true');
  expect(contentsOf(folder)['namespace-gpu.yaml']).toContain('pod-security.kubernetes.io/enforce: privileged');
  await synth('-o', folder, '-n', 'gpu');
  expect(Object.keys(contentsOf(folder))).not.toContain('namespace-gpu.yaml');
});

test('wrong values leave the last output, and make no folder', async () => {
  const folder = scratch();
  await synth('-o', folder);
  const before = contentsOf(folder);
  for (const output of [folder, join(folder, 'new')]) {
    expect((await synth('-o', output, '--set', 'scheduler.replicas=many')).code).toBe(1);
  }
  expect(contentsOf(folder)).toEqual(before);
});

test('--check names what is stale, and writes nothing', async () => {
  const folder = join(scratch(), 'out');
  expect((await synth('-o', folder, '--check')).code).toBe(1);
  expect(existsSync(folder)).toBe(false);

  await synth('-o', folder);
  writeFileSync(join(folder, 'README.md'), 'mine');
  expect(await synth('-o', folder, '--check')).toEqual({ code: 0, stdout: '', stderr: `${folder} is up to date.\n` });

  writeFileSync(join(folder, 'service-hami-scheduler.yaml'), 'edited');
  const before = contentsOf(folder);
  expect(await synth('-o', folder, '--check')).toEqual({
    code: 1,
    stdout: `changed: ${folder}/service-hami-scheduler.yaml\n`,
    stderr: `error: ${folder} is stale. Run the same command without --check.\n`,
  });
  expect(contentsOf(folder)).toEqual(before);
});

test.each<[string, (folder: string) => string[], RegExp]>([
  ['--check alone', () => ['--check'], /--check needs a folder/],
  ['-o -', () => ['-o', '-'], /-o takes a folder/],
  ['an empty -o', () => ['-o', ''], /name is empty/],
  ['a file', (folder) => ['-o', `${folder}/kustomization.yaml`], /is not a folder/],
  ['a path through a file', (folder) => ['-o', `${folder}/kustomization.yaml/out`], /Cannot write .*not a directory/],
  ["the user's kustomization", (folder) => ['-o', folder], /did not write .*kustomization\.yaml/],
])('%s is bad usage', async (_, args, message) => {
  const folder = scratch({ 'kustomization.yaml': 'mine' });
  expect(await synth(...args(folder))).toEqual({ code: 2, stdout: '', stderr: expect.stringMatching(message) });
  expect(contentsOf(folder)).toEqual({ 'kustomization.yaml': 'mine' });
});

describe('a run that gets a signal', () => {
  const hook = join(
    scratch({
      'hook.js': `
        const fs = require('node:fs');
        const { CALL, COUNT, SIGNAL } = process.env;
        const real = fs[CALL];
        let calls = 0;
        fs[CALL] = (...args) => {
          if (++calls === Number(COUNT)) process.kill(process.pid, SIGNAL);
          return real(...args);
        };`,
    }),
    'hook.js',
  );
  const CHANGE = [...MIRROR, '--set', 'scheduler.replicas=2', '--set', 'admissionPolicies.enabled=false'];
  const [old, changed] = [scratch(), scratch()];
  beforeAll(() => Promise.all([synth('-o', old), synth('-o', changed, ...CHANGE)]));

  /** The process sends the signal to itself, just before that call. */
  async function interrupted(SIGNAL: string, CALL: string, COUNT: number) {
    const folder = scratch();
    cpSync(old, folder, { recursive: true });
    const args = ['--require', hook, COMMAND, ...SYNTH, ...CHANGE, '-o', folder];
    const { code } = await execute(process.execPath, args, { env: { SIGNAL, CALL, COUNT } });
    const visible = Object.entries(contentsOf(folder)).filter(([path]) => !/^\.cdk8s-hami-(staging|lock)/.test(path));
    // The next run need not wait for the lease to end.
    if (code !== 0) utimesSync(join(folder, '.cdk8s-hami-lock'), 0, 0);
    return { folder, code, files: Object.fromEntries(visible) };
  }

  test.each(['SIGKILL', 'SIGINT'])('%s while it writes leaves the last output whole', async (signal) => {
    const { folder, code, files } = await interrupted(signal, 'writeFileSync', 5);
    expect({ code, files }).toEqual({ code: -1, files: contentsOf(old) });
    expect(Object.keys(contentsOf(folder))).toContainEqual(expect.stringMatching(/staging-[\w-]+\/\.gitignore$/));
    await synth('-o', folder);
    expect(contentsOf(folder)).toEqual(contentsOf(old));
  });

  test.each(['SIGINT', 'SIGTERM', 'SIGHUP'])('%s among the renames finishes them', async (signal) => {
    expect(await interrupted(signal, 'renameSync', 3)).toMatchObject({ code: 0, files: contentsOf(changed) });
  });

  test.each([2, 4, 8, 12])('SIGKILL at rename %i is seen by --check, and repaired by the next run', async (count) => {
    const { folder, code, files } = await interrupted('SIGKILL', 'renameSync', count);
    expect(code).toBe(-1);
    const [before, after] = [contentsOf(old), contentsOf(changed)];
    for (const [path, text] of Object.entries(files).filter(([path]) => path.endsWith('.yaml'))) {
      expect([before[path], after[path]]).toContain(text);
    }
    expect((await synth('-o', folder, '--check', ...CHANGE)).code).toBe(1);
    await synth('-o', folder);
    expect(contentsOf(folder)).toEqual(before);
  });
});
