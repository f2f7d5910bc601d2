import { setTimeout as sleep } from 'node:timers/promises';
import { issue } from '../../support/certificates';
import { cli } from '../../support/command';
import { parseManifests, SOME_CA } from '../../support/hami';
import { defineCustomKinds } from '../harness/custom-kinds';
import { completingJobs } from '../harness/helm';
import { ADMISSION, inputs, Live, manifests, RBAC } from './support';

const names = (refs: any[]) => refs.map((ref) => `${(ref.object ?? ref).kind} ${(ref.object ?? ref).name}`);
const paths = ({ changed }: any) =>
  changed.flatMap(({ object, fields }: any) => fields.map(({ path }: any) => `${object.kind} ${path}`));
const NOTHING = { code: 0, stdout: 'No differences.\n' };

/** As many kinds and defaults as one install can have. */
const RICH = [
  'createNamespace=true,scheduler.replicas=2,scheduler.livenessProbe=true,mockDevicePlugin.enabled=true,devices.nvidia.memoryFactor=10',
  'scheduler.networkPolicy.enabled=true,scheduler.networkPolicy.apiServerCidrs={192.0.2.0/28}',
  'scheduler.extender.resources.limits.cpu=0.5,scheduler.extender.resources.limits.memory=1024Mi',
  'devicePlugin.service.type=NodePort,devicePlugin.numaRefit.enabled=true',
  'devices.nvidia.enableNumaTopology=true',
  'devices.nvidia.runtimeClassName=rich,devices.nvidia.createRuntimeClass=true',
];

