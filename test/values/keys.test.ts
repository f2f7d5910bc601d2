import { LIVE_KEYS } from '../../src/values/keys/live';
import { RENAMED_KEYS } from '../../src/values/keys/renamed';
import { keyNode, schemaOf } from '../../src/values/keys/tree';
import { EXTENDER, fromValues, MONITOR, PLUGIN, refusal } from '../support/hami';

test('every key has a type, and every old spelling leads to a key', () => {
  expect(Object.entries(LIVE_KEYS).filter(([, key]) => schemaOf(key) === undefined)).toEqual([]);
  const targets = Object.values(RENAMED_KEYS).flatMap(({ renamedTo }) => renamedTo);
  expect(targets.filter((key) => !(key in LIVE_KEYS) && keyNode(key).children.size === 0)).toEqual([]);
});

describe('an unknown key', () => {
  test.each([
    ['scheduler:\n  replica: 2', '1.yaml:2: scheduler.replica', 'scheduler.replicas?'],
    [
      'devicePlugin:\n  nodeSelector: {a: b}',
      '1.yaml:2: devicePlugin.nodeSelector',
      'devicePlugin.nvidiaNodeSelector?',
    ],
    ['replicas: 2', '1.yaml:1: replicas', 'scheduler.replicas?'],
    ['devicePlugin:\n  deviceSplitCont: 1', 'devicePlugin.deviceSplitCont', 'now devices.nvidia.deviceSplitCount?'],
    ['scheduler.replicas: 2', '1.yaml:1: ', 'Nest them'],
    ['__proto__: {a: b}', '1.yaml:1: __proto__', 'Unknown key'],
    [
      'scheduler:\n  tolerations:\n    - key: a\n      efect: NoSchedule',
      '1.yaml:4: scheduler.tolerations[0].efect',
      '"effect"?',
    ],
  ])('in %j is an error with its place and the nearest key', async (values, place, advice) => {
    const stderr = await refusal(values);
    expect(stderr).toContain(place);
    expect(stderr).toContain(advice);
  });

  test.each([
    'scheduler: {replicas: 2, replica: 3}',
    'scheduler: {replicas: 2, tolerations: [{key: a, efect: NoSchedule}]}',
  ])('in %j is a warning with --allow-unknown-keys', async (values) => {
    const install = await fromValues(values, '--allow-unknown-keys');
    expect([install.find('Deployment').spec.replicas, install.stderr]).toEqual([
      2,
      expect.stringMatching(/^warning: 1.yaml:1: .*Unknown key/),
    ]);
  });
});

describe('an older spelling', () => {
  test('gives what the current one gives', async () => {
    const old = await fromValues({
      version: 'v2.11.1',
      resourceName: 'a.io/gpu',
      metaxsGPUTopologyAware: 'true',
      imagePullSecrets: [{ name: 'pull' }],
      scheduler: { defaultMem: 5, extender: { image: 'r.example.com:5000/x/hami' } },
      devicePlugin: {
        deviceSplitCount: 1,
        imagePullPolicy: 'Always',
        nvidianodeSelector: { gpu: 'yes' },
        vgpuMonitor: { resources: { limits: { cpu: 1 } } },
      },
    });
    const current = await fromValues({
      global: { imageTag: 'v2.11.1', imagePullSecrets: ['pull'] },
      devices: {
        nvidia: { resourceCountName: 'a.io/gpu', defaultMemory: 5, deviceSplitCount: 1 },
        metax: { sgpuTopologyAware: true },
      },
      scheduler: { extender: { image: { registry: 'r.example.com:5000', repository: 'x/hami' } } },
      devicePlugin: {
        image: { pullPolicy: 'Always' },
        nvidiaNodeSelector: { gpu: 'yes' },
        monitor: { image: { pullPolicy: 'Always' }, resources: { limits: { cpu: '1' } } },
      },
    });
    expect(old.stdout).toBe(current.stdout);
    expect([old.stderr.match(/^notice/gm)!.length, current.stderr]).toEqual([10, '']);
  });

  test('is named as written when its value is wrong', async () => {
    expect(await refusal('devicePlugin:\n  deviceSplitCount: 0')).toMatch(
      /error: 1.yaml:2: devicePlugin.deviceSplitCount: 0 is not valid/,
    );
  });

  test('wins from a later layer, and may not contradict the new one in the same layer', async () => {
    const [old, current] = [
      { devicePlugin: { deviceSplitCount: 2 } },
      { devices: { nvidia: { deviceSplitCount: 3 } } },
    ];
    expect((await fromValues([current, old])).file('device-config.yaml').nvidia.deviceSplitCount).toBe(2);
    expect(await refusal({ ...old, ...current })).toMatch(/Means the same as devicePlugin.deviceSplitCount/);
  });
});

