import { join } from 'node:path';
import fc from 'fast-check';
import { cli, scratch } from '../../support/command';
import { fromValues, parseManifests } from '../../support/hami';
import { HELM_VERSIONS } from '../harness/binaries';
import { helm } from '../harness/helm';

const FIXED = [
  {},
  {
    hamiVersion: '2.10',
    global: { labels: { team: 'ml' }, imagePullSecrets: ['base'], imageRegistry: 'first.example.com' },
    scheduler: {
      replicas: 2,
      podAnnotations: { a: '{{ .Values.x }} <no value> "q"\n{{{', b: 'placeholder0x {{ fail "x" }}' },
    },
    devicePlugin: { nvidiaNodeSelector: { gpu: null, pool: 'gpu' }, gpuOperatorToolkitReady: { enabled: true } },
    mockDevicePlugin: { enabled: true },
    patches: [
      {
        target: { kind: 'Service', name: 'hami-scheduler' },
        patch: [{ op: 'add', path: '/metadata/annotations', value: { c: '{{ c }}' } }],
      },
    ],
  },
  {
    prometheus: { enabled: true, alerts: { enabled: true }, dashboard: { enabled: true } },
    devices: { ascend: { runtimeClassName: 'ascend', plugin: { enabled: true } } },
    tenants: {
      namespaceSelector: { matchLabels: { tenant: 'true' } },
      quotas: { vision: { 'nvidia.com/gpumem': 40000 }, speech: { 'nvidia.com/gpucores': 100 } },
    },
    scheduler: {
      certManager: { enabled: true },
      networkPolicy: { enabled: true, apiServerCidrs: ['192.0.2.0/28'] },
      podDisruptionBudget: { maxUnavailable: 1 },
    },
    devicePlugin: { numaRefit: { enabled: true }, resources: { limits: { memory: '1Gi' } } },
  },
];

async function generate(values: object, ...args: string[]) {
  const folder = scratch({ 'values.json': JSON.stringify(values) });
  const chart = join(folder, 'chart');
  const { code, stderr } = await cli([
    'chart',
    '-f',
    join(folder, 'values.json'),
    '--kube-version',
    'v1.34.3',
    '-o',
    chart,
    ...args,
  ]);
  if (code !== 0) throw new Error(stderr);
  return chart;
}

function template(
  version: string,
  chart: string,
  values: object = {},
  namespace = 'kube-system',
  kubeVersion = 'v1.34.3',
) {
  const folder = scratch({ 'values.json': JSON.stringify(values) });
  return helm(version, folder, [
    'template',
    'hami',
    chart,
    '-f',
    join(folder, 'values.json'),
    '-n',
    namespace,
    '--kube-version',
    kubeVersion,
  ]);
}

/** By kind and name, less what makes a Job a hook in the one and gives it a hash in the other. */
function comparable(objects: any[]) {
  return Object.fromEntries(
    objects.map(({ metadata: { name, annotations = {}, ...metadata }, ...object }) => [
      `${object.kind}/${name.replace(/-[0-9a-f]{8}$/, '')}`,
      { ...object, metadata, annotations: Object.entries(annotations).filter(([key]) => !key.includes('/hook')) },
    ]),
  );
}

const some = <T extends Record<string, fc.Arbitrary<unknown>>>(fields: T) => fc.record(fields, { requiredKeys: [] });
const pullSecrets = fc.subarray(['a', 'base', 'no']);
const image = (tag: fc.Arbitrary<string>) =>
  some({
    registry: fc.constantFrom('', 'r.example.com:5000'),
    repository: fc.constantFrom('own/image', '1e3'),
    tag,
    pullSecrets,
  });
const amounts = some({ cpu: fc.constantFrom(1, 0.5, '100m'), memory: fc.constantFrom('1Gi', 1073741824, null) });
const resources = fc.oneof(some({ limits: amounts }), some({ requests: amounts }));
/** These merge into defaults of 500m and 500Mi, which they must fit. */
const ascendResources = some({
  limits: some({ cpu: fc.constantFrom(1, 0.5), memory: fc.constantFrom('1Gi', 1073741824, null) }),
  requests: some({ cpu: fc.constantFrom(0.5, '100m'), memory: fc.constantFrom('100Mi', null) }),
});
const nodeSelector = fc.dictionary(fc.constantFrom('gpu', 'pool', 'a.io/b'), fc.constantFrom('on', '1e3', '', null), {
  noNullPrototype: true,
});
const tolerations = fc.subarray([
  { operator: 'Exists' },
  { key: 'a', value: 'true', effect: 'NoExecute', tolerationSeconds: 3000000 },
]);

