// Each case is a kind of fault that people have met with HAMi's own chart.
import { EXTENDER, fromValues, MONITOR, PLUGIN, refusal } from '../support/hami';

const set = (...pairs: string[]) => fromValues([], ...pairs.flatMap((pair) => ['--set', pair]));

test('the documented old tag key works, and says so', async () => {
  const install = await fromValues('scheduler:\n  kubeScheduler:\n    imageTag: v1.33.0');
  expect(install.container('kube-scheduler').image).toBe('registry.k8s.io/kube-scheduler:v1.33.0');
  expect(install.stderr).toMatch(
    /notice: 1.yaml:3: scheduler.kubeScheduler.imageTag: Is read as scheduler.kubeScheduler.image.tag/,
  );
});

test('an image that predates the flags is refused by name', async () => {
  expect(await refusal('global:\n  imageTag: v2.6.0')).toMatch(
    /1.yaml:2: global.imageTag: HAMi v2.6.0 is not supported/,
  );
});

test('labels reach both Services', async () => {
  const install = await set('scheduler.service.labels.a=b', 'devicePlugin.service.labels.a=b');
  const services = ['hami-scheduler', 'hami-device-plugin-monitor'].map((name) => install.find('Service', name));
  expect(services.map(({ metadata, spec }) => [metadata.labels.a, spec.type])).toEqual(
    Array(2).fill(['b', 'ClusterIP']),
  );
});

test('the target port moves the listener', async () => {
  const install = await set('scheduler.service.httpTargetPort=8443', 'global.imageTag=v2.10.0');
  expect(install.flags(EXTENDER)['--http_bind']).toBe('0.0.0.0:8443');
  expect(install.file('config.yaml').extenders[0].urlPrefix).toBe('https://127.0.0.1:8443');
});

test.each(['scheduler.metricsBindAddress=:9999', 'scheduler.service.monitorTargetPort=9999'])(
  '%s moves listener and Service',
  async (pair) => {
    const install = await set(pair);
    expect(install.flags(EXTENDER)['--metrics-bind-address']).toBe(':9999');
    expect(install.container(EXTENDER).ports).toContainEqual({ name: 'metrics', containerPort: 9999, protocol: 'TCP' });
  },
);

test('two different metrics ports are refused', async () => {
  expect(await refusal({ scheduler: { metricsBindAddress: ':9001', service: { monitorTargetPort: 9002 } } })).toMatch(
    /Nothing listens on 9002/,
  );
});

test('OpenShift gets an SCC and no fixed user', async () => {
  const install = await fromValues(
    { platform: { openshift: true }, scheduler: { patch: { runAsUser: 2000 } } },
    '-n',
    'hami',
  );
  expect(install.find('SecurityContextConstraints').allowPrivilegedContainer).toBe(true);
  expect(install.objects).toAllow(
    'hami/hami-device-plugin',
    'use',
    'securitycontextconstraints.security.openshift.io',
    { namespace: 'hami', name: 'hami-device-plugin' },
  );
  expect([EXTENDER, 'create', 'patch'].map((name) => install.pod(name).securityContext.runAsUser)).toEqual(
    Array(3).fill(undefined),
  );
});

test.each([
  [[], ['Fail', 'Ignore']],
  [['scheduler.admissionWebhook.failurePolicy=Fail'], ['Fail', 'Ignore']],
  [['scheduler.admissionWebhook.failurePolicy=Ignore'], ['Ignore', 'Ignore']],
])('with %j, the entries for accelerator pods and for the rest are %j', async (pairs, policies) => {
  expect((await set(...pairs)).webhooks.map(({ failurePolicy }) => failurePolicy)).toEqual(policies);
});

test('no source of a certificate is refused, unless none is needed', async () => {
  expect(await refusal({ scheduler: { patch: { enabled: false } } })).toMatch(
    /scheduler.patch.enabled: Nothing would supply/,
  );
  expect((await set('scheduler.patch.enabled=false', 'scheduler.admissionWebhook.enabled=false')).all('Job')).toEqual(
    [],
  );
});

