import { toYaml } from '../../../src';
import { EXTENDER, fromProps, fromValues, Install, PLUGIN } from '../../support/hami';
import { SHAPES } from '../../support/shapes';
import { binary } from '../harness/binaries';
import { ControlPlane } from '../harness/control-plane';
import { defineCustomKinds } from '../harness/custom-kinds';
import { eventually, freePorts } from '../harness/process';
import { expectRandomValuesToApply } from './random-values';
import { expectSizeLimitsToAgree } from './size-limits';

describe.each(['1.29.4', '1.30.3', '1.34.3'])('Kubernetes %s', (kubeVersion) => {
  let plane: ControlPlane;
  beforeAll(async () => {
    plane = await ControlPlane.start({ version: kubeVersion });
    await defineCustomKinds(plane);
  });
  afterAll(() => plane?.stop());

  /** A pod of the workload that has this container, as its controller would make it. */
  function podOf(install: Install, container: string, name: string, nodeName?: string) {
    const { metadata, spec } = install.template(container);
    return { apiVersion: 'v1', kind: 'Pod', metadata: { ...metadata, name }, spec: { ...spec, nodeName } };
  }

  async function tokenOf(install: Install, container: string, name: string, nodeName: string) {
    await plane.apply([{ apiVersion: 'v1', kind: 'Node', metadata: { name: nodeName } }]);
    const { namespace } = install.find('Deployment').metadata;
    await plane.must('POST', `/api/v1/namespaces/${namespace}/pods`, podOf(install, container, name, nodeName));
    return plane.podToken(namespace, name);
  }

  async function installed(namespace: string, props: Parameters<typeof fromProps>[0] = {}) {
    const install = fromProps({ kubeVersion, namespace, createNamespace: true, ...props });
    await plane.apply(toYaml(install.objects));
    return install;
  }

  // First, while no node port is taken.
  test('whatever synth accepts passes a strict dry run', () => expectRandomValuesToApply(plane));

  test('the size limits are those of the server', () => expectSizeLimitsToAgree(plane));

  test.each(Object.entries(SHAPES))('applies %s, with strict validation and no warning', async (_, props) => {
    const { stderr } = await plane.apply(toYaml(fromProps({ ...props, kubeVersion }).objects));
    expect(stderr).toBe('');
  });

  test('reads back text that YAML 1.1 could take for something else', async () => {
    const texts = [
      'on',
      'no',
      '1e3',
      '0755',
      '0o755',
      '0X1F',
      '1e1_0',
      '1:30',
      '=',
      '<<',
      '~',
      'a\u0085b',
      'a\u2028b',
      ' x\n\ty: z\n',
    ];
    const podAnnotations = Object.fromEntries(texts.map((text, index) => [`text-${index}`, text]));
    const deployment = (await fromValues({ scheduler: { podAnnotations } }, '--release', 'texts')).find('Deployment');
    // Not by server-side apply, where the server reads kubectl's JSON as YAML and so folds U+0085 whatever we write.
    const created = await plane.kubectl(['create', '--dry-run=server', '-o', 'json', '-f', '-'], toYaml([deployment]));
    const { spec } = JSON.parse(created.stdout);
    expect(spec.template.metadata.annotations).toMatchObject(podAnnotations);
  });

  test('Pod Security `restricted` admits the scheduler, on port 443 too, and the Jobs', async () => {
    const install = await installed('restricted', { scheduler: { port: 443 }, devicePlugin: { enabled: false } });
    expect(install.find('Namespace').metadata.labels['pod-security.kubernetes.io/enforce']).toBe('restricted');
    const create = async (pod: object) =>
      (await plane.request('POST', '/api/v1/namespaces/restricted/pods?dryRun=All', pod)).body.message ?? 'admitted';
    for (const container of [EXTENDER, 'create', 'patch'])
      expect(await create(podOf(install, container, 'pod'))).toBe('admitted');

    const plugin = podOf(fromProps({ kubeVersion }), PLUGIN, 'pod');
    expect(await create({ ...plugin, spec: { ...plugin.spec, serviceAccountName: 'hami-scheduler' } })).toMatch(
      /violates PodSecurity/,
    );
  });

  test('the real kube-scheduler loads the config, wins its Lease and schedules, under the generated account', async () => {
    const install = await installed('scheduling');
    const kubeconfig = plane.kubeconfigFor(await tokenOf(install, EXTENDER, 'scheduler', 'system-1'));
    const generated = install.find('ConfigMap', 'hami-scheduler').data['config.yaml'];
    const config = plane.write('config.yaml', `${generated}clientConnection: {kubeconfig: ${kubeconfig}}\n`);
    const scheduler = plane.spawn(binary('kube-scheduler', kubeVersion), [
      `--config=${config}`,
      `--authentication-kubeconfig=${kubeconfig}`,
      `--authorization-kubeconfig=${kubeconfig}`,
      '--bind-address=127.0.0.1',
      `--secure-port=${(await freePorts(1))[0]}`,
    ]);
    const lease = await eventually('the Lease', async () => {
      const { body } = await plane.request(
        'GET',
        '/apis/coordination.k8s.io/v1/namespaces/scheduling/leases/hami-scheduler',
      );
      return (body.spec?.renewTime > body.spec?.acquireTime || !scheduler.running) && body;
    });
    expect({ holder: lease.spec?.holderIdentity, log: scheduler.log() }).toEqual({
      holder: expect.any(String),
      log: expect.not.stringMatching(/forbidden|Unable to get configmap/i),
    });

    // It asks for no accelerator, so the extender, which is not running, is not called.
    const spec = {
      schedulerName: install.hami.schedulerName,
      serviceAccountName: 'hami-scheduler',
      tolerations: [{ operator: 'Exists' }],
      containers: [{ name: 'c', image: 'c' }],
    };
    await plane.must('PATCH', '/api/v1/nodes/system-1/status', {
      status: { allocatable: { pods: '10', cpu: '1', memory: '1Gi' } },
    });
    await plane.must('POST', '/api/v1/namespaces/scheduling/pods', { metadata: { name: 'plain' }, spec });
    const bound = () => plane.must('GET', '/api/v1/namespaces/scheduling/pods/plain').then((pod) => pod.spec.nodeName);
    expect(await eventually('the pod to be bound', bound)).toBe('system-1');

    // Left alone, it would choose the larger nodes. One has the plugin's label, and the other a plugin's pod.
    const large = { status: { allocatable: { pods: '10', cpu: '64', memory: '256Gi' } } };
    const hostname = (name: string) => ({ 'kubernetes.io/hostname': name });
    await plane.must('PATCH', '/api/v1/nodes/system-1', { metadata: { labels: hostname('system-1') } });
    const placedOn = async (container: string, name: string, nodes: string[]) => {
      const pod = podOf(install, container, name);
      const containers = [{ name: 'c', image: 'c', resources: { requests: { cpu: '100m' } } }];
      const terms = nodes.map((node) => ({ matchFields: [{ key: 'metadata.name', operator: 'In', values: [node] }] }));
      const { nodeAffinity, podAntiAffinity } = pod.spec.affinity;
      const affinity = {
        podAntiAffinity,
        nodeAffinity: { ...nodeAffinity, requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms: terms } },
      };
      const path = '/api/v1/namespaces/scheduling/pods';
      await plane.must('POST', path, { ...pod, spec: { ...spec, containers, affinity } });
      return eventually(`a node for ${name}`, async () => (await plane.must('GET', `${path}/${name}`)).spec.nodeName);
    };
    await plane.must('POST', '/api/v1/namespaces/scheduling/pods', podOf(install, PLUGIN, 'plugin', 'with-plugin'));
    for (const [name, labels] of Object.entries({ labelled: { gpu: 'on' }, 'with-plugin': {} })) {
      await plane.must('POST', '/api/v1/nodes', {
        metadata: { name, labels: { ...hostname(name), ...labels } },
        ...large,
      });
      expect(await placedOn('patch', `only-${name}`, [name])).toBe(name);
      expect(await placedOn('create', `not-${name}`, [name, 'system-1'])).toBe('system-1');
    }
    await scheduler.stop();
  });

  test("/refit: the scheduler's review of a plugin's token gives the account in its flags, and that pod's node", async () => {
    const install = await installed('refit', { release: 'gpu', devicePlugin: { numaRefit: true } });
    const pluginToken = await tokenOf(install, PLUGIN, 'plugin', 'gpu-1');
    const asScheduler = { token: await tokenOf(install, EXTENDER, 'scheduler', 'system-1') };
    // Without the built-in role, which has these rights too.
    await plane.must('DELETE', '/apis/rbac.authorization.k8s.io/v1/clusterrolebindings/gpu-hami-scheduler-kube');
    const review = (options: object) =>
      plane.request('POST', '/apis/authentication.k8s.io/v1/tokenreviews', { spec: { token: pluginToken } }, options);

    const { user } = (await review(asScheduler)).body.status;
    const flags = install.flags(EXTENDER);
    expect(user.username).toBe(
      `system:serviceaccount:${flags['--device-plugin-namespace']}:${flags['--device-plugin-service-account']}`,
    );
    const [podName] = user.extra['authentication.kubernetes.io/pod-name'];
    expect(
      (await plane.must('GET', `/api/v1/namespaces/refit/pods/${podName}`, undefined, asScheduler)).spec.nodeName,
    ).toBe('gpu-1');
    expect(user.extra['authentication.kubernetes.io/node-name']).toEqual(
      kubeVersion === '1.29.4' ? undefined : ['gpu-1'],
    );
    expect((await review({ token: pluginToken })).status).toBe(403);

    // The webhook trusts the plugin's annotations because of this answer.
    const spec = { user: user.username, groups: user.groups, resourceAttributes: { verb: 'patch', resource: 'nodes' } };
    expect(
      (await plane.must('POST', '/apis/authorization.k8s.io/v1/subjectaccessreviews', { spec }, asScheduler)).status
        .allowed,
    ).toBe(true);
  });
});
