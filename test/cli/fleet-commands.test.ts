import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cli, scratch } from '../support/command';
import { contentsOf } from '../support/folder';

const FLEET = `clusters:
  eu: { kubeVersion: v1.34.3, values: [base.yaml] }
  us: { kubeVersion: v1.33.4, values: [base.yaml] }
  edge: { kubeVersion: v1.34.3, namespace: gpu, values: [base.yaml] }
`;
const EU = ['--kube-version', 'v1.34.3'];
const written = scratch({ 'fleet.yaml': FLEET, 'base.yaml': "hamiVersion: '2.11'" });
beforeAll(() => cli(['synth', '--fleet', `${written}/fleet.yaml`, '-o', `${written}/out`]));

/** A copy of the written fleet. In arguments and in output, `@` stands for its folder. */
function repository(files: Record<string, string> = {}) {
  const folder = scratch();
  cpSync(written, folder, { recursive: true });
  const write = (name: string, text: string) => writeFileSync(join(folder, name), text);
  for (const [name, text] of Object.entries(files)) write(name, text);
  const run = async (line: string, stdin?: string) => {
    const result = await cli(line.replaceAll('@', `${folder}/`).split(' '), stdin);
    const [stdout, stderr] = [result.stdout, result.stderr].map((text) => text.replaceAll(`${folder}/`, '@'));
    return { code: result.code, stdout, stderr };
  };
  const json = async (line: string, stdin?: string) => {
    const { code, stdout } = await run(`${line} --format json`, stdin);
    return { code, ...JSON.parse(stdout) };
  };
  const remove = (name: string) => rmSync(join(folder, name), { recursive: true });
  return { folder, write, remove, run, json, output: () => contentsOf(join(folder, 'out')) };
}

const SPLIT = { 'base.yaml': "hamiVersion: '2.11'\ndevices: { nvidia: { deviceSplitCount: 3 } }" };

describe('synth', () => {
  test('--cluster prints that cluster, whatever is wrong with the others', async () => {
    const { run } = repository({ 'fleet.yaml': `${FLEET}  bad: { kubeversion: 1 }` });
    const { code, stdout } = await run('synth --fleet @fleet.yaml --cluster eu');
    expect([code, stdout]).toEqual([0, (await cli(['synth', ...EU])).stdout]);
  });

  test("--cluster with -o leaves the other clusters' files, and keeps them in the record", async () => {
    const { run, output } = repository({ ...SPLIT, 'fleet.yaml': FLEET.replace(/ {2}edge.*/, '') });
    const before = output();
    expect((await run('synth --fleet @fleet.yaml -o @out --cluster eu')).code).toBe(0);
    const changed = Object.keys(before).filter((path) => output()[path] !== before[path]);
    expect(new Set(changed.map((path) => path.split('/')[0]))).toEqual(new Set(['eu']));
    expect((await run('synth --fleet @fleet.yaml -o @out --check --cluster eu')).code).toBe(0);
    expect((await run('synth --fleet @fleet.yaml -o @out --check --cluster us')).code).toBe(1);
    await run('synth --fleet @fleet.yaml -o @out');
    expect(Object.keys(output()).filter((path) => path.startsWith('edge'))).toEqual([]);
  });

  test.each([
    ['a setting', `${SPLIT['base.yaml']}\nnonsense: 1`],
    ['a check', `${SPLIT['base.yaml']}\nchecks: { waivers: [{ rule: webhook-url, reason: none }] }`],
  ])('--strict writes nothing after a warning about %s', async (_, values) => {
    const { run, output } = repository({ 'base.yaml': values });
    const before = output();
    for (const input of ['--fleet @fleet.yaml -o @out', `-f @base.yaml ${EU.join(' ')}`]) {
      expect(await run(`synth ${input} --allow-unknown-keys --strict`)).toEqual({
        code: 1,
        stdout: '',
        stderr: expect.stringMatching(/warning[^]*--strict allows no warning/),
      });
    }
    expect(output()).toEqual(before);
    expect((await run('synth --fleet @fleet.yaml -o @out --allow-unknown-keys')).code).toBe(0);
  });

  test('--strict lets a notice pass', async () => {
    const { code, stderr } = await cli(['synth', ...EU, '--strict', '--set', 'resourceName=a.io/gpu']);
    expect([code, stderr]).toEqual([0, expect.stringContaining('notice')]);
  });
});