test('cert-manager beats the Jobs, and names a custom host', async () => {
  const customURL = { enabled: true, host: 'hami.example.com', port: 443 };
  const install = await fromValues({
    scheduler: {
      certManager: { enabled: true },
      patch: { enabled: true, runAsUser: 5 },
      admissionWebhook: { customURL },
    },
  });
  expect(install.all('Job')).toEqual([]);
  expect(install.find('Certificate', 'hami-scheduler-serving-cert').spec.dnsNames).toContain('hami.example.com');
  expect(install.webhooks[0].clientConfig).toEqual({ url: 'https://hami.example.com:443/webhook' });
  expect(install.stderr).toMatch(/scheduler.patch.runAsUser: Has no effect/);
});

test('the default custom URL needs the node port that it names', async () => {
  const admissionWebhook = { customURL: { enabled: true } };
  expect(await refusal({ scheduler: { admissionWebhook } })).toMatch(
    /node port 31998.*Set scheduler.service.type to NodePort/,
  );
  const install = await fromValues({ scheduler: { admissionWebhook, service: { type: 'NodePort' } } });
  expect(install.find('Service', 'hami-scheduler').spec.ports.map(({ nodePort }: any) => nodePort)).toEqual([
    31998, 31993,
  ]);
});

test('the priority class is settable, and GKE gets a warning outside kube-system', async () => {
  const gke = ['--kube-version', 'v1.33.2-gke.100', '-n', 'hami'];
  expect((await fromValues([], ...gke)).stderr).toMatch(/warning: scheduler.priorityClassName: GKE/);
  const install = await fromValues(
    { scheduler: { priorityClassName: 'x' }, devicePlugin: { priorityClassName: '' } },
    ...gke,
  );
  expect([install.pod(EXTENDER).priorityClassName, install.pod(PLUGIN).priorityClassName, install.stderr]).toEqual([
    'x',
    undefined,
    '',
  ]);
});

test('the host network comes with its DNS policy, a free port and a rollout that does not wait for one', async () => {
  const install = await set('scheduler.hostNetwork=true');
  expect(install.pod(EXTENDER)).toMatchObject({ hostNetwork: true, dnsPolicy: 'ClusterFirstWithHostNet' });
  expect(install.flags('kube-scheduler')['--secure-port']).toBe('10359');
  expect(install.find('Deployment').spec.strategy.rollingUpdate).toEqual({ maxSurge: 0, maxUnavailable: 1 });
});

test('several replicas get a budget and soft anti-affinity, and one gets no budget', async () => {
  const install = await set('scheduler.replicas=3');
  expect(install.find('PodDisruptionBudget').spec.minAvailable).toBe(1);
  expect(Object.keys(install.pod(EXTENDER).affinity.podAntiAffinity)).toEqual([
    'preferredDuringSchedulingIgnoredDuringExecution',
  ]);
  expect(install.find('Service', 'hami-scheduler-leader').spec.selector['hami.io/scheduler-role']).toBe('leader');
  expect((await set()).all('PodDisruptionBudget')).toEqual([]);
});

test.each([
  'global.gpuHookPath=/var/lib/hami/',
  'devicePlugin.libPath=/var/lib/hami/vgpu',
  'devicePlugin.monitor.ctrPath=/var/lib/hami/vgpu/containers',
])('%s moves all three paths', async (pair) => {
  const install = await set(pair);
  expect(install.stdout).not.toContain('/usr/local');
  expect([install.env(PLUGIN).HOOK_PATH, install.env(MONITOR).HOOK_PATH]).toEqual([
    '/var/lib/hami',
    '/var/lib/hami/vgpu',
  ]);
  expect(install.mounts(PLUGIN)['/var/lib/hami/vgpu'].hostPath.path).toBe('/var/lib/hami/vgpu');
});