test.each([
  ['podSecurityPolicy.enabled', 'false', 'true'],
  ['dra.enabled', 'false', 'true'],
  ['devices.remotegpu.enabled', 'false', 'true'],
  ['iluvatarResourceName', 'iluvatar.ai/vgpu', 'a.io/b'],
  ['devices.ascend.image', '', 'ascend:1'],
  ['scheduler.kubeScheduler.extraArgs', '{-v=4}', '{--kube-api-qps=9}'],
  ['scheduler.patch.image.repository', 'jettech/kube-webhook-certgen', 'own/certgen'],
  ['scheduler.service.schedulerPort', '31998', '32000'],
  ['enabled', 'true', 'false'],
])('%s gets a notice at %j, and an error at %j', async (key, harmless, asking) => {
  const stem = key.replace('.repository', '');
  expect((await fromValues([], '--set', `${key}=${harmless}`)).stderr).toContain(`notice: --set: ${stem}`);
  expect(await refusal([], '--set', `${key}=${asking}`)).toContain(`error: --set: ${stem}`);
});

test('a setting of a part that is not enabled does not enable it', async () => {
  const install = await fromValues({ scheduler: { networkPolicy: { apiServerCidrs: ['192.0.2.0/24'] } } });
  expect([install.all('NetworkPolicy'), install.stderr]).toEqual([
    [],
    expect.stringMatching(/apiServerCidrs: Has no effect/),
  ]);
});

test("a list that drops a vendor's own names is told that they stay", async () => {
  const install = await fromValues({ devices: { amd: { customresources: ['a.io/b'] } } });
  expect(install.managedResources).toEqual(expect.arrayContaining(['a.io/b', 'amd.com/gpu']));
  expect(install.stderr).toMatch(/stay managed too: amd.com\/gpu/);
});

test("a copy of a chart's defaults, empty values and all, gives the default install", async () => {
  const image = {
    registry: 'docker.io',
    repository: 'projecthami/hami',
    tag: '',
    pullPolicy: 'IfNotPresent',
    pullSecrets: [],
  };
  const install = await fromValues({
    nameOverride: '',
    global: { imageRegistry: '', labels: {}, gpuHookPath: '/usr/local' },
    'device-config': { content: '' },
    scheduler: {
      nodeName: '',
      overwriteEnv: 'false',
      kubeQPS: '',
      strategy: {},
      extender: { image, resources: {} },
      kubeScheduler: { extraNewArgs: ['--config=/config/config.yaml', '-v=4'] },
      admissionWebhook: { whitelistNamespaces: null, namespaceSelector: { matchLabels: null, matchExpressions: [] } },
      service: { monitorTargetPort: 'metrics', schedulerPort: 31998 },
    },
    devicePlugin: {
      image,
      extraEnvs: {},
      gdsEnabled: null,
      disablecorelimit: 'false',
      numaRefit: { enabled: false, caFile: '', tlsInsecure: true },
    },
  });
  expect(install.stdout).toBe((await fromValues([])).stdout);
});

describe('merging', () => {
  test('maps merge, lists and scalars are replaced', async () => {
    const layer = (name: string) => ({
      scheduler: { nodeSelector: { [name]: name }, tolerations: [{ key: name }], nodeName: name },
    });
    expect((await fromValues([layer('a'), layer('b')])).pod(EXTENDER)).toMatchObject({
      nodeSelector: { a: 'a', b: 'b' },
      tolerations: [{ key: 'b' }],
      nodeName: 'b',
    });
  });

  test("a map merges into the chart's default", async () => {
    const install = await fromValues({
      devicePlugin: {
        monitor: { securityContext: { runAsUser: 0, capabilities: { drop: null } } },
        updateStrategy: { type: 'OnDelete' },
      },
    });
    expect(install.container(MONITOR).securityContext).toEqual({
      runAsUser: 0,
      allowPrivilegeEscalation: false,
      capabilities: { add: ['SYS_ADMIN'] },
    });
    expect(install.find('DaemonSet').spec.updateStrategy).toEqual({ type: 'OnDelete' });
  });

  test("null deletes an earlier layer's key, a whole section, and the chart's default", async () => {
    const install = await fromValues([
      { scheduler: { replicas: 3, nodeSelector: { a: 'a', b: 'b' }, service: { type: 'NodePort' } } },
      {
        scheduler: { replicas: null, nodeSelector: { a: null }, service: null, extender: { extraArgs: null } },
        devicePlugin: { tolerations: null, nvidiaDriverRoot: null },
      },
    ]);
    expect([install.find('Deployment').spec.replicas, install.pod(EXTENDER).nodeSelector]).toEqual([1, { b: 'b' }]);
    expect(install.find('Service', 'hami-scheduler').spec.type).toBe('ClusterIP');
    expect([
      '--debug' in install.flags(EXTENDER),
      install.pod(PLUGIN).tolerations,
      install.env(PLUGIN).NVIDIA_DRIVER_ROOT,
    ]).toEqual([false, undefined, undefined]);
  });
});