describe('check', () => {
  const broken = () => {
    const one = repository();
    one.remove('out/us/configmap-hami-scheduler.yaml');
    return one;
  };

  test('gives clusters with the same report one', async () => {
    expect(await repository().run('check --strict @out --waive node-label-self-assigned=x')).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/^\[edge, eu, us\]\nNo findings in \d+ objects\.\n$/),
    });
  });

  test.each(['@out', '@out/eu @out/us', '@'])('of %s finds what another cluster would hide', async (paths) => {
    const { json, remove } = broken();
    ['fleet.yaml', 'base.yaml'].forEach(remove);
    const { code, findings } = await json(`check ${paths}`);
    const alone = (await json('check @out --cluster us')).findings;
    expect(alone).toContainEqual(expect.objectContaining({ rule: 'volume-source' }));
    const isError = ({ severity }: any) => severity === 'error';
    expect(code).toBe(1);
    expect(findings.filter(isError)).toEqual(alone.filter(isError).map((one: object) => ({ cluster: 'us', ...one })));
  });

  test('names the cluster in SARIF', async () => {
    const [result] = JSON.parse((await broken().run('check @out --format sarif')).stdout).runs[0].results;
    expect(result.message.text).toMatch(/^us: /);
  });

  test('checks other input beside each cluster', async () => {
    const { folder, json } = repository();
    const { findings } = await json(
      'check @out -',
      readFileSync(`${folder}/out/eu/service-hami-scheduler.yaml`, 'utf8'),
    );
    const twice = findings.filter(({ rule }: any) => rule === 'duplicate-object');
    expect(twice.map(({ cluster }: any) => cluster)).toEqual(['eu', 'us']);
  });

  test('takes a waiver that only one cluster needs, and reports one that none does', async () => {
    const { json } = broken();
    const { findings } = await json('check @out --waive volume-source=x --waive webhook-url=x');
    const unused = findings.filter(({ rule }: any) => rule === 'unused-waiver');
    expect(unused.map(({ message }: any) => /"(.*)"/.exec(message)![1])).toEqual(Array(3).fill('webhook-url'));
  });

  test('goes on after a cluster that cannot be read', async () => {
    const { write, json } = broken();
    write('out/edge/mine.yaml', 'a: [');
    expect(await json('check @out')).toMatchObject({
      code: 2,
      findings: expect.arrayContaining([expect.objectContaining({ cluster: 'us' })]),
      errors: [{ cluster: 'edge', error: expect.stringContaining('mine.yaml:1') }],
    });
  });
});