function installTimeValues(fixed: any) {
  const minor = fixed.hamiVersion ?? '2.11';
  const hamiTag = fc.constantFrom('', `v${minor}.1`, `v${minor}.7@sha256:${'a'.repeat(64)}`);
  const hami = { image: image(hamiTag), resources };
  const patch = some({ imageNew: image(fc.constant('v1.6.5')), resources, nodeSelector, tolerations });
  return some({
    global: some({
      imageRegistry: fc.constantFrom('', 'mirror.example.com/hub'),
      imageTag: hamiTag,
      imagePullSecrets: pullSecrets,
    }),
    scheduler: some({
      replicas: fc.integer({ min: 0, max: 3 }),
      extender: some(hami),
      kubeScheduler: some({ image: image(fc.constantFrom('', 'v1.30.1')), resources }),
      nodeSelector,
      tolerations,
      ...(!fixed.scheduler?.certManager && { patch }),
    }),
    devicePlugin: some({ ...hami, monitor: some(hami), nvidiaNodeSelector: nodeSelector, tolerations }),
    ...(fixed.devices?.ascend && {
      devices: some({
        ascend: some({
          plugin: some({ image: image(fc.constant('v1.4.0')), resources: ascendResources, tolerations }),
        }),
      }),
    }),
    ...(fixed.mockDevicePlugin && {
      mockDevicePlugin: some({ image: image(fc.constant('1.0.0')), resources, nodeSelector, tolerations }),
    }),
  });
}

describe.each(HELM_VERSIONS)('Helm %s', (version) => {
  describe.each(FIXED)('chart %#', (fixed) => {
    let chart: string;
    beforeAll(async () => void (chart = await generate(fixed)));

    test('passes a strict lint, and its render passes the checks', async () => {
      expect(await helm(version, scratch(), ['lint', '--strict', chart])).toMatchObject({
        code: 0,
        stdout: expect.not.stringMatching(/WARNING|ERROR/),
      });
      expect(await cli(['check', '--strict', '-'], (await template(version, chart)).stdout)).toMatchObject({ code: 0 });
    });

    test('renders what a direct synth of the same values gives', async () => {
      const namespaces = fc.constantFrom('kube-system', 'default', 'no', '123', '1e3');
      const clusters = fc.constantFrom('v1.30.3', 'v1.31.11-eks-56e63d8', 'v1.33.1+k3s1', 'v1.34.3', 'v1.37.0');
      await fc.assert(
        fc.asyncProperty(installTimeValues(fixed), namespaces, clusters, async (values, namespace, kubeVersion) => {
          const rendered = await template(version, chart, values, namespace, kubeVersion);
          expect(rendered.code === 0 ? '' : rendered.stderr).toBe('');
          const direct = await fromValues([fixed, values], '-n', namespace, '--kube-version', kubeVersion);
          expect(comparable(parseManifests(rendered.stdout))).toEqual(comparable(direct.objects));
        }),
        { seed: 5, numRuns: 25, endOnFailure: true },
      );
    });
  });

  test.each<[object, RegExp]>([
    [{ scheduler: { leaderElect: false } }, /leaderElect/],
    [{ enabled: false }, /enabled/],
    [{ devicePlugin: { resources: { limits: { memory: '1GB' } } } }, /memory/],
    [{ global: { gpuHookPath: '/x' } }, /gpuHookPath/],
    [{ global: { imageTag: 'v2.10.0' } }, /imageTag/],
    [{ devicePlugin: { image: { tag: 2.11 } } }, /tag/],
    [{ devicePlugin: { image: { repository: null } } }, /repository/],
    [{ devicePlugin: { nvidiaNodeSelector: { gpu: true } } }, /gpu/],
    [{ scheduler: { patch: { imageNew: { repository: 'liangjw/kube-webhook-certgen' } } } }, /repository/],
    [{ scheduler: { kubeScheduler: { image: { tag: 'v1.35.0' } } } }, /must not be newer than the API server/],
  ])('refuses %j', async (values, message) => {
    expect(await template(version, await generate({}), values)).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(message),
    });
  });

  test('takes the clusters that can run what it contains', async () => {
    const on = async (chart: string) => (await template(version, chart, {}, 'a', 'v1.29.4-eks-1')).code;
    expect([await on(await generate({})), await on(await generate({ admissionPolicies: { enabled: false } }))]).toEqual(
      [1, 0],
    );
  });

  test('keeps a namespace that the values name', async () => {
    const { stdout } = await template(version, await generate({ namespaceOverride: 'own' }), {}, 'elsewhere');
    expect([stdout.includes('elsewhere'), stdout.includes('namespace: own')]).toEqual([false, true]);
    const numaRefit = { enabled: true, schedulerEndpoint: 'https://hami-scheduler.kube-system.svc' };
    expect((await template(version, await generate({ devicePlugin: { numaRefit } }), {}, 'elsewhere')).stderr).toMatch(
      /names the namespace kube-system/,
    );
  });
});