test('host paths that disagree are refused', async () => {
  const values = 'global:\n  gpuHookPath: /usr/local\ndevicePlugin:\n  libPath: /var/lib/hami/vgpu';
  expect(await refusal(values)).toMatch(
    /1.yaml:4: devicePlugin.libPath: Does not fit global.gpuHookPath.*set it to \/usr\/local\/vgpu/,
  );
});

test.each(['2.10', '2.11'])('both containers get the driver on HAMi %s', async (version) => {
  const install = await set('devicePlugin.nvidiaDriverRoot=/opt/driver', `hamiVersion=${version}`);
  expect([PLUGIN, MONITOR].map((name) => install.mounts(name)['/driver-root'].hostPath.path)).toEqual([
    '/opt/driver',
    '/opt/driver',
  ]);
});

test('a node selector still needs gpu=on, which is shown, until null removes it', async () => {
  const merged = await set('devicePlugin.nvidiaNodeSelector.pool=gpu', 'hamiVersion=2.10');
  expect(merged.pod(PLUGIN)).toMatchObject({
    nodeSelector: { gpu: 'on', pool: 'gpu' },
    tolerations: [{ key: 'nvidia.com/gpu' }],
  });
  expect(merged.stderr).toMatch(/warning: .*only on nodes with gpu=on,pool=gpu.*gpu: null/);
  const own = await fromValues({ devicePlugin: { nvidiaNodeSelector: { pool: 'gpu', gpu: null } } });
  expect([own.pod(PLUGIN).nodeSelector, own.stderr]).toEqual([{ pool: 'gpu' }, '']);
});

describe('the node config', () => {
  const values = (config: unknown) => ({ devicePlugin: { nodeConfiguration: { config } } });

  test('is kept as written, with keys in any case as Go reads them', async () => {
    const text = '{ "nodeconfig": [{"name": "a: \\"b\\"", "operatingMode": "mig", "libcudaloglevel": null}] }\n';
    expect((await fromValues(values(text))).find('ConfigMap', 'hami-device-plugin').data['config.json']).toBe(text);
  });

  test.each([
    ['{"nodeconfig": [},', /not valid JSON/],
    ['{"nodeconfig": [{"name": "a", "devicesplitcount": "2"}]}', /nodeconfig\[0\].devicesplitcount: "2" is not valid/],
    ['{"nodeconfig": [{"name": "a", "devicesplitcont": 2}]}', /Did you mean "devicesplitcount"/],
    ['{"nodeconfig": [{"name": "a", "operatingmode": "remote"}]}', /Remote GPUs are not supported/],
  ])('%s is refused', async (text, message) => expect(await refusal(values(text))).toMatch(message));

  test('may be an existing ConfigMap', async () => {
    const install = await set('devicePlugin.nodeConfiguration.externalConfigName=own');
    expect([install.mounts(PLUGIN)['/config'].configMap.name, install.all('ConfigMap').length]).toEqual(['own', 2]);
  });
});

describe('a raw device config', () => {
  const nvidia =
    'nvidia: {resourceCountName: a.io/gpu, deviceSplitCount: 2, deviceMemoryScaling: 1, deviceCoreScaling: 1, libCudaLogLevel: 1}';

  test('that would drop the resource names is refused, pointing to the typed field', async () => {
    expect(await refusal({ 'device-config': { content: 'nvidia: {defaultMemory: 4096}' } })).toMatch(
      /device-config.content: .*lacks resourceCountName.*under devices.nvidia/,
    );
    expect((await set('devices.nvidia.defaultMemory=4096')).file('device-config.yaml').nvidia.defaultMemory).toBe(4096);
  });

  test('is kept as written, and decides the managed resources', async () => {
    const install = await fromValues({ 'device-config': { content: nvidia } });
    expect([
      install.find('ConfigMap', 'hami-scheduler-device').data['device-config.yaml'],
      install.managedResources,
    ]).toEqual([nvidia, ['a.io/gpu']]);
  });

  test('must agree with a resource name beside it, and have the right types', async () => {
    expect(await refusal({ resourceName: 'b.io/gpu', 'device-config': { content: nvidia } })).toMatch(
      /resourceName: device-config.content replaces/,
    );
    expect(await refusal({ 'device-config': { content: nvidia.replace(': 2', ': two') } })).toMatch(
      /nvidia.deviceSplitCount in the text/,
    );
  });
});