describe('diff', () => {
  const AGAINST = 'diff --fleet @fleet.yaml --against @out';

  test('of an unchanged fleet is empty, with or without the record', async () => {
    const { run, remove } = repository();
    expect(await run(AGAINST)).toMatchObject({ code: 0, stdout: '[eu, us, edge]\nNo differences.\n' });
    remove('out/.cdk8s-hami-files');
    expect((await run(AGAINST)).code).toBe(0);
    expect((await run(`${AGAINST} --cluster edge`)).code).toBe(0);
  });

  test.each([
    ['--fleet @fleet.yaml', `-f @base.yaml ${EU.join(' ')}`],
    ['--manifests @next', '--manifests @next/eu'],
  ])('%s gives each cluster the report that it gets alone', async (fleet, single) => {
    const { run, json } = repository(SPLIT);
    await run('synth --fleet @fleet.yaml -o @next');
    const { code, ...alone } = await json(`diff ${single} --against @out/eu`);
    expect([code, alone.changed.length > 0]).toEqual([1, true]);
    expect(await json(`diff ${fleet} --against @out --cluster eu`)).toEqual({ code, ...alone });
    const whole = await json(`diff ${fleet} --against @out`);
    expect([whole.code, whole.differs, whole.clusters.length]).toEqual([1, true, 3]);
    expect(whole.clusters).toContainEqual({ name: 'eu', report: alone });
  });

  test('shows a cluster that joins, one that leaves and one that is wrong', async () => {
    const fleet = FLEET.replace('us:', 'asia:').replace('namespace: gpu', 'namespace: GPU');
    const { code, clusters } = await repository({ 'fleet.yaml': fleet }).json(AGAINST);
    const some = expect.arrayContaining([expect.objectContaining({ kind: 'DaemonSet' })]);
    expect(code).toBe(1);
    expect(clusters).toMatchObject([
      { name: 'eu', report: { differs: false } },
      { name: 'asia', report: { added: some } },
      { name: 'edge', error: expect.stringContaining('clusters.edge.namespace') },
      { name: 'us', report: { summary: { leftOver: some } } },
    ]);
  });

  test('takes an empty folder for a fleet yet to come', async () => {
    const { folder, json } = repository();
    mkdirSync(join(folder, 'none'));
    const { clusters } = await json('diff --fleet @fleet.yaml --against @none');
    expect(clusters.map(({ report }: any) => report.added.length > 0)).toEqual([true, true, true]);
  });

  test('in Markdown groups one change across namespaces and versions', async () => {
    const { stdout } = await repository(SPLIT).run(`${AGAINST} --format markdown`);
    expect(stdout).toMatch(/^### HAMi: 3 of 3 clusters would change\n/);
    expect(stdout).toContain('| <code>eu</code>, <code>us</code>, <code>edge</code> |');
  });

  test('puts manifests without a namespace into that of -n', async () => {
    const { run, output } = repository();
    const bare = output()['edge/service-hami-scheduler.yaml'].replace(/^ {2}namespace: gpu\n/m, '');
    const line = 'diff --manifests - --against @out/edge/service-hami-scheduler.yaml';
    expect([(await run(`${line} -n gpu`, bare)).code, (await run(line, bare)).code]).toEqual([0, 1]);
  });
});

test('images lists those of every cluster once, or those of one', async () => {
  const { run } = repository();
  const [eu, us] = await Promise.all(
    ['v1.34.3', 'v1.33.4'].map((version) => cli(['images', '--kube-version', version])),
  );
  const all = [...new Set((eu.stdout + us.stdout).match(/.*\n/g))].sort().join('');
  for (const input of ['--fleet @fleet.yaml', '--manifests @out']) {
    expect((await run(`images ${input}`)).stdout).toBe(all);
    expect((await run(`images ${input} --cluster us`)).stdout).toBe(us.stdout);
  }
  expect((await run('images --manifests -', (await cli(['synth', ...EU])).stdout)).stdout).toBe(eu.stdout);
});

test('graph and chart take one cluster', async () => {
  const { folder, run } = repository();
  expect(await run('graph @out --cluster us')).toEqual(await run('graph @out/us'));
  await run('chart --fleet @fleet.yaml --cluster eu -o @one');
  await run(`chart -f @base.yaml ${EU.join(' ')} -o @other`);
  expect(contentsOf(`${folder}/one`)).toEqual(contentsOf(`${folder}/other`));
});

let unchanged: ReturnType<typeof repository>;
beforeAll(() => void (unchanged = repository()));

test.each([
  ['synth --fleet @fleet.yaml --cluster asia', 'There is no cluster "asia" in @fleet.yaml. Give one of eu, us, edge.'],
  ['check @out --cluster asia', 'There is no cluster "asia" in @out. Give one of edge, eu, us.'],
  ['synth --fleet @fleet.yaml --cluster eu --cluster us', 'Give it only once'],
  ['synth --cluster eu', 'Add --fleet'],
  ['graph @out', '@out holds a fleet. Add --cluster'],
  ['chart --fleet @fleet.yaml -o @chart', 'Add --cluster'],
  ['diff --kube-version 1.34 --against @out', '@out holds a fleet. Add --cluster'],
  ['diff --kube-version 1.34 --against @out/eu --cluster eu', 'There is no cluster "eu"'],
  ['diff --fleet @fleet.yaml --against @out/eu', 'holds the manifests of one cluster'],
  ['diff --fleet @fleet.yaml --against @absent', 'Cannot read @absent'],
  ['diff --fleet @fleet.yaml --context a --kubeconfig /dev/null', '--context is for one cluster'],
  ['verify --fleet @fleet.yaml --context a --kubeconfig /dev/null', '--context is for one cluster'],
  ['verify --fleet @fleet.yaml -n a --kubeconfig /dev/null', '--namespace cannot be used with --fleet'],
  ['images --manifests @out --set a=b', '--set cannot be used with --manifests'],
  ['images --manifests @out --fleet @fleet.yaml', '--fleet cannot be used with --manifests'],
])('`%s` is bad usage', async (line, message) => {
  expect(await unchanged.run(line)).toEqual({ code: 2, stdout: '', stderr: expect.stringContaining(message) });
});