describe('--set', () => {
  test("takes Helm's lists, indexes and escapes, over the files", async () => {
    const install = await fromValues(
      { scheduler: { tolerations: [{ key: 'a', value: 'x' }] } },
      ...[
        '--set',
        'scheduler.tolerations[0].value=y,scheduler.tolerations[1].key=b,scheduler.extender.extraArgs={--debug,-v=2}',
      ],
      ...[
        '--set',
        'scheduler.nodeSelector.a\\.io/b=true',
        '--set-string',
        'scheduler.podAnnotations.text=1\\,null',
        '--set',
        'hamiVersion=2.10',
      ],
    );
    expect(install.pod(EXTENDER)).toMatchObject({
      tolerations: [{ key: 'a', value: 'y' }, { key: 'b' }],
      nodeSelector: { 'a.io/b': 'true' },
    });
    expect([install.flags(EXTENDER)['-v'], install.template(EXTENDER).metadata.annotations.text]).toEqual([
      '2',
      '1,null',
    ]);
    expect(install.container(EXTENDER).image).toMatch(/v2.10.0$/);
  });

  test('refuses a gap in a list', async () => {
    expect(await refusal([], '--set', 'scheduler.tolerations[99999999].key=a')).toMatch(/leaves a gap/);
  });
});

test('patches come from values too, and the checks run after them', async () => {
  const values = (path: string, value: string) =>
    `patches:\n  - target: {kind: Service, name: hami-scheduler}\n    patch:\n      - {op: add, path: ${path}, value: ${value}}`;
  expect(
    (await fromValues(values('/metadata/labels/gpu', 'on'))).find('Service', 'hami-scheduler').metadata.labels.gpu,
  ).toBe('on');
  expect(await refusal(values('/spec/nothing/here', '1'))).toMatch(/1.yaml:4: patches\[0\].patch\[0\]: Cannot add/);
  expect(await refusal(values('/spec/ports/0/targetPort', '1234'))).toMatch(/error \[[\w-]+\] .*1234/);
});

test("takes the edge values that HAMi's chart documents", async () => {
  const install = await fromValues({
    devices: { nvidia: { libCudaLogLevel: 2, memoryFactor: 0 }, mthreads: { memoryPerCard: 160 } },
    scheduler: {
      patch: { runAsUser: 0 },
      kubeScheduler: { enabled: false },
      extender: { extraArgs: ['--extender-bind=0.0.0.0:9444'] },
    },
  });
  expect(install.file('device-config.yaml')).toMatchObject({
    nvidia: { libCudaLogLevel: 2, memoryFactor: 0 },
    mthreads: { memoryPerCard: [160] },
  });
  expect([install.pod('create').securityContext.runAsUser, install.flags(EXTENDER)['--extender-bind']]).toEqual([
    undefined,
    '0.0.0.0:9444',
  ]);

  const ownScc = await fromValues({
    platform: { openshift: true },
    openshift: { securityContextConstraints: { name: '' } },
  });
  expect(ownScc.stdout).not.toMatch(/scc|SecurityContextConstraints/);
});

describe('a section with nothing in it', () => {
  const base = { devicePlugin: { enabled: false, deviceSplitCount: 2 } };

  test('is an error where it would delete what an earlier layer set', async () => {
    expect(await refusal([base, 'devicePlugin:\n  # enabled: true'])).toMatch(
      /2.yaml:1: devicePlugin: Is empty, which would delete devicePlugin.enabled of 1.yaml/,
    );
    expect((await fromValues('devicePlugin:\n  # enabled: true')).stderr).toBe('');
  });

  test('as null, deletes older spellings too', async () => {
    expect((await fromValues([base, 'devicePlugin: null'])).stdout).toBe((await fromValues([])).stdout);
  });
});

test.each([
  ['global.imageRegistry=m.example.com', /m.example.com\/kube-scheduler:v1.34.3, which is not what/],
  [
    'scheduler.patch.imageNew.registry=m.example.com,scheduler.patch.imageNew.repository=own/certgen,',
    /own\/certgen:v1.6.9.*set the tag under/,
  ],
  ['devicePlugin.service.httpPort=30005', /Opens no node port/],
])('%s gets a warning, since it meant something else to the 2.10 chart', async (pair, message) => {
  expect((await fromValues([], '--hami-version', '2.10', '--set', pair)).stderr).toMatch(
    new RegExp(`^warning: .*${message.source}`, 'm'),
  );
});

test('a patch that takes a Job apart is a finding, not a crash', async () => {
  await refusal({
    patches: [{ target: { kind: 'Job', name: 'hami-admission-create' }, patch: [{ op: 'remove', path: '/spec' }] }],
  });
});