test('without the webhook, listener and Service still agree', async () => {
  const install = await set('scheduler.admissionWebhook.enabled=false', 'hamiVersion=2.10');
  expect([
    install.flags(EXTENDER)['--http_bind'],
    install.find('Service', 'hami-scheduler').spec.ports[0].targetPort,
  ]).toEqual(['0.0.0.0:9443', 'http']);
  expect(install.file('config.yaml').extenders[0].urlPrefix).toBe('http://127.0.0.1:9443');
});

test('without kube-scheduler, nothing waits for an election', async () => {
  const install = await set('scheduler.kubeScheduler.enabled=false', 'scheduler.livenessProbe=true');
  expect([install.flags(EXTENDER)['--leader-elect'], install.container(EXTENDER).livenessProbe.httpGet.path]).toEqual([
    'false',
    '/healthz',
  ]);
  expect(install.stderr).toMatch(/Leader election is off too/);
  // Two pods at once would both lead.
  expect(install.find('Deployment').spec.strategy.rollingUpdate.maxSurge).toBe(0);
});

test('ServiceMonitors need no cluster', async () => {
  expect((await set('prometheus.enabled=true')).all('ServiceMonitor')).toHaveLength(2);
});

test("pull secrets may be names or objects, and every image's count", async () => {
  const install = await fromValues({
    global: { imagePullSecrets: [{ name: 'a' }, 'b'] },
    scheduler: { kubeScheduler: { image: { pullSecrets: ['c', 'a'] } } },
  });
  expect(install.pod(EXTENDER).imagePullSecrets).toEqual([{ name: 'a' }, { name: 'b' }, { name: 'c' }]);
});

test.each(['{DEBUG: on}', '[{name: DEBUG, value: on}]'])('extraEnvs may be %s', async (text) => {
  expect((await fromValues(`devicePlugin:\n  extraEnvs: ${text}`)).env(PLUGIN).DEBUG).toBe('on');
});

test('a misspelt policy is refused', async () => {
  expect(await refusal([], '--set', 'scheduler.defaultSchedulerPolicy.gpuSchedulerPolicy=binpak')).toMatch(
    /gpuSchedulerPolicy: "binpak" is not valid. Give one of "binpack"/,
  );
});

test('topology scoring is on when its policy is one of several', async () => {
  expect(
    (await set('scheduler.defaultSchedulerPolicy.gpuSchedulerPolicy=numa\\,topology-aware')).env(PLUGIN)
      .ENABLE_TOPOLOGY_SCORE,
  ).toBe('true');
});

test('two keys that do nothing in the 2.10 chart work', async () => {
  const install = await fromValues(
    { scheduler: { nodeLockExpire: '2m' }, devicePlugin: { disablecorelimit: 'true' } },
    '--hami-version',
    '2.10',
  );
  expect([
    install.flags(EXTENDER)['--node-lock-timeout'],
    install.file('device-config.yaml').nvidia.disableCoreLimit,
  ]).toEqual(['2m', true]);
});

test('refit from values is verified, and insecure mode is refused', async () => {
  expect((await set('devicePlugin.numaRefit.enabled=true')).env(PLUGIN).HAMI_SCHEDULER_TLS_INSECURE).toBe('false');
  expect(await refusal({ devicePlugin: { numaRefit: { enabled: true, tlsInsecure: true } } })).toMatch(
    /tlsInsecure: The plugin does not send its token/,
  );
});
