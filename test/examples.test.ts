import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { Install, parseManifests, PLUGIN } from './support/hami';
import { Project, ROOT } from './support/project';

function example(name: string) {
  const project = new Project();
  cpSync(join(ROOT, 'examples', name), project.folder, { recursive: true });
  const read = (file: string) => readFileSync(join(project.folder, file), 'utf8');
  /** The command in a file's first comment. */
  const runHeader = (file: string) => project.shell(/^# (.*)/.exec(read(file))![1]);
  return Object.assign(project, { read, runHeader, app: () => project.synth(join(ROOT, 'examples', name, 'main.ts')) });
}

test('each example is in the index, and has a test here', () => {
  const folders = readdirSync(join(ROOT, 'examples')).filter((name) => name !== 'README.md');
  const [index, tests] = [join(ROOT, 'examples/README.md'), __filename].map((path) => readFileSync(path, 'utf8'));
  expect(folders.filter((name) => !index.includes(`](${name})`) || !tests.includes(`example('${name}')`))).toEqual([]);
});

// Its own test file runs with ours.
test('platform-repository', async () => {
  const project = example('platform-repository');
  const { code, stderr, files } = await project.app();
  expect([code, stderr]).toEqual([0, '']);
  expect(parseManifests(project.read(`dist/${files[0]}`))).toBeConsistent();
});

test('fleet', async () => {
  const project = example('fleet');
  expect((await project.runHeader('fleet.yaml')).code).toBe(0);
  const { path } = parse(project.read('argocd.yaml')).spec.generators[0].git.directories[0];
  expect((await project.shell(`ls ${path}/kustomization.yaml`)).stdout).toBe(
    'clusters/edge-7/kustomization.yaml\nclusters/eu-1/kustomization.yaml\n',
  );
  expect(
    existsSync(
      join(project.folder, parse(project.read('flux.yaml')).spec.path, 'poddisruptionbudget-hami-scheduler.yaml'),
    ),
  ).toBe(true);
});

test('refit', async () => {
  const { stdout, stderr } = await example('refit').runHeader('values.yaml');
  const install = new Install(parseManifests(stdout));
  expect(install.objects).toBeConsistent({ strict: true });
  expect(install.env(PLUGIN).HAMI_SCHEDULER_ENDPOINT).toBe('https://hami-scheduler-leader.hami-system.svc');
  expect([install.all('Certificate').length, install.all('NetworkPolicy').length, /warning/.test(stderr)]).toEqual([
    2,
    1,
    false,
  ]);
});

// Its own test file runs with ours too.
test('two-teams', async () => {
  const project = example('two-teams');
  expect(await project.app()).toMatchObject({ code: 0, stderr: '' });
  expect((await project.shell('cdk8s-hami check --strict dist')).code).toBe(0);
});

test('dra-driver', async () => {
  const project = example('dra-driver');
  const objects = parseManifests(project.read(`dist/${(await project.app()).files[0]}`));
  expect(objects).toBeConsistent({ strict: true, kubeVersion: '1.34' });
  expect(objects).toAllow('dra/example-gpu', 'create', 'resourceslices.resource.k8s.io');
});

test('confine-daemonset', async () => {
  const project = example('confine-daemonset');
  expect(await project.shell('cdk8s-hami check --strict agent.yaml')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('agent-unconfined'),
  });
  await project.app();
  expect((await project.shell('cdk8s-hami check --strict agent.yaml dist')).code).toBe(0);
});

// test/cluster/policies replays the agents' writes against these policies.
test('confine-nvidia-dra and confine-nfd', async () => {
  for (const project of [example('confine-nvidia-dra'), example('confine-nfd')]) {
    const { code, stderr, files } = await project.app();
    expect([code, stderr]).toEqual([0, '']);
    expect(parseManifests(project.read(`dist/${files[0]}`))).toBeConsistent();
  }
});

test('pull-request-check', async () => {
  const project = example('pull-request-check');
  cpSync(join(ROOT, 'examples/fleet'), project.folder, { recursive: true });
  project.standIn('gh', '[[ $1 == pr && $2 == comment && $4 == --body-file ]] && cp "$5" posted.md');
  project.standIn('npx', 'shift; exec "$@"');
  const steps = parse(project.read('check.yaml')).jobs.check.steps;
  const failingSteps = async () => {
    const failing = [];
    for (const { name, run } of steps.filter((step: any) => step.name)) {
      if ((await project.shell(`GITHUB_STEP_SUMMARY=summary.md NUMBER=1\n${run}`)).code !== 0) failing.push(name);
    }
    await project.shell('git worktree remove --force .base');
    return failing;
  };
  const commit = `${project.read('fleet.yaml').match(/cdk8s-hami .*/)}
    git add clusters; git -c user.name=test -c user.email=test@example.com commit --no-gpg-sign -m change`;
  await project.shell(`git init; ${commit}; sed -i 's/deviceSplitCount: 4/deviceSplitCount: 5/' base.yaml; ${commit}`);
  expect(await failingSteps()).toEqual([]);
  expect(project.read('posted.md')).toMatch(/<code>eu-1<\/code>, <code>edge-7<\/code>[^]*deviceSplitCount: 4 -> 5/);
  expect(project.read('summary.md')).toMatch(/would change[^]*kube-scheduler:v1.33.4/);

  await project.shell('rm clusters/eu-1/configmap-hami-scheduler.yaml');
  expect(await failingSteps()).toEqual([expect.stringContaining('up to date'), 'Each cluster is consistent']);
  const upload = steps.find(({ uses }: any) => uses?.includes('upload-sarif'));
  const [{ locations }] = JSON.parse(project.read(upload.with.sarif_file)).runs[0].results;
  expect(locations[0].physicalLocation.artifactLocation.uri).toBe('clusters/eu-1/deployment-hami-scheduler.yaml');
});

test('the pre-commit hooks pass on the fleet example, and fail once a file is gone', async () => {
  const project = example('fleet');
  const hooks = parse(readFileSync(join(ROOT, '.pre-commit-hooks.yaml'), 'utf8'));
  const codes = () =>
    Promise.all(hooks.map(async ({ entry, args }: any) => (await project.shell([entry, ...args].join(' '))).code));
  await project.runHeader('fleet.yaml');
  expect(await codes()).toEqual([0, 0]);
  await project.shell('rm clusters/eu-1/configmap-hami-scheduler.yaml');
  expect(await codes()).toEqual([1, 1]);
});
