import { Testing } from 'cdk8s';
import fc from 'fast-check';
import { parse, stringify } from 'yaml';
import { checkManifests, CheckOptions, DraKubeletPlugin } from '../../src';
import { RULES } from '../../src/checks/rules';
import { fromProps } from '../support/hami';
import { BASES, EXTENDER, object, PLUGIN, render } from './renders';

function alarms(objects: unknown[], options?: CheckOptions) {
  return checkManifests(objects, options)
    .filter(({ severity }) => severity !== 'info')
    .map(({ rule, message }) => `${rule}: ${message}`);
}

function rulesOf(objects: unknown[], options?: CheckOptions) {
  return alarms(objects, options).map((line) => line.split(':')[0]);
}

function misdirected() {
  const subject = render();
  subject.service.spec.ports[0].targetPort = 443;
  return subject;
}

describe('no false alarms', () => {
  test.each(BASES)('%s', (base) => expect(alarms(render(base).objects)).toEqual([]));

  test.each(['2.10.0', '2.11.0'].flatMap((hami) => ['v1.30.3', 'v1.34.3', 'v1.36.0'].map((kube) => [hami, kube])))(
    'HAMi %s on Kubernetes %s',
    (hamiVersion, kubeVersion) => expect(alarms(fromProps({ hamiVersion, kubeVersion }).objects)).toEqual([]),
  );

  test.each(['v1.32.3', 'v1.34.3', 'v1.36.0'])('a DRA plugin on Kubernetes %s', (kubeVersion) => {
    const chart = Testing.chart();
    const driver = { name: 'dra', namespace: 'dra', driverName: 'gpu.example.com', image: 'example.com/dra:1' };
    new DraKubeletPlugin(chart, 'dra', { ...driver, kubeVersion, deviceStatus: true });
    expect(alarms(Testing.synth(chart), { kubeVersion })).toEqual([]);
  });

  test('objects that leave their namespace to the installer', () => {
    const { objects } = render('refit');
    for (const { metadata } of objects) delete metadata.namespace;
    expect(alarms(objects)).toEqual([]);
  });

  test('running Pods and ReplicaSets do not count as more installs', () => {
    const subject = render();
    const { template, selector } = subject.deployment.spec;
    const owned = (kind: string, name: string, owner: object, spec: object) => {
      const made = object(kind === 'Pod' ? 'v1' : 'apps/v1', kind, name, { spec });
      return { ...made, metadata: { ...made.metadata, labels: template.metadata.labels, ownerReferences: [owner] } };
    };
    subject.add(
      owned('ReplicaSet', 'hami-scheduler-old', { kind: 'Deployment', name: 'hami-scheduler' }, { template, selector }),
      owned('Pod', 'hami-scheduler-abc-1', { kind: 'ReplicaSet', name: 'hami-scheduler-abc' }, template.spec),
    );
    expect(alarms(subject.objects)).toEqual([]);
  });

  test('two installs side by side are each checked against their own parts', () => {
    const install = (name: string) =>
      fromProps({ release: name, scheduler: { name }, devicePlugin: { numaRefit: true, nodeSelector: { gpu: name } } })
        .objects;
    expect(alarms([...install('one'), ...install('two')])).toEqual([]);
  });
});

describe('recognises HAMi by what runs', () => {
  test('under other names and another registry', () => {
    const text = JSON.stringify(misdirected().objects)
      .replaceAll('docker.io/projecthami/hami', 'example.com/x')
      .replaceAll('vgpu-scheduler-extender', 'main')
      .replaceAll('"name":"hami-webhook"', '"name":"w"')
      .replaceAll('=hami-webhook', '=w')
      .replaceAll('["hami-webhook"]', '["w"]');
    expect(rulesOf(JSON.parse(text))).toEqual(['service-target-port']);
  });

  test.each<[string, (words: string[]) => object]>([
    ['args', ([program, ...args]) => ({ command: [`/k8s-vgpu/bin/${program}`], args })],
    [
      'separate values',
      (words) => ({ command: words.flatMap((word) => (/=(true|false)/.test(word) ? word : word.split('='))) }),
    ],
    ['a shell', (words) => ({ command: ['/bin/sh', '-ec', `ulimit -n 4096\nexec ${words.join(' \\\n  ')}`] })],
  ])('through %s', (_, rewrite) => {
    const subject = misdirected();
    Object.assign(subject.container(EXTENDER), rewrite(subject.container(EXTENDER).command));
    expect(checkManifests(subject.objects)[0]).toMatchObject({
      severity: 'error',
      message: expect.stringContaining('--http_bind=0.0.0.0:9443'),
    });
    expect(rulesOf(subject.objects)).toEqual(['service-target-port']);
  });
});

