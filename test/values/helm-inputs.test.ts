// test/cluster/values compares the flags with real Helm.
import { join } from 'node:path';
import { cli, scratch } from '../support/command';
import { EXTENDER, fromValues, KUBE_VERSION, refusal } from '../support/hami';

const k3s = (kind: string, spec: object, name = 'gpu') =>
  JSON.stringify({ apiVersion: 'helm.cattle.io/v1', kind, metadata: { name, namespace: 'kube-system' }, spec });
const labels = (podLabels: object) => ({ scheduler: { podLabels } });
const synth = (...args: string[]) => cli(['synth', '--kube-version', KUBE_VERSION, ...args]);

describe('a HelmChart', () => {
  const chart = k3s('HelmChart', {
    chart: 'hami',
    targetNamespace: 'ml',
    valuesContent: JSON.stringify(labels({ a: 'content', b: 'content', c: 'content', d: 'content' })),
    values: labels({ b: 'values', c: 'values', d: 'values' }),
    set: { 'scheduler.podLabels.d': 'set' },
  });
  const config = k3s('HelmChartConfig', { valuesContent: JSON.stringify(labels({ c: 'config', d: 'config' })) });
  const other = k3s('HelmChartConfig', { valuesContent: 'ports: {}' }, 'traefik');

  test.each([
    ['in its file', [[other, config, chart].join('\n---\n')]],
    ['in a later file', [chart, config.replace('gpu', 'hami')]],
    ['in an earlier file', [config.replace('gpu', 'hami'), chart]],
  ])('has a HelmChartConfig %s above its values and below its set', async (_, files) => {
    const install = await fromValues(files);
    expect(install.template(EXTENDER).metadata.labels).toMatchObject({
      a: 'content',
      b: 'values',
      c: 'config',
      d: 'set',
    });
    expect(install.find('Deployment').metadata.namespace).toBe('ml');
  });

  test("types its set as the controller does, and lets the distribution's globals pass", async () => {
    const set = {
      'scheduler.replicas': 2,
      'devicePlugin.enabled': 'False',
      'scheduler.podAnnotations.a\\.io/b': 'x,y\\,z',
      'global.clusterCIDR': '10.42.0.0/16',
    };
    const install = await fromValues(k3s('HelmChart', { chart: 'oci://example.com/hami', set }));
    expect(install.find('Deployment')).toMatchObject({
      metadata: { name: 'gpu-hami-scheduler', namespace: 'kube-system' },
      spec: { replicas: 2, template: { metadata: { annotations: { 'a.io/b': 'x,y,z' } } } },
    });
    expect([install.all('DaemonSet'), /^warning/m.test(install.stderr)]).toEqual([[], false]);
  });

  test('is told what is not followed', async () => {
    const spec = {
      chart: 'https://example.com/hami-2.10.0.tgz',
      createNamespace: true,
      valuesSecrets: [{ name: 'a' }],
    };
    const { stderr } = await fromValues(k3s('HelmChart', spec), '--set', 'global.imageTag=v2.11.0');
    expect(stderr).toMatch(/warning: .*spec.valuesSecrets: Is not read/);
    expect(stderr).toMatch(/notice: .*spec.createNamespace: Is not read/);
    expect(stderr).toMatch(/warning: .*version is 2.10.0/);
  });

  test("has its errors at the file's own lines", async () => {
    const head = 'apiVersion: helm.cattle.io/v1\nkind: HelmChart\nspec:\n  chart: hami\n';
    expect(await refusal(`${head}  valuesContent: |-\n    # note\n    schedular: {}`)).toMatch(/1.yaml:7: schedular/);
    expect(await refusal(`${head}  set:\n    scheduler.replicas: many`)).toMatch(/1.yaml:6: scheduler.replicas/);
    expect(await refusal(`${head}  set:\n    scheduler: {replicas: 2}`)).toMatch(/1.yaml:6: "set" takes only/);
    expect(await refusal(other)).toMatch(/no HelmRelease, Application or HelmChart/);
  });
});

test('-f takes a list with commas, unless a file has that name', async () => {
  const folder = scratch({
    a: 'scheduler: {replicas: 2}',
    b: 'scheduler: {replicas: 3}',
    'a,b': 'scheduler: {replicas: 4}',
  });
  const [a, b, both] = ['a', 'b', 'a,b'].map((name) => join(folder, name));
  const replicas = async (list: string) => /replicas: (\d)/.exec((await synth('-f', list)).stdout)?.[1];
  expect([await replicas(`${a},${b}`), await replicas(both), await replicas(`${a},"${both}"`)]).toEqual([
    '3',
    '4',
    '4',
  ]);
});

test.each([
  ['--set-json', 'scheduler.nodeName=bare', 'This is not key=JSON'],
  ['--set-json', '{"scheduler":', 'This is not key=JSON'],
  ['--set-literal', 'scheduler', 'This is not key=value'],
  ['--set-file', 'scheduler.nodeName=absent', 'Cannot read absent'],
  ['--set-file', 'scheduler.nodeName=-,global.imageTag=-', 'only once'],
])('%s %s is bad usage', async (flag, text, message) => {
  expect(await synth(flag, text)).toEqual({ code: 2, stdout: '', stderr: expect.stringContaining(message) });
});

test('a number with a leading zero is octal, wherever it stands', async () => {
  const installs = [fromValues([], '--set', 'scheduler.replicas=010'), fromValues('scheduler: {replicas: 010}')];
  expect((await Promise.all(installs)).map((one) => one.find('Deployment').spec.replicas)).toEqual([8, 8]);
});

test('a switch that is the string "false" gets a warning, since Helm takes it for true', async () => {
  expect((await fromValues({ devicePlugin: { enabled: 'false' } })).stderr).toContain('[quoted-false]');
  expect((await fromValues({ devicePlugin: { enabled: false } })).stderr).not.toContain('[quoted-false]');
});

test('a top-level key that only holds anchors is a notice', async () => {
  const use = '\nscheduler: {podLabels: *a}';
  for (const holder of ['x-common: &a {zz: a}', 'shared: {labels: &a {zz: a}, more: [&b 1]}']) {
    const install = await fromValues(holder + use);
    expect(install.template(EXTENDER).metadata.labels.zz).toBe('a');
    expect(install.stderr).toMatch(/notice: 1.yaml:1: .*only its anchors are used/);
  }
  expect(await refusal(`schedular: {podLabels: &a {zz: a}, replicas: 2}${use}`)).toMatch(/schedular: Unknown key/);
  expect(await refusal(`x: &a {zz: a}\nschedular: *a`)).toMatch(/schedular: Unknown key/);
});

test.each([
  [{ hamiVersion: '2\x1b[31m' }, []],
  [{ 'a\x1b[31m\x9b': 1 }, []],
  [{}, ['-f', 'absent\x1b[31m']],
  [{}, ['--set', 'a\x1b[31m']],
])('no control character of %j %j reaches the terminal', async (values, args) => {
  const { stderr } = await cli(['synth', '--kube-version', KUBE_VERSION, '-f', '-', ...args], JSON.stringify(values));
  expect([stderr.includes('\\u001b'), /[^\P{Cc}\n]/u.test(stderr)]).toEqual([true, false]);
});
