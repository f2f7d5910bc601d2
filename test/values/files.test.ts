import fc from 'fast-check';
import { LIVE_KEYS } from '../../src/values/keys/live';
import { bundledCli, cli } from '../support/command';
import { fromValues, KUBE_VERSION, PLUGIN, refusal, synth } from '../support/hami';

const PLAIN = 'scheduler:\n  replicas: 2\ndevicePlugin:\n  nvidiaNodeSelector:\n    gpu: on\n';
const indent = (text: string, spaces: number) => text.replace(/^(?=.)/gm, ' '.repeat(spaces));

const helmRelease = (values: string, spec = '') => `apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: hami, namespace: kube-system}
spec:
  chart: {spec: {chart: hami}}
  values:
${indent(values, 4)}${spec}`;

const application = (helm: string) => `apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: hami, namespace: argocd}
spec:
  destination: {namespace: kube-system}
  sources:
    - {chart: other, helm: {valuesObject: {unknown: 1}}}
    - chart: hami
      helm:
${indent(helm, 8)}`;

test.each<[string, string | Buffer]>([
  ['JSON with tabs', JSON.stringify({ scheduler: { replicas: 2 } }, undefined, '\t')],
  ['a BOM and CRLF', '\ufeff' + PLAIN.replaceAll('\n', '\r\n')],
  ['UTF-16', Buffer.from('\ufeff' + PLAIN, 'utf16le')],
  ['anchors', 'scheduler:\n  <<: &two {replicas: 2}\n  podLabels: &none {}\ndevicePlugin:\n  podLabels: *none'],
  ['several documents', `---\nscheduler: {replicas: 5}\n---\n${PLAIN}---\n`],
  ['the header of helm get values', `USER-SUPPLIED VALUES:\r\n${PLAIN}`],
  [
    "an umbrella chart's block",
    `other: {a: b}\nglobal: {domain: example.com}\nhami:\n  enabled: true\n${indent(PLAIN, 2)}`,
  ],
  ['a HelmRelease beside its repository', `apiVersion: v1\nkind: HelmRepository\n---\n${helmRelease(PLAIN)}`],
  ['an Application with text', application(`values: |\n${indent(PLAIN, 2)}`)],
  ['an Application with an object', application(`valuesObject:\n${indent(PLAIN, 2)}`)],
  ['an Application with parameters', application('parameters: [{name: scheduler.replicas, value: "2"}]')],
])('reads %s', async (_, content) => {
  const { stdout, stderr } = await fromValues(content);
  expect(stdout).toBe((await fromValues({ scheduler: { replicas: 2 } })).stdout);
  expect(stderr).not.toMatch(/^warning/m);
});

test.each(['', '# nothing\n', '{}', 'USER-SUPPLIED VALUES:\nnull\n'])('reads %j as no values', async (content) => {
  expect((await fromValues(content)).stdout).toBe((await fromValues([])).stdout);
});

test('text that looks like something else stays as it was written', async () => {
  const install = await fromValues(
    'hamiVersion: 2.10\ndevicePlugin:\n  nvidiaNodeSelector: {gpu: on, a: 1.10, b: 007, y: no}',
  );
  expect(install.pod(PLUGIN).nodeSelector).toEqual({ gpu: 'on', a: '1.10', b: '007', y: 'no' });
  expect(install.container(PLUGIN).image).toMatch(/v2.10.0$/);
});

