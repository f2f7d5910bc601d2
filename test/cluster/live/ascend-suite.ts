import { parseManifests } from '../../support/hami';
import { breakages, Reasons, reasons } from './breakages';
import { CORE, NAMESPACE, RunningHami } from './running-hami';
import { ADMISSION, Live, manifests, RBAC, rulesIn } from './support';

const PLUGIN = 'hami-ascend-device-plugin';
const DAEMON_SET = `/apis/apps/v1/namespaces/${NAMESPACE}/daemonsets/${PLUGIN}`;
const NODE = '/api/v1/nodes/npu-1';
const REGISTER = 'hami.io/node-register-Ascend910B3';
const NPUS = JSON.stringify([0, 1, 2, 3].map((index) => ({ id: `NPU-${index}`, type: 'Ascend910B3', health: true })));
const ASCEND = 'devices.ascend.enabled=true,devices.ascend.plugin.enabled=true';

/** Adds the plugin to the running install, with the Node and the pod that it would make. */
export function ascendSuite(live: Live, hami: RunningHami) {
  const { edit, remove, deleteLater, expectFailures } = breakages(live);
  const both = () => [...hami.inputs, '--set', ASCEND];
  const offer = (allocatable: object) =>
    edit(`${NODE}/status`, ({ status }) => Object.assign(status, { capacity: allocatable, allocatable }));
  const policy = (kind: string, suffix: string) => `${ADMISSION}/${kind}/${PLUGIN}-${suffix}`;
  const linesOf = ({ checks }: any, wanted: string) =>
    checks.filter(({ id }: any) => id === wanted).map(({ status, reason }: any) => `${status}: ${reason}`);

  beforeAll(async () => {
    await live.plane.apply(await manifests(both()), '--force-conflicts');
    await live.plane.must('POST', '/api/v1/nodes', {
      metadata: { name: 'npu-1', labels: { ascend: 'on' }, annotations: { [REGISTER]: NPUS } },
    });
    await hami.runPod('ascend-npu-1', `daemonsets/${PLUGIN}`, { nodeName: 'npu-1' });
  });

  test("probes both plugins, with the manual's permissions", async () => {
    await live.grant('stranger', rulesIn('live-cluster.md'));
    deleteLater(`${RBAC}/clusterrolebindings/stranger`);
    await live.settled(async () => {
      const report = await live.json(['verify'], 'stranger');
      expect(report.checks.filter(({ status }: any) => status !== 'passed')).toMatchObject([
        { id: 'policy-guards-events', status: 'not-tried', reason: expect.stringContaining('no RBAC permission') },
      ]);
      expect(report.nodes.slice(1)).toEqual([
        { name: 'gpu-2', gpus: 1 },
        { name: 'npu-1', gpus: 4, plugin: 'ascend' },
      ]);
      expect(linesOf(report, 'registered-gpus')[1]).toBe('passed: npu-1 has 4 NPUs.');
      expect(linesOf(report, 'gpu-pod')[1]).toMatch(
        /asks for huawei\.com\/Ascend\S+ gets the scheduler hami-scheduler/,
      );
      expect(linesOf(report, 'rights').join()).toContain(`hami/${PLUGIN}: It may make`);
    });
  });

  test.each<[string, () => Promise<unknown>, Reasons]>([
    [
      'a node that has not registered, and a policy that only warns',
      async () => {
        await edit(NODE, ({ metadata }) => delete metadata.annotations[REGISTER]);
        await edit(
          policy('validatingadmissionpolicybindings', 'own-pods'),
          ({ spec }) => (spec.validationActions = ['Warn']),
        );
      },
      { 'registered-gpus': /No NPUs are registered on npu-1/, 'policy-guards-pods': /Ascend plugin .* only warns/ },
    ],
    [
      'a pod that is not ready, and a kubelet that offers 0',
      async () => {
        await edit(`${CORE}/pods/ascend-npu-1/status`, ({ status }) => (status.conditions[0].status = 'False'));
        await offer({ 'huawei.com/Ascend910B3': '0' });
      },
      {
        'registered-gpus': /no Ascend plugin is ready there/,
        'node-capacity': /offers 0 huawei\.com\/Ascend910B3 on npu-1/,
      },
    ],
    [
      'a chip that the scheduler does not know, and a missing permission',
      async () => {
        await edit(NODE, ({ metadata }) => (metadata.annotations = { 'hami.io/node-register-Ascend999': NPUS }));
        await edit(`${RBAC}/clusterroles/${PLUGIN}`, ({ rules }) => (rules[0].verbs = ['get', 'patch', 'watch']));
      },
      {
        'registered-gpus': /no commonWord for the NPUs on npu-1 \(Ascend999\)/,
        rules: /rbac-missing/,
        rights: /ascend-device-plugin: It may not list pods/,
      },
    ],
    [
      'a policy that denies the annotation without a domain, and so the whole registration',
      () =>
        edit(policy('validatingadmissionpolicies', 'own-node'), ({ spec }) =>
          spec.validations.push({ expression: "!('hami-vnpu-core' in object.metadata.annotations)" }),
        ),
      { 'policy-allows-own-node': /Ascend plugin on npu-1 may not register NPUs on its own Node/ },
    ],
  ])('reports %s', async (_, breakIt, expected) => {
    await breakIt();
    await expectFailures(expected);
  });

  test('does not demand policies of a plugin that is installed separately', async () => {
    const original = await live.plane.must('GET', DAEMON_SET);
    const labels = { app: 'ascend' };
    const template = { metadata: { labels }, spec: original.spec.template.spec };
    await remove(DAEMON_SET);
    await live.plane.must('POST', DAEMON_SET.replace(`/${PLUGIN}`, ''), {
      metadata: { name: PLUGIN },
      spec: { selector: { matchLabels: labels }, template },
    });
    deleteLater(DAEMON_SET);
    await edit(`${CORE}/pods/ascend-npu-1`, ({ metadata }) => Object.assign(metadata.labels, labels));
    for (const { kind, metadata } of parseManifests(await manifests(both()))) {
      if (kind.startsWith('ValidatingAdmissionPolicy') && metadata.name.startsWith(PLUGIN))
        await remove(`${ADMISSION}/${kind.toLowerCase().replace(/y$/, 'ie')}s/${metadata.name}`);
    }
    await live.settled(async () => {
      const report = await expectFailures({});
      expect(reasons(report, 'not-tried')['policy-guards-own-node']).toContain('is installed separately');
    });
  });

  // Last, since it takes the NVIDIA plugin away for good.
  test('passes an install without the NVIDIA plugin', async () => {
    const only = [...both(), '--set', 'devicePlugin.enabled=false,devicePlugin.numaRefit.enabled=false'];
    await live.plane.apply(await manifests(only), '--force-conflicts');
    const { summary } = await live.json(['diff', ...only]);
    for (const { kind, name, namespace = NAMESPACE } of summary.leftOver) {
      await live.plane.kubectl(['delete', '-n', namespace, kind, name]);
    }
    // A 0 of another chip is in no pod's way.
    await offer({ 'huawei.com/Ascend910B3': '16', 'huawei.com/Ascend310P': '0' });
    const report = await expectFailures({});
    expect(Object.keys(reasons(report, 'not-tried'))).toEqual(['policy-guards-events', 'refit-account', 'refit-ca']);
    expect(report.nodes).toEqual([{ name: 'npu-1', gpus: 4, plugin: 'ascend' }]);
  });
}