export function diffSuite(live: Live) {
  const diff = (args: string[], user?: string) => live.json(['diff', ...args], user);
  async function install(release: string, settings: string[], ...flags: string[]) {
    await live.createNamespace(release);
    await live.plane.apply(await manifests(inputs(release, ...settings)), ...flags);
  }

  test('before a first install all is new, and a missing namespace or CRD is a refusal', async () => {
    const args = inputs('first', 'scheduler.certManager.enabled=true');
    const report = await diff(args);
    expect(names(report.added)).toEqual(
      parseManifests(await manifests(args)).map(({ kind, metadata }) => `${kind} ${metadata.name}`),
    );
    const [namespace, ...refused] = report.summary.refused;
    expect(namespace).toEqual({
      object: { kind: 'Namespace', name: 'first' },
      message: expect.stringContaining('does not exist'),
    });
    expect(new Set(refused.map(({ message }: any) => message.replace(/\. .*/, '')))).toEqual(
      new Set(['Issuer', 'Certificate'].map((kind) => `The cluster has no ${kind} in cert-manager.io/v1`)),
    );
    expect([report.code, report.changed, report.summary.leftOver]).toEqual([1, [], []]);
  });

  test('a missing namespace is no refusal when the manifests hold it', async () => {
    expect((await diff(inputs('first', 'createNamespace=true'))).summary.refused).toEqual([]);
  });

  describe('after an apply', () => {
    const args = inputs('rich', ...RICH);
    beforeAll(async () => {
      await live.plane.apply(await manifests(args), '--field-manager=pipeline');
      await live.injectCa('rich-hami-webhook', SOME_CA);
      await live.plane.kubectl(['rollout', 'restart', 'deployment/rich-hami-scheduler', '-n', 'rich']);
      await live.plane.kubectl(['annotate', 'service/rich-hami-scheduler', '-n', 'rich', 'example.com/owner=ops']);
    });

    test('nothing differs, whatever the server and others have added', async () => {
      expect(await live.run(['diff', ...args])).toMatchObject(NOTHING);
    });

    test('nothing differs for a caller who may only read, and the report says how it knows', async () => {
      const report = await diff(args, 'reader');
      expect([report.code, paths(report)]).toEqual([0, []]);
      expect(report.notes).toEqual([
        expect.stringMatching(/^You may not write \d+ of the objects/),
        expect.stringMatching(/^You may not get secrets .* would not show/),
      ]);
    });

    test("offline, every default of the server's is known", async () => {
      const saved = await live.plane.kubectl(['get', '-f', '-', '-o', 'yaml'], await manifests(args));
      const { stdout } = await cli(['diff', ...args, '--against', '-', '--format', 'json'], saved.stdout);
      expect(paths(JSON.parse(stdout))).toEqual(['Service metadata.annotations["example.com/owner"]']);
      expect(JSON.parse(stdout).notes).toEqual([]);
    });

    test('the summary says what a change costs, and it is what the apply then does', async () => {
      const next = inputs(
        'rich',
        ...RICH.filter((setting) => !/networkPolicy|NodePort/.test(setting)),
        'devicePlugin.reportNodeCapacity=true,scheduler.patch.imageNew.tag=v1.7.0',
      );
      const report = await diff(next);
      expect(names(report.summary.restarts)).toEqual(['DaemonSet rich-hami-device-plugin']);
      expect(report.summary.rights).toEqual([
        { account: 'rich/rich-hami-device-plugin', gained: ['patch nodes/status'], lost: [] },
      ]);
      expect(report.summary.nodePorts).toMatchObject([{ change: 'closes', nodePort: 31992 }]);
      expect(report.summary.leftOver.map(({ kind }: any) => kind)).toEqual(['Job', 'Job', 'NetworkPolicy']);
      expect(report.added.map(({ kind }: any) => kind)).toEqual(['Job', 'Job']);
      // Only the manager that set a field can remove it.
      expect(paths(report)).toContain(
        'DaemonSet spec.template.spec.containers[name=device-plugin].env[name=HAMI_SCHEDULER_ENDPOINT]',
      );

      const before = await live.resourceVersions();
      await live.plane.apply(await manifests(next), '--field-manager=pipeline');
      const written = (await live.resourceVersions()).filter((line) => !before.includes(line));
      expect(written.map((line) => line.replace(/ \S*\/(\S+) \d+$/, ' $1')).sort()).toEqual(
        names([...report.added, ...report.changed]).sort(),
      );

      for (const { kind, name } of report.summary.leftOver)
        await live.plane.kubectl(['delete', kind, name, '-n', 'rich']);
      expect(await live.run(['diff', ...next])).toMatchObject(NOTHING);
    });
  });

  test("after a client-side apply too: a NetworkPolicy keeps its peers, and others' fields stay", async () => {
    const settings = [
      'scheduler.networkPolicy.enabled=true,scheduler.certManager.enabled=true,prometheus.enabled=true',
    ];
    const withCidr = (cidr: string) =>
      inputs('client', ...settings, `scheduler.networkPolicy.apiServerCidrs={${cidr}}`);
    await Promise.all([defineCustomKinds(live.plane), live.createNamespace('client')]);
    await live.plane.kubectl(['apply', '-f', '-'], await manifests(withCidr('192.0.2.0/28')));
    await live.injectCa('client-hami-webhook', SOME_CA);
    await live.plane.kubectl(['set', 'env', 'daemonset/client-hami-device-plugin', '-n', 'client', 'BY_HAND=1']);
    await live.plane.kubectl(['annotate', 'service/client-hami-scheduler', '-n', 'client', 'example.com/owner=ops']);
    expect(await live.run(['diff', ...withCidr('192.0.2.0/28')])).toMatchObject(NOTHING);

    // verify must not take another release's webhook or plugin for this one's.
    const { findings, checks } = await live.json(['verify', '--release', 'client', '--pod-namespace', 'missing']);
    expect(checks.filter(({ id }: any) => id === 'rights')).toHaveLength(2);
    expect(findings.filter(({ rule }: any) => /tls|certificate|webhook|monitor|blocked/.test(rule))).toEqual([]);

    const { changed } = await diff(withCidr('192.0.2.16/28'));
    expect(names(changed)).toEqual(['NetworkPolicy client-hami-scheduler']);
    expect(JSON.stringify(changed[0].fields)).toMatch(/"before".*192\.0\.2\.0\/28.*"after".*192\.0\.2\.16\/28/);
  });

  test('names what the server will refuse, and its ways round work', async () => {
    const objects = parseManifests(await manifests(inputs('old')));
    const find = (kind: string, name = '') =>
      objects.find((object) => object.kind === kind && object.metadata.name.includes(name));
    find('ClusterRoleBinding').roleRef.name = 'cluster-admin';
    delete find('DaemonSet').spec.selector.matchLabels['app.kubernetes.io/name'];
    find('Job').spec.template.spec.containers[0].image = 'example.com/certgen:1';
    await live.createNamespace('old');
    await live.plane.apply(objects);
    const spec = { type: 'NodePort', ports: [{ port: 80, nodePort: 31500 }] };
    await live.plane.must('POST', '/api/v1/namespaces/old/services', { metadata: { name: 'squatter' }, spec });

    const { summary } = await diff(
      inputs('old', 'devicePlugin.service.type=NodePort,devicePlugin.service.httpPort=31500'),
    );
    expect(summary.immutable.map(({ object, path }: any) => `${object.kind} ${path}`)).toEqual([
      'ClusterRoleBinding roleRef',
      'DaemonSet spec.selector',
      'Job spec.template',
    ]);
    expect(summary.refused).toMatchObject([
      { object: { kind: 'Service' }, message: expect.stringContaining('already allocated') },
    ]);
    expect(summary.rights[0].lost[0]).toBe('everything');

    const wanted = await manifests(inputs('old'));
    await expect(live.plane.apply(wanted)).rejects.toThrow(
      /cannot change roleRef.*field is immutable.*field is immutable/s,
    );
    for (const { remedy } of summary.immutable) await live.plane.kubectl(/`kubectl (.*?)`/.exec(remedy)![1].split(' '));
    await live.plane.apply(wanted);
    await live.injectCa('old-hami-webhook', SOME_CA);
    expect(await live.run(['diff', ...inputs('old')])).toMatchObject(NOTHING);
  });

  test('drift by hand shows, and the Jobs that Argo CD has cleared away do not', async () => {
    await install('argo', [], '--field-manager=argocd-controller');
    await live.injectCa('argo-hami-webhook', SOME_CA);
    await live.plane.kubectl(['delete', 'jobs', '--all', '-n', 'argo']);
    await live.plane.must('PATCH', '/apis/apps/v1/namespaces/argo/deployments/argo-hami-scheduler', {
      spec: { replicas: 0 },
    });
    await live.plane.must('DELETE', `${RBAC}/clusterrolebindings/argo-hami-scheduler-volume`);
    const report = await diff([...inputs('argo'), '--kube-version', 'v1.33.4']);
    expect(names(report.added)).toEqual(['ClusterRoleBinding argo-hami-scheduler-volume']);
    expect(report.changed.find(({ object }: any) => object.kind === 'Deployment').fields).toContainEqual({
      path: 'spec.replicas',
      before: 0,
      after: 1,
    });
    expect(report.notes).toEqual([expect.stringContaining('for Kubernetes v1.33.4, but the cluster runs v1.34.3')]);
    expect(report.summary.outages).toMatchObject([
      { id: 'tls-secret', remedy: expect.stringContaining('`argocd app sync APP') },
    ]);
  });

  describe('a webhook that an apply alone does not restore', () => {
    const args = inputs('tls');
    const WEBHOOK = `${ADMISSION}/mutatingwebhookconfigurations/tls-hami-webhook`;
    const SECRETS = '/api/v1/namespaces/tls/secrets';
    const finishJobs = () => completingJobs(live.plane, sleep(200));
    /** Does the work of both certificate Jobs, and gives the new CA. */
    async function issueCertificate() {
      const ca = await issue();
      const { cert } = await issue({ by: ca, hosts: ['tls-hami-scheduler.tls.svc'] });
      await live.plane.apply([
        {
          apiVersion: 'v1',
          kind: 'Secret',
          metadata: { name: 'tls-hami-scheduler-tls', namespace: 'tls' },
          data: { 'tls.crt': btoa(cert) },
        },
      ]);
      return ca.cert;
    }
    async function expectOutage(outage: { id: string; when?: string }, message: RegExp, changed = args) {
      const report = await diff(changed);
      expect([report.code, report.summary.outages]).toMatchObject([
        1,
        [{ when: 'now', ...outage, message: expect.stringMatching(message) }],
      ]);
      expect(report.summary.outages[0].remedy).toContain('`kubectl delete job -n tls -l ');
    }
    beforeAll(() => install('tls', []));

    test('an empty caBundle is a note while the Jobs are at work', async () => {
      expect(await diff(args)).toMatchObject({
        code: 0,
        notes: [expect.stringMatching(/holds no certificate\. Until the certificate Job/)],
      });
      await live.injectCa('tls-hami-webhook', await issueCertificate());
      await finishJobs();
      expect(await live.run(['diff', ...args])).toMatchObject(NOTHING);
    });

    test('a host that the certificate lacks, before the apply', async () => {
      const url = ['enabled=true', 'host=127.0.0.1', 'port=31555'].map(
        (each) => `scheduler.admissionWebhook.customURL.${each}`,
      );
      const next = inputs('tls', 'scheduler.service.type=NodePort,scheduler.service.schedulerPort=31555', ...url);
      await expectOutage({ id: 'certificate-names', when: 'after-apply' }, /is not for 127\.0\.0\.1/, next);
    });

    test('a deleted Secret, and a caBundle that is stale beside a new one', async () => {
      await live.plane.must('DELETE', `${SECRETS}/tls-hami-scheduler-tls`);
      await expectOutage({ id: 'tls-secret' }, /tls-hami-scheduler-tls does not exist/);
      await issueCertificate();
      await expectOutage({ id: 'ca-bundle' }, /did not sign the certificate.*every new GPU pod is rejected/);
    });

    test('a deleted configuration, and its empty caBundle after the next apply', async () => {
      await live.plane.must('DELETE', WEBHOOK);
      await expectOutage({ id: 'webhook-missing' }, /configuration is missing/);
      await live.plane.apply(await manifests(args));
      await expectOutage({ id: 'ca-bundle' }, /holds no certificate/);
    });
  });

  test('a caller without any right gets one line', async () => {
    const { code, stdout, stderr } = await live.run(['diff', ...inputs('rich')], 'stranger');
    expect([code, stdout, stderr]).toEqual([
      2,
      '',
      expect.stringMatching(/^error: You may not get \w+ "rich-hami-.*\(403\)\. .*\n$/),
    ]);
  });
}