test('a finding names both ends and the fix', () => {
  expect(checkManifests(misdirected().objects)[0]).toEqual({
    rule: 'service-target-port',
    severity: 'error',
    message: expect.stringMatching(/port 443, but .* 9443/),
    remedy: expect.stringContaining('targetPort'),
    object: { kind: 'Service', name: 'hami-scheduler', namespace: 'kube-system' },
    path: 'spec.ports[0].targetPort',
    related: {
      object: { kind: 'Deployment', name: 'hami-scheduler', namespace: 'kube-system' },
      path: 'spec.template.spec.containers[1].command[1]',
    },
  });
});

describe('options', () => {
  const waiver = { rule: 'service-target-port', reason: 'A mesh redirects it.' };

  test.each([
    [{}, []],
    [{ kind: 'Service', name: 'hami-scheduler', namespace: 'kube-system' }, []],
    [{ name: 'other' }, ['service-target-port', 'unused-waiver']],
    [{ reason: '' }, ['service-target-port', 'invalid-waiver']],
    [{ rule: 'unused-waiver' }, ['service-target-port', 'invalid-waiver']],
  ])('a waiver with %j leaves %j', (change, left) => {
    expect(rulesOf(misdirected().objects, { waivers: [{ ...waiver, ...change }] })).toEqual(left);
  });

  test('an annotation waives for its own object only', () => {
    const subject = misdirected();
    subject.annotate(subject.daemonSet, `cdk8s-hami/waive.${waiver.rule}`, waiver.reason);
    expect(rulesOf(subject.objects)).toEqual(['service-target-port', 'unused-waiver']);
  });

  test('an external object counts in its own namespace only', () => {
    const subject = render();
    subject.volume(PLUGIN, 'deviceconfig').configMap.name = 'nodes';
    const inNamespace = (namespace?: string) =>
      rulesOf(subject.objects, { external: [{ kind: 'ConfigMap', name: 'nodes', namespace }] });
    expect([inNamespace('kube-system'), inNamespace(), inNamespace('other')]).toEqual([[], [], ['volume-source']]);
  });

  test('a version that cannot be read is reported', () => {
    expect(rulesOf(render().objects, { kubeVersion: 'latest' })).toEqual(['invalid-setting']);
  });
});

test('a rule that throws is reported, and the others still run', () => {
  const spy = jest.spyOn(RULES[0], 'check').mockImplementation(() => {
    throw new Error('broken');
  });
  const found = alarms(misdirected().objects);
  spy.mockRestore();
  expect(found).toEqual([
    `${RULES[0].id}: The rule could not run: Error: broken`,
    expect.stringMatching(/^service-target-port/),
  ]);
});

describe('mangled manifests', () => {
  const ODD = [
    undefined,
    null,
    '',
    0,
    -1,
    true,
    [],
    {},
    [null],
    [[]],
    [{}],
    '*',
    '__proto__',
    'constructor',
    '$(',
    '/',
    'https://[',
    ':',
    '\0',
  ];
  const junk = fc.oneof(
    { weight: 4, arbitrary: fc.constantFrom<unknown>(...ODD) },
    { weight: 1, arbitrary: fc.jsonValue({ maxDepth: 2 }) },
  );
  const edits = fc.array(fc.tuple(fc.array(fc.nat(), { minLength: 1, maxLength: 10, size: 'max' }), junk), {
    minLength: 1,
    maxLength: 30,
    size: 'max',
  });

  /** Follows the choices down the tree, also into config files, and puts the value where they end. */
  function mangle(node: any, [choice, ...rest]: number[], value: unknown): unknown {
    if (choice === undefined) return structuredClone(value);
    if (typeof node === 'string' && /^(apiVersion|nvidia):/m.test(node))
      return stringify(mangle(parse(node), [choice, ...rest], value));
    const keys =
      node && typeof node === 'object'
        ? Object.keys(node).filter((key) => rest.length < 3 || !['kind', 'apiVersion'].includes(key))
        : [];
    if (keys.length === 0) return structuredClone(value);
    const key = keys[choice % keys.length];
    node[key] = mangle(node[key], rest, value);
    return node;
  }

  function freeze(value: unknown) {
    if (value && typeof value === 'object') Object.values(Object.freeze(value)).forEach(freeze);
  }

  test('no rule throws, and none changes its input', () => {
    fc.assert(
      fc.property(fc.constantFrom(...BASES), edits, (base, changes) => {
        const { objects } = render(base);
        for (const [choices, value] of changes) mangle(objects, choices, value);
        freeze(objects);
        expect(alarms(objects).filter((line) => line.includes('The rule could not run'))).toEqual([]);
      }),
      { seed: 20_26, numRuns: 500 },
    );
  });
});