describe('a wrapper', () => {
  test("has its errors at the file's own lines", async () => {
    expect(await refusal(helmRelease('schedular: {}\n'))).toMatch(/1.yaml:7: schedular/);
    expect(await refusal(application('values: |\n  # note\n  schedular: {}\n'))).toMatch(/1.yaml:12: schedular/);
    expect(await refusal('hami:\n  scheduler:\n    replicas: x')).toMatch(/1.yaml:3: hami.scheduler.replicas/);
  });

  test("has a notice about a whole section under the file's own key", async () => {
    const { stderr } = await fromValues('hami:\n  mockDevicePlugin:\n    image: {tag: 1.0.1}');
    expect(stderr).toContain('1.yaml:3: hami.mockDevicePlugin.image: Has no effect');
  });

  test('gives its release and namespace, unless flags do', async () => {
    const file = helmRelease(PLAIN, '  targetNamespace: gpu\n');
    expect((await fromValues(file)).find('Deployment').metadata).toMatchObject({
      name: 'gpu-hami-scheduler',
      namespace: 'gpu',
    });
    expect((await fromValues(file, '--release', 'hami', '-n', 'ml')).find('Deployment').metadata).toMatchObject({
      name: 'hami-scheduler',
      namespace: 'ml',
    });
  });

  test('is told what is not followed', async () => {
    const file = helmRelease(PLAIN, '  valuesFrom: [{kind: Secret, name: more}]\n').replace(
      'chart: hami',
      'chart: hami, version: 2.10.0',
    );
    const { stderr } = await fromValues(file);
    expect(stderr).toMatch(/warning: .*spec.valuesFrom: Is not read/);
    expect(stderr).toMatch(
      /warning: .*version is 2.10.0, but the output is for HAMi 2.11.0. Choose with --hami-version/,
    );
  });

  test("gives an umbrella chart's globals to HAMi, and warns about a key outside the block", async () => {
    const install = await fromValues('global: {imageRegistry: a.example.com}\nscheduler: {replicas: 2}\nhami: {}');
    expect([install.container(PLUGIN).image, install.stderr]).toEqual([
      expect.stringMatching(/^a.example.com\//),
      expect.stringMatching(/warning: 1.yaml:2: scheduler: Is not read/),
    ]);
  });
});

describe('bad input', () => {
  const bomb = ['a0: &a0 [x]', ...Array.from({ length: 40 }, (_, i) => `a${i + 1}: &a${i + 1} [*a${i}, *a${i}]`)].join(
    '\n',
  );

  test.each<[string, string | Buffer, RegExp]>([
    ['broken YAML', 'scheduler:\n  replicas: 2\n bad: [', /1.yaml:3: Not valid YAML/],
    ['a list', '- a', /1.yaml:1: Must be a map/],
    ['a switch for a section', 'prometheus: true', /prometheus: Must be a map. Give keys such as "enabled:"/],
    ['a key twice', 'scheduler: {}\nscheduler: {}', /1.yaml:2: The key "scheduler" is also on line 1/],
    ['manifests', 'apiVersion: v1\nkind: Pod', /no HelmRelease/],
    [
      'the release of another chart',
      helmRelease('{}\n').replace('chart: hami', 'chart: gpu-operator'),
      /for a chart called hami/,
    ],
    ['Latin-1', Buffer.from('a: é', 'latin1'), /not UTF-8/],
    ['a file over 10 MiB', `# ${'x'.repeat(10 * 1024 * 1024)}`, /larger than 10 MiB/],
    ['deep nesting', `a: ${'['.repeat(5000)}`, /deeper than 100/],
    ['an alias bomb', bomb, /Aliases expand/],
  ])('%s', async (_, content, message) => expect(await refusal(content)).toMatch(message));

  test('gets all its errors at once, from every layer', async () => {
    const stderr = await refusal(
      ['schedular: {}\nscheduler:\n  replicas: -1', 'devicePlugin:\n  migStrategy: all\n  createRuntimeClass: true'],
      '--set',
      'dra.enabled=true',
      '-n',
      'A',
    );
    expect(stderr.match(/(?<=^error: ).*?(?=: [A-Z"-]\S* )/gm)!.sort()).toEqual([
      '--namespace',
      '--set: dra.enabled',
      '1.yaml:1: schedular',
      '1.yaml:3: scheduler.replicas',
      '2.yaml:2: devicePlugin.migStrategy',
      '2.yaml:3: devicePlugin.createRuntimeClass',
    ]);
  });

  test('gets no error that only follows from another', async () => {
    const stderr = await refusal({ devices: { nvidia: { runtimeClassName: 'Bad', createRuntimeClass: true } } });
    expect(stderr).toMatch(/^error: [^\n]*runtimeClassName: "Bad" is not valid[^\n]*\n$/);
  });

  test('an empty file gets a warning', async () => {
    expect((await fromValues('')).stderr).toMatch(/^warning: 1.yaml: Is empty/);
  });

  test('a missing version says how to find it', async () => {
    expect(await cli(['synth'])).toEqual({
      code: 1,
      stdout: '',
      stderr: expect.stringMatching(/--kube-version: Is required.*kubectl version/),
    });
  });

  test.each([
    [['-f', 'no-such-file.yaml']],
    [['-f', '.']],
    [['--set', 'novalue']],
    [['--nonsense']],
    [['-f', '-', '-f', '-']],
  ])('%j exits with 2', async (args) => {
    expect(await cli(['synth', '--kube-version', KUBE_VERSION, ...args])).toMatchObject({ code: 2, stdout: '' });
  });

  test('any value under any key is taken or refused, and never crashes', async () => {
    const value = fc.oneof(
      fc.jsonValue({ maxDepth: 2 }),
      fc.constantFrom('', 'auto', '/', 0, 1, true, false, null, [], {}, [null], [{}]),
    );
    const nest = ([key, leaf]: [string, unknown]) =>
      key.split('.').reduceRight((inner, name) => ({ [name]: inner }), leaf) as object;
    const layers = fc.array(fc.tuple(fc.constantFrom(...Object.keys(LIVE_KEYS)), value).map(nest), {
      minLength: 1,
      maxLength: 3,
    });
    await fc.assert(
      fc.asyncProperty(layers, async (values) => {
        const { code, stdout, stderr } = await synth(values);
        expect([code, stdout === '']).toEqual(/^error/m.test(stderr) ? [1, true] : [0, false]);
      }),
      { seed: 7, numRuns: 400 },
    );
  });
});

test('the bundled command reads standard input, and writes the same bytes', async () => {
  const result = await bundledCli(['synth', '-f', '-'], { stdin: `kubeVersion: ${KUBE_VERSION}\n${PLAIN}` });
  expect(result).toEqual({ code: 0, stdout: (await fromValues(PLAIN)).stdout, stderr: '' });
});
