import { chmodSync, cpSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Readable } from 'node:stream';
import { run } from '../../src/cli/program';
import { bundledCli, cli, COMMAND, execute, scratch } from '../support/command';
import { contentsOf } from '../support/folder';

const GOOD = '{ kubeVersion: v1.34.3 }';

/** A folder with a fleet file. `render` prints paths relative to it. */
function fleet(text: string, others: Record<string, string> = {}) {
  const folder = scratch({ 'fleet.yaml': text, ...others });
  const args = ['synth', '--fleet', join(folder, 'fleet.yaml'), '-o', join(folder, 'out')];
  return {
    folder,
    args,
    output: (cluster = '') => contentsOf(join(folder, 'out', cluster)),
    edit: (next: string) => writeFileSync(join(folder, 'fleet.yaml'), next),
    async render(...more: string[]) {
      const { code, stdout, stderr } = await cli([...args, ...more]);
      return { code, stdout: stdout.replaceAll(`${folder}/`, ''), stderr: stderr.replaceAll(`${folder}/`, '') };
    },
  };
}

async function alone(...args: string[]) {
  const folder = scratch();
  expect((await cli(['synth', '-o', folder, ...args])).code).toBe(0);
  const { '.cdk8s-hami-files': _, ...files } = contentsOf(folder);
  return files;
}

test('each cluster equals a synth of its own layers, whatever came before it', async () => {
  const { folder, render, output } = fleet(
    `values: [base.yaml, { global: { labels: { tier: gpu } } }]
clusters:
  eu-1: { kubeVersion: v1.34.3, namespace: hami-system, values: [regions/eu.yaml, { scheduler: { replicas: 3 } }] }
  us.2: { kubeVersion: 1.30, hamiVersion: 2.10, release: gpu }
  plain:
`,
    {
      'base.yaml': 'kubeVersion: v1.33.4\nscheduler: { replicas: 2 }',
      'regions/eu.yaml': 'preset: k3s\nscheduler: { replicas: 5 }',
    },
  );
  expect((await render()).code).toBe(0);
  const base = ['-f', `${folder}/base.yaml`, '--set', 'global.labels.tier=gpu'];
  const eu = ['-f', `${folder}/regions/eu.yaml`, '--set', 'scheduler.replicas=3', '-n', 'hami-system'];
  expect(output('eu-1')).toEqual(await alone(...base, ...eu, '--kube-version', 'v1.34.3'));
  expect(output('eu-1')['deployment-hami-scheduler.yaml']).toContain('replicas: 3');
  expect(output('us.2')).toEqual(await alone(...base, '--kube-version=1.30', '--hami-version=2.10', '--release=gpu'));
  expect(output('plain')).toEqual(await alone(...base));
});

test('a fleet on standard input takes paths from the working folder, where "-" is a file', async () => {
  const folder = scratch({ '-': 'scheduler: { replicas: 4 }' });
  const stdin = 'clusters: { a: { kubeVersion: v1.34.3, values: ["-"] } }';
  expect((await bundledCli(['synth', '--fleet', '-', '-o', '.'], { cwd: folder, stdin })).code).toBe(0);
  expect(contentsOf(folder)['a/deployment-hami-scheduler.yaml']).toContain('replicas: 4');
});

test("a cluster that leaves is stale, and loses its files but not the user's", async () => {
  const { folder, render, output, edit } = fleet(`clusters: { a: ${GOOD}, b: ${GOOD}, c: ${GOOD} }`);
  await render();
  expect((await render('--check')).code).toBe(0);
  writeFileSync(join(folder, 'out/c/notes.md'), 'mine');
  edit(`clusters: { a: ${GOOD} }`);
  expect(await render('--check')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('obsolete: out/b/kustomization.yaml\n'),
  });
  await render();
  expect(Object.keys(output()).filter((path) => !path.startsWith('a/'))).toEqual(['.cdk8s-hami-files', 'c/notes.md']);
});

test('every failing cluster is reported, and nothing is written', async () => {
  const { render, output, edit } = fleet(`clusters: { good: ${GOOD} }`, { 'broken.yaml': 'a: [' });
  await render();
  const before = output();
  edit(`clusters:
  good: { kubeVersion: v1.33.4 }
  typo: { kubeVersion: v1.34.3, values: [{ scheduler: { replcas: 2 } }] }
  old: { kubeVersion: v1.20.0 }
  field: { kubeversion: v1.34.3 }
  unversioned: {}
  syntax: { kubeVersion: v1.34.3, values: [broken.yaml] }
  checks:
    kubeVersion: v1.34.3
    values:
      - patches: [{ target: { kind: Service, name: hami-scheduler }, patch: [{ op: add, path: /spec/selector/a, value: b }] }]
`);
  const { code, stderr } = await render();
  expect(code).toBe(1);
  expect(stderr).toContain('[typo] error: fleet.yaml:3: scheduler.replcas: Unknown key.');
  expect(stderr).toContain('[old] error: fleet.yaml:4: clusters.old.kubeVersion:');
  expect(stderr).toContain(
    '[field] error: fleet.yaml:5: clusters.field.kubeversion: Is no field of a cluster. Did you mean kubeVersion?',
  );
  expect(stderr).toContain('[unversioned] error: kubeVersion: Is required.');
  expect(stderr).toContain('[syntax] error: broken.yaml:1: Not valid YAML');
  expect(stderr).toContain('[checks] error [selector-matches-nothing]');
  expect(stderr).toMatch(
    /6 of 7 clusters failed, so nothing was written: typo, old, field, unversioned, syntax, checks\.\n$/,
  );
  expect(output()).toEqual(before);
});

