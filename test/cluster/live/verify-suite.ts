import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { CHECK_IDS } from '../../../src/cluster/verify/report';
import { issue } from '../../support/certificates';
import { scratch } from '../../support/command';
import { parseManifests } from '../../support/hami';
import { completingJobs } from '../harness/helm';
import { ascendSuite } from './ascend-suite';
import { breakages, matching, Reasons, reasons } from './breakages';
import { CORE, HOSTS, NAMESPACE, REGISTER, RunningHami } from './running-hami';
import { ADMISSION, inputs, Live, manifests, RBAC, rulesIn } from './support';

const APPS = `/apis/apps/v1/namespaces/${NAMESPACE}`;
const WEBHOOK = `${ADMISSION}/mutatingwebhookconfigurations/hami-webhook`;
const SECRET = `${CORE}/secrets/hami-scheduler-tls`;
const policy = (suffix: string) => `${ADMISSION}/validatingadmissionpolicies/hami-device-plugin-${suffix}`;
const binding = (suffix: string) => `${ADMISSION}/validatingadmissionpolicybindings/hami-device-plugin-${suffix}`;

const REPAIR = /Run `kubectl delete job -n hami -l \S+ && kubectl apply .* && kubectl rollout restart deployment/;
const withRepair = (fault: RegExp) => new RegExp(`${fault.source}.*${REPAIR.source}`);

export function verifySuite(live: Live) {
  const hami = new RunningHami(live);
  const { repairs, edit, remove, deleteLater, expectFailures } = breakages(live);
  afterAll(() => hami.stop());
  afterEach(() => void (hami.behaviour = 'mutates'));

  const editWebhooks = (change: (entry: any) => unknown) => edit(WEBHOOK, ({ webhooks }) => webhooks.forEach(change));
  async function serve(hosts: string[], days?: number) {
    const { cert } = await issue({ by: hami.ca, hosts, days });
    await edit(SECRET, ({ data }) => (data['tls.crt'] = btoa(cert)));
  }
  const dropRule = (role: string, resource: string) =>
    edit(`${RBAC}/clusterroles/${role}`, (object) => {
      object.rules = object.rules.filter(({ resources }: any) => !resources.includes(resource));
    });

  const editScheduler = (change: (pod: any) => unknown) =>
    edit(`${APPS}/deployments/hami-scheduler`, ({ spec }) => change(spec.template.spec));
  const selectNodes = (selector: string) =>
    editScheduler(({ containers }) => containers[1].command.push(`--node-label-selector=${selector}`));
  async function removeKubeScheduler() {
    await editScheduler((pod) => {
      pod.containers.shift();
      pod.containers[0].command.push('--leader-elect=false');
    });
  }
  const offer = (node: string, allocatable: object) =>
    edit(`/api/v1/nodes/${node}/status`, ({ status }) => Object.assign(status, { capacity: allocatable, allocatable }));
  async function runMockPlugin(...nodes: string[]) {
    const all = parseManifests(await manifests([...hami.inputs, '--set', 'mockDevicePlugin.enabled=true']));
    const objects = all.filter(({ metadata }) => metadata.name.includes('mock'));
    await live.plane.apply(objects);
    repairs.push(() =>
      live.plane.kubectl(['delete', '-f', '-'], JSON.stringify({ apiVersion: 'v1', kind: 'List', items: objects })),
    );
    for (const nodeName of nodes) {
      await hami.runPod(`mock-${nodeName}`, 'daemonsets/hami-mock-device-plugin', { nodeName });
      deleteLater(`${CORE}/pods/mock-${nodeName}`);
    }
  }

  test('fails when there is no HAMi', async () => {
    await expectFailures({ installed: /No Deployment in any namespace runs HAMi's scheduler/ });
  });

  test('finds a webhook that has outlived its install, and its command removes it', async () => {
    const objects = parseManifests(await manifests(inputs('gone')));
    await live.plane.apply(objects.filter(({ kind }) => kind === 'MutatingWebhookConfiguration'));
    const report = await expectFailures({
      installed: /No Deployment/,
      'webhook-service':
        /gone-hami-webhook calls Service gone\/\S+, which does not exist, so every new GPU pod is rejected/,
    });
    await live.plane.kubectl(/`kubectl (.*?)`/.exec(report.checks[1].reason)![1].split(' '));
    await expectFailures({ installed: /No Deployment/ });
  });

  describe('on a running install', () => {
    beforeAll(() => hami.start());

    test('tries every check, and each passes', async () => {
      const report = await expectFailures({});
      expect(Object.keys(reasons(report, 'passed'))).toEqual(CHECK_IDS.filter((id) => id !== 'mock-plugin'));
      expect(reasons(report, 'not-tried')).toEqual({});
      expect(report.install).toEqual({ kind: 'Deployment', name: 'hami-scheduler', namespace: NAMESPACE });
      expect(report.nodes).toEqual([
        { name: 'gpu-1', gpus: 2 },
        { name: 'gpu-2', gpus: 1 },
      ]);
    });

    test('neither command changes any object, or prints a credential', async () => {
      const before = await live.resourceVersions();
      const verified = await live.run(['verify']);
      const compared = await live.run([
        'diff',
        ...inputs(NAMESPACE, 'scheduler.replicas=3,scheduler.networkPolicy.enabled=false'),
      ]);
      expect(before.length).toBeGreaterThan(100);
      expect(await live.resourceVersions()).toEqual(before);
      expect([verified.code, compared.code]).toEqual([0, 1]);
      expect(verified.stdout).toMatch(
        /^passed +leader +Service hami\/hami-scheduler leads to the ready pod scheduler-1\.$/m,
      );
      expect(verified.stdout).toMatch(/\n2\d passed, 0 failed, 0 not tried\n$/);
      for (const secret of [
        live.plane.tokens.admin,
        hami.served.key.split('\n')[1],
        btoa(hami.served.key).slice(60, 120),
      ]) {
        expect(JSON.stringify([verified, compared])).not.toContain(secret);
      }
    });

    const BREAKAGES: [string, () => unknown, Reasons][] = [
      [
        'a Service port that leads nowhere',
        () => edit(`${CORE}/services/hami-scheduler`, ({ spec }) => (spec.ports[0].targetPort = 8443)),
        { rules: /service-target-port/ },
      ],
      [
        'a ConfigMap that was declared as made elsewhere, and is not there',
        () =>
          edit(`${APPS}/daemonsets/hami-device-plugin`, ({ metadata, spec }) => {
            metadata.annotations['cdk8s-hami/external'] = 'ConfigMap/promised';
            spec.template.spec.volumes.push({ name: 'promised', configMap: { name: 'promised' } });
          }),
        { rules: /volume-source/ },
      ],
      [
        'a permission that the plugin needs',
        () => dropRule('hami-device-plugin-monitor', 'nodes'),
        {
          rules: /rbac-missing/,
          rights: /hami\/hami-device-plugin: It may not get, patch nodes/,
          'policy-allows-own-node': /cannot patch resource "nodes"/,
        },
      ],
      [
        'a policy that only warns',
        () => edit(binding('own-node'), ({ spec }) => (spec.validationActions = ['Warn'])),
        { 'policy-guards-own-node': /only warns/, 'policy-guards-other-nodes': /may register GPUs on Node cpu-1/ },
      ],
      [
        'a policy without a binding',
        () => remove(binding('own-pods')),
        { rules: /policy-unbound/, 'policy-guards-pods': /No policy denies it/ },
      ],
      [
        'a policy that looks whole and never fires',
        () =>
          edit(policy('own-events'), ({ spec }) => spec.matchConditions.push({ name: 'never', expression: 'false' })),
        { 'policy-guards-events': /No policy denies it/ },
      ],
      [
        'a policy that denies by failing',
        () =>
          edit(policy('own-node'), ({ spec }) => (spec.validations = [{ expression: "object.spec.missing == 'x'" }])),
        {
          'policy-allows-own-node': /may not register GPUs on its own Node/,
          'policy-guards-own-node': /is broken/,
          'policy-guards-other-nodes': /is broken/,
        },
      ],
      [
        'a plugin pod that still runs as another account',
        async () => {
          const spec = { nodeName: 'gpu-2', serviceAccountName: 'default', serviceAccount: 'default' };
          await hami.runPod('old-plugin', 'daemonsets/hami-device-plugin', spec);
          deleteLater(`${CORE}/pods/old-plugin`);
        },
        { 'refit-account': /another account: old-plugin/ },
      ],
      [
        'flags that name another account',
        () =>
          edit(`${APPS}/deployments/hami-scheduler`, ({ spec }) =>
            spec.template.spec.containers[1].command.push('--device-plugin-service-account=default'),
          ),
        {
          rules: /plugin-identity/,
          'refit-account': /flags name hami\/default, but .* runs as hami\/hami-device-plugin/,
        },
      ],
      [
        'a scheduler that may not review tokens',
        () =>
          Promise.all([
            dropRule('hami-scheduler', 'tokenreviews'),
            remove(`${RBAC}/clusterrolebindings/hami-scheduler-kube`),
          ]),
        { rules: /rbac-missing/, rights: /create tokenreviews/, 'refit-token-review': /may not create tokenreviews/ },
      ],
      [
        'a mounted CA that did not sign the certificate',
        () => issue().then(({ cert }) => edit(SECRET, ({ data }) => (data.ca = btoa(cert)))),
        { 'refit-ca': /did not sign/ },
      ],
      [
        "a certificate without the endpoint's host",
        () => serve(['127.0.0.1']),
        { rules: /certificate-names/, 'refit-ca': /not for hami-scheduler\.hami\.svc/ },
      ],
      [
        "a certificate without the webhook's host",
        () => serve([HOSTS[0]]),
        {
          rules: /certificate-names/,
          'ca-bundle': withRepair(/not for 127\.0\.0\.1.*kubectl delete secret hami-scheduler-tls/),
        },
      ],
      ['a certificate that is about to expire', () => serve(HOSTS, 3), { 'certificate-expiry': /expires on \d{4}-/ }],
      [
        'a Secret that was never made',
        () => remove(SECRET),
        {
          'refit-ca': /does not exist/,
          'ca-bundle': withRepair(/does not exist/),
          'certificate-expiry': /does not exist/,
        },
      ],
      [
        'a caBundle of another CA',
        async () => {
          const other = btoa((await issue()).cert);
          return editWebhooks(({ clientConfig }) => (clientConfig.caBundle = other));
        },
        { 'ca-bundle': withRepair(/did not sign/), 'webhook-answers': /No GPU pod can be created: .*x509/ },
      ],
      [
        'no caBundle, behind a webhook that fails open',
        () =>
          editWebhooks((entry) =>
            Object.assign(entry, { failurePolicy: 'Ignore' }, { clientConfig: { url: entry.clientConfig.url } }),
          ),
        {
          'ca-bundle': withRepair(/holds no certificate/),
          'gpu-pod': /admitted untouched/,
          'webhook-answers': /fails open/,
        },
      ],
      [
        'a webhook that answers and changes nothing',
        () => (hami.behaviour = 'ignores'),
        { 'gpu-pod': /untouched, with the scheduler default-scheduler/, 'webhook-answers': /skips the pod/ },
      ],
      [
        'no webhook',
        () => remove(WEBHOOK),
        { rules: /certgen-target/, 'gpu-pod': /untouched/, 'webhook-answers': withRepair(/configuration is missing/) },
      ],
      [
        'no leader',
        () =>
          edit(`${CORE}/pods/scheduler-1`, ({ metadata }) => (metadata.labels['hami.io/scheduler-role'] = 'follower')),
        { leader: /has no leader/ },
      ],
      [
        'a leader that is not ready',
        () => edit(`${CORE}/pods/scheduler-1/status`, ({ status }) => (status.conditions[0].status = 'False')),
        { leader: /scheduler-1, which is not ready/ },
      ],
      [
        'two leaders',
        () => hami.runLeader('scheduler-2').then(() => deleteLater(`${CORE}/pods/scheduler-2`)),
        { leader: /several leaders/ },
      ],
      [
        'a Service without endpoints',
        async () => {
          const slices = `/apis/discovery.k8s.io/v1/namespaces/${NAMESPACE}/endpointslices`;
          const metadata = { name: 'empty', labels: { 'kubernetes.io/service-name': 'hami-scheduler' } };
          await live.plane.must('POST', slices, { metadata, addressType: 'IPv4', endpoints: [] });
          deleteLater(`${slices}/empty`);
        },
        { leader: /no ready endpoint/ },
      ],
      [
        'a selector that matches no node',
        () =>
          edit(`${APPS}/daemonsets/hami-device-plugin`, ({ spec }) => (spec.template.spec.nodeSelector.pool = 'gpu')),
        { 'plugin-nodes': /No node matches gpu=on,pool=gpu/ },
      ],
      [
        'a taint that the plugin does not tolerate',
        () =>
          edit('/api/v1/nodes/gpu-2', ({ spec }) => {
            spec.taints = ['nvidia.com/gpu', 'dedicated'].map((key) => ({ key, effect: 'NoSchedule' }));
          }),
        { 'plugin-nodes': /off gpu-2 \(dedicated\)/ },
      ],
      [
        'a node without registered GPUs',
        () => edit('/api/v1/nodes/gpu-2', ({ metadata }) => delete metadata.annotations[REGISTER]),
        { 'registered-gpus': /No GPUs are registered on gpu-2\./ },
      ],
      [
        'a plugin that registered its GPUs and then crashed',
        () => edit(`${CORE}/pods/plugin-gpu-2/status`, ({ status }) => (status.conditions[0].status = 'False')),
        { 'registered-gpus': /on gpu-2, but no plugin is ready there/ },
      ],
      [
        'a plugin that was deleted',
        async () => {
          await remove(`${APPS}/daemonsets/hami-device-plugin`);
          await offer('gpu-1', { 'nvidia.com/gpu': '0' });
        },
        { 'node-capacity': /no device plugin, and no node offers/, rules: /selector-matches-nothing/ },
      ],
      [
        'a RuntimeClass that the webhook gives and the cluster lacks',
        () => (hami.behaviour = 'names a RuntimeClass'),
        { 'gpu-pod': /given the RuntimeClass missing, which does not exist/ },
      ],
      [
        "another install's webhook without its Service",
        async () => {
          const { webhooks, ...configuration } = await live.plane.must('GET', WEBHOOK);
          const clientConfig = { service: { name: 'old', namespace: 'old' } };
          // It matches no pod, so that nothing is dialled.
          const entry = {
            ...webhooks[0],
            clientConfig,
            objectSelector: { matchLabels: { never: 'set' } },
            namespaceSelector: {},
          };
          await live.plane.apply([{ ...configuration, metadata: { name: 'old' }, webhooks: [entry] }]);
          deleteLater(`${ADMISSION}/mutatingwebhookconfigurations/old`);
        },
        { 'webhook-service': /calls Service old\/old.*`kubectl delete mutatingwebhookconfiguration old`/ },
      ],
      [
        'a nodeLabelSelector that no GPU node matches',
        () => selectNodes('pool=a100'),
        {
          'scheduler-nodes':
            /only nodes with pool=a100, and no GPU node \(gpu-1, gpu-2\).*scheduler\.nodeLabelSelector/,
        },
      ],
      [
        'a scheduler name that nothing answers to',
        removeKubeScheduler,
        { 'kube-scheduler': /Nothing answers to the scheduler name hami-scheduler.*scheduler\.kubeScheduler\.enabled/ },
      ],
      [
        'a mock plugin whose list is too long for the kubelet',
        async () => {
          await runMockPlugin('gpu-1', 'gpu-2');
          const cards = JSON.stringify(Array(8).fill({ devmem: 40960 }));
          await edit('/api/v1/nodes/gpu-1', ({ metadata }) => (metadata.annotations[REGISTER] = cards));
          await offer('gpu-1', { 'nvidia.com/gpu': '80', 'nvidia.com/gpumem': '0', 'nvidia.com/gpucores': '800' });
        },
        { 'node-capacity': /0 nvidia\.com\/gpumem on gpu-1,.*327,680 MiB.*memoryFactor to 3 or more/ },
      ],
      [
        'a mock plugin that is crashing, and ready for the moment',
        async () => {
          await runMockPlugin('gpu-1', 'gpu-2');
          const state = { running: { startedAt: new Date(Date.now() + 600_000).toISOString() } };
          const containerStatuses = [{ name: 'hami-mock-dp-cntr', state, lastState: { terminated: { exitCode: 2 } } }];
          await live.plane.must('PATCH', `${CORE}/pods/mock-gpu-2/status`, { status: { containerStatuses } });
        },
        { 'mock-plugin': /crashing on gpu-2.*kubectl logs --previous mock-gpu-2 -n hami/ },
      ],
    ];

    test.each(BREAKAGES)('reports %s', async (_, breakIt, expected) => {
      await breakIt();
      await expectFailures(expected);
    });

    test('each check is among those that were broken', () => {
      const broken = new Set(['installed', ...BREAKAGES.flatMap(([, , expected]) => Object.keys(expected))]);
      expect([...broken].sort()).toEqual([...CHECK_IDS].sort());
    });

    test('passes a selector that leaves some GPU nodes out, and a scheduler of that name elsewhere', async () => {
      await edit('/api/v1/nodes/gpu-1', ({ metadata }) => (metadata.labels.pool = 'a100'));
      await selectNodes('pool=a100,gpu=on');
      await removeKubeScheduler();
      const labels = { app: 'batch' };
      const containers = [{ name: 'a', image: 'example.com/batch', args: ['--scheduler-name=hami-scheduler'] }];
      const spec = { selector: { matchLabels: labels }, template: { metadata: { labels }, spec: { containers } } };
      await live.plane.must('POST', `${APPS}/deployments`, { metadata: { name: 'batch' }, spec });
      deleteLater(`${APPS}/deployments/batch`);
      await hami.runPod('batch', 'deployments/batch', { nodeName: 'cpu-1' }, { 'hami.io/webhook': 'ignore' });
      deleteLater(`${CORE}/pods/batch`);
      expect(reasons(await expectFailures({}), 'passed')).toMatchObject({
        'scheduler-nodes': 'pool=a100,gpu=on selects 1 GPU node. It leaves out gpu-2.',
        'kube-scheduler': 'Deployment hami/batch answers to hami-scheduler.',
      });
    });

    test('reports a certificate that has expired', async () => {
      const later = `const now = Date.now; Date.now = () => now() + 400 * 86400000;`;
      const env = { NODE_OPTIONS: `--require ${JSON.stringify(join(scratch({ 'later.js': later }), 'later.js'))}` };
      await expectFailures({ 'certificate-expiry': /expired on/ }, [], env);
    });

    test('lets pass what is meant: a short life that cert-manager renews, an opted-out namespace, a denial', async () => {
      await serve(HOSTS, 3);
      await edit(SECRET, ({ metadata }) => (metadata.annotations = { 'cert-manager.io/certificate-name': 'hami' }));
      await edit('/api/v1/namespaces/default', ({ metadata }) => (metadata.labels['hami.io/webhook'] = 'ignore'));
      hami.behaviour = 'denies';
      const report = await expectFailures({});
      expect(reasons(report, 'passed')['gpu-pod']).toBe(
        'A pod in hami that asks for nvidia.com/gpu is rejected, and not admitted untouched.',
      );
    });

    test('does not count a refusal for another cause, or a finding about another workload', async () => {
      const rival = await live.plane.must('GET', `${CORE}/services/hami-scheduler`);
      const spec = { ports: [{ port: 80 }], selector: { app: 'nothing' } };
      await live.plane.must('POST', `${CORE}/services`, { ...rival, metadata: { name: 'unrelated' }, spec });
      deleteLater(`${CORE}/services/unrelated`);
      const report = await expectFailures({}, ['--pod-namespace', 'missing']);
      expect(reasons(report, 'not-tried')).toEqual(
        matching({ 'gpu-pod': /another cause: .*not found/, 'webhook-answers': /another cause/ }),
      );
      expect(JSON.stringify(report.findings)).not.toContain('unrelated');
    });

    test('what a reader may not do is not tried, and never passed', async () => {
      const report = await live.json(['verify'], 'reader');
      const [review, impersonate, secret, pod] = [
        /create subjectaccessreviews/,
        /impersonate/,
        /get secrets/,
        /create pods/,
      ];
      const policies = CHECK_IDS.filter((id) => id.startsWith('policy-')).map((id) => [id, impersonate]);
      expect(reasons(report, 'not-tried')).toEqual(
        matching({
          ...Object.fromEntries(policies),
          ...{ rules: secret, 'refit-ca': secret, 'ca-bundle': secret, 'certificate-expiry': secret },
          ...{ rights: review, 'refit-token-review': review, 'gpu-pod': pod, 'webhook-answers': pod },
        }),
      );
      expect([report.code, reasons(report, 'failed')]).toEqual([0, {}]);
    });

    test('the permissions that the manual lists are enough for every check', async () => {
      await live.grant('stranger', rulesIn('live-cluster.md'));
      deleteLater(`${RBAC}/clusterrolebindings/stranger`);
      await live.settled(async () => {
        const report = await live.json(['verify'], 'stranger');
        expect(report.checks.filter(({ status }: any) => status !== 'passed')).toEqual([]);
      });
    });

    test("an unseen CA and an unseen plugin's account are not tried", async () => {
      const rules = rulesIn('live-cluster.md').map((rule) => ({
        ...rule,
        apiGroups: rule.apiGroups.filter((group: string) => group !== 'admissionregistration.k8s.io'),
        resources: rule.resources.filter((resource: string) => resource !== 'daemonsets'),
      }));
      await live.grant('stranger', rules);
      deleteLater(`${RBAC}/clusterrolebindings/stranger`);
      await live.settled(async () => {
        expect(reasons(await live.json(['verify'], 'stranger'), 'not-tried')).toMatchObject({
          'certificate-expiry': 'You may not list mutatingwebhookconfigurations.',
          rights: "The plugin's account: You may not list daemonsets.",
        });
      });
    });

    test('passes when the certificate Jobs are done and their permissions are gone, as after a Helm hook', async () => {
      await completingJobs(live.plane, sleep(200));
      await remove(`${RBAC}/clusterrolebindings/hami-admission`);
      await remove(`${RBAC}/namespaces/${NAMESPACE}/rolebindings/hami-admission`);
      const report = await expectFailures({});
      expect(report.checks.filter(({ id }: any) => id === 'rights')).toHaveLength(2);
    });

    test('a caller without any permission gets one line', async () => {
      expect(await live.run(['verify', '-n', NAMESPACE], 'stranger')).toEqual({
        code: 2,
        stdout: '',
        stderr: 'error: You may not list deployments in hami (403). Ask for that permission, or use another context.\n',
      });
    });

    test("tells two installs apart, and finds the gaps of one that is set up like upstream's", async () => {
      const settings =
        'admissionPolicies.enabled=false,scheduler.admissionWebhook.failurePolicy=Ignore,schedulerName=plain';
      const plain = await manifests([...inputs('plain', settings), '--hami-version', '2.10']);
      await live.createNamespace('plain');
      await remove(WEBHOOK);
      await live.plane.apply(plain);
      repairs.push(() => live.plane.kubectl(['delete', '--wait=false', '-f', '-'], plain));

      const { code, stderr } = await live.run(['verify']);
      expect([code, stderr]).toEqual([
        2,
        expect.stringContaining('-n hami --release hami, or -n plain --release plain.'),
      ]);
      const report = await live.json(['verify', '--release', 'plain']);
      expect(reasons(report, 'failed')).toMatchObject(
        matching({ 'policy-guards-own-node': /No policy denies it/, 'gpu-pod': /untouched/, leader: /no leader/ }),
      );
      expect(reasons(report, 'not-tried')['refit-ca']).toBe('This version of HAMi has no /refit.');
      expect(report.findings.map(({ rule }: any) => rule)).toEqual(
        expect.arrayContaining(['agent-unconfined', 'resource-offered-twice']),
      );
    });

    describe('with the Ascend plugin', () => ascendSuite(live, hami));
  });
}