test('a file that cannot be read is named with its line, beside the other failures', async () => {
  const { code, stderr } = await fleet('clusters:\n  a: { values: [absent.yaml] }\n  b: {}').render();
  expect(code).toBe(2);
  expect(stderr).toContain('[a] error: fleet.yaml:2: Cannot read absent.yaml: no such file');
  expect(stderr).toContain('2 of 2 clusters failed');
});

test('what clusters have in common is said once', async () => {
  const clusters = [...'abcdefg'].map((name) => `${name}: ${GOOD}`).join(', ');
  const { code, stderr } = await fleet(`values: [{ nonsense: 1 }]\nclusters: { ${clusters} }`).render(
    '--allow-unknown-keys',
  );
  expect(code).toBe(0);
  expect(stderr.split('\n').filter((line) => line.includes('nonsense'))).toEqual([
    expect.stringMatching(/^\[a, b, c, d, e and 2 more\] warning: fleet\.yaml:1: nonsense: /),
  ]);
});

const NAMES = ['..', '.', '../up', 'a/b', '/abs', 'a\\b', '.git', '', 'a b', 'a\nb', 'a.', 'a'.repeat(129)];

test.each<[string, string]>([
  ...NAMES.map((name): [string, string] => [`clusters: { ${JSON.stringify(name)}: ${GOOD} }`, "cannot be a folder's"]),
  [`clusters: { eu: ${GOOD}, EU: ${GOOD} }`, 'clusters.EU: Would share a folder with eu'],
  [`clusters: { a: ${GOOD}, a: ${GOOD} }`, 'The key "a" is also on line 1'],
  ['', 'clusters: Must map at least one name'],
  ['clusters: {}', 'clusters: Must map at least one name'],
  ['clusters: [a]', 'clusters: Must map at least one name'],
  ['[a]', 'Must be a map with the fields values, clusters'],
  [`cluster: { a: ${GOOD} }`, 'cluster: Is no field of a fleet. Did you mean clusters?'],
  [`clusters: { a: ${GOOD} }\n---\nvalues: []`, 'fleet.yaml:3: A fleet is one document'],
  [`values: base.yaml\nclusters: { a: ${GOOD} }`, 'values: Must be a list'],
  ['clusters: { a: v1.34.3 }', 'clusters.a: Must be a map'],
  ['clusters: { a: { namespace: [a] } }', 'clusters.a.namespace: Must be text'],
  ['clusters: { a: { namespace: } }', 'clusters.a.namespace: Must be text'],
  ['clusters: { a: { values: [[a]] } }', "clusters.a.values[0]: Must be a file's path or a map"],
])('the fleet %j is refused', async (text, message) => {
  const { folder, render } = fleet(text);
  expect(await render()).toEqual({ code: 1, stdout: '', stderr: expect.stringContaining(message) });
  expect(Object.keys(contentsOf(folder))).toEqual(['fleet.yaml']);
});

test.each(['--values', '--set', '--set-string', '--release', '--namespace', '--kube-version', '--hami-version'])(
  '%s is refused beside --fleet',
  async (flag) => {
    const { code, stderr } = await fleet(`clusters: { a: ${GOOD} }`).render(flag, 'a');
    expect({ code, stderr }).toEqual({
      code: 2,
      stderr: `error: ${flag} cannot be used with --fleet. Put it in the fleet file.\n`,
    });
  },
);

test('--fleet needs -o, and a plain synth does not take its folder', async () => {
  const { folder, args, render, output } = fleet(`clusters: { a: ${GOOD} }`);
  expect(await cli(args.slice(0, 3))).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('--fleet needs a folder'),
  });
  await render();
  const before = output();
  for (const target of ['out', 'out/a']) {
    expect((await cli(['synth', '--kube-version', 'v1.33.4', '-o', join(folder, target)])).code).toBe(2);
  }
  expect(output()).toEqual(before);
});

test('only a terminal gets progress, and it is cleared', async () => {
  const { args, render } = fleet(`clusters: { a: ${GOOD}, b: ${GOOD} }`);
  expect((await render()).stderr).toMatch(/^out: \d+ added, 0 changed, 0 removed\.\n$/);
  let shown = '';
  const err = (text: string) => void (shown += text);
  await run(args, { out: err, err, stdin: () => Readable.from([]), outIsTerminal: true, errIsTerminal: true });
  expect(shown.split('\r\x1b[K')).toEqual(['', '1/2 a', '2/2 b', expect.stringMatching(/out is up to date\.\n$/)]);
});

test("a cluster's read-only folder is named, and nothing changes", async () => {
  // Root may write anywhere, so the command runs as nobody then, from a copy that nobody can read.
  const { folder, args, edit, output } = fleet(`clusters: { a: ${GOOD}, b: ${GOOD} }`, {
    'user.js': 'if (process.getuid() === 0) process.setuid(65534);',
  });
  cpSync(dirname(COMMAND), folder, { recursive: true });
  chmodSync(folder, 0o777);
  const render = () => execute(process.execPath, ['--require', './user.js', 'cdk8s-hami.js', ...args], { cwd: folder });
  expect((await render()).code).toBe(0);
  const [before, locked] = [output(), join(folder, 'out', 'b')];
  edit('clusters: { a: { kubeVersion: v1.33.0 }, b: { kubeVersion: v1.33.0 } }');
  chmodSync(locked, 0o555);
  const { code, stderr } = await render();
  chmodSync(locked, 0o755);
  expect([code, stderr]).toEqual([2, expect.stringContaining(`permission denied (access ${locked})`)]);
  expect(output()).toEqual(before);
});
