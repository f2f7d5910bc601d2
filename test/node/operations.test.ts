// The commands of docs/operations.md, as they stand there. Each test starts from where the one before it ended.
import { blocksIn } from '../support/pages';
import { podPath } from './harness/api';
import { cluster, NODE_PATH } from './harness/cluster';
import { SHARE } from './harness/pods';
import { expectGpuPodToRun, probeThrough, WEBHOOK_PATH } from './harness/probe';
import { commandsUnder, Reader } from './harness/reader';
import { HANDSHAKES } from './stand-ins/annotations';

const PAGE = 'docs/operations.md';
const SECRET_PATH = '/api/v1/namespaces/kube-system/secrets/hami-scheduler-tls';
const [VARIABLES, REVIEW, UPGRADE, , RECOVER, ROTATE, UNINSTALL, CLEAN_UP, ...UNKNOWN] = blocksIn(PAGE, 'sh');

const reader = new Reader({ 'values.yaml': 'global: { imageTag: v2.10.0 }' }, VARIABLES);
const DIFF = 'cdk8s-hami diff -f values.yaml --kube-version "$KUBE_VERSION"';
const certificate = async () => (await cluster.api.must('GET', SECRET_PATH)).data['tls.crt'];

/** Both commands name the fault, and the very command that the page gives. */
async function expectFault(fault: RegExp): Promise<void> {
  const repair = RECOVER.replaceAll('"$NAMESPACE"', 'kube-system')
    .replace(/\s*\\?\n\s*/g, ' ')
    .trim();
  for (const command of [DIFF, 'cdk8s-hami verify']) {
    const report = (await reader.run(command, 1)).replace(/\s+/g, ' ');
    expect(report).toMatch(fault);
    expect(report).toContain(repair);
  }
}

async function expectHealthy(): Promise<void> {
  await cluster.ready();
  await expectGpuPodToRun();
  expect(await reader.run(DIFF)).toBe('No differences.\n');
  await reader.run('cdk8s-hami verify');
}

beforeAll(() => cluster.install(['--set', 'scheduler.defaultSchedulerPolicy.gpuSchedulerPolicy=binpack']));

test('every block of the page runs, here or in takeover.test.ts', () => {
  expect([CLEAN_UP, ...UNKNOWN]).toEqual([commandsUnder(PAGE, 'What stays behind')]);
});

test('upgrade', async () => {
  expect(await reader.run(REVIEW, 1)).toContain('--gpu-scheduler-policy=spread');
  await reader.run(UPGRADE);
  await expectHealthy();
});

test('recover a deleted webhook configuration, which an apply alone leaves without a CA', async () => {
  const before = await certificate();
  await cluster.api.must('DELETE', WEBHOOK_PATH);
  await expectFault(/webhook configuration is missing/);

  await reader.run('kubectl apply --server-side -f hami.yaml');
  await cluster.until('a rejection', () => cluster.dryRun({ limits: SHARE }).then(() => false, String));
  await expect(cluster.dryRun({ limits: SHARE })).rejects.toThrow(/unknown authority/);
  await expectFault(/caBundle/);

  await reader.run(RECOVER);
  await expectHealthy();
  expect(await certificate()).toBe(before);
});

test('recover a deleted TLS Secret', async () => {
  await cluster.api.must('DELETE', SECRET_PATH);
  await expectFault(/hami-scheduler-tls/);
  await reader.run(RECOVER);
  await expectHealthy();
});

test('rotate the certificate', async () => {
  const before = await certificate();
  const losses = await probeThrough(() => reader.run(ROTATE + RECOVER));
  expect(losses.filter(({ probe }) => !probe.startsWith('GPU pod'))).toEqual([]);
  await expectHealthy();
  expect(await certificate()).not.toBe(before);
});

test('uninstall', async () => {
  const { pod } = await cluster.runPod({ limits: SHARE });
  const remains = async () => {
    const kinds = 'all,secrets,configmaps,leases,serviceaccounts,roles,rolebindings,clusterroles,clusterrolebindings';
    const admission = 'mutatingwebhookconfigurations,validatingadmissionpolicies,validatingadmissionpolicybindings';
    const objects = (await cluster.kubectl(['get', `${kinds},${admission}`, '-A', '-o', 'name'])).split('\n');
    const { annotations } = (await cluster.api.must('GET', NODE_PATH)).metadata;
    return [...objects, ...Object.keys(annotations)].filter((name) => name.includes('hami')).sort();
  };

  await reader.run(UNINSTALL);
  expect(await remains()).toEqual([
    ...HANDSHAKES,
    'hami.io/node-nvidia-register',
    'lease.coordination.k8s.io/hami-scheduler',
    'secret/hami-scheduler-tls',
  ]);
  expect((await cluster.api.must('GET', podPath(pod.metadata))).status.phase).toBe('Running');
  expect((await cluster.dryRun({ limits: SHARE })).spec.schedulerName).toBe('default-scheduler');

  await reader.run(CLEAN_UP);
  expect(await remains()).toEqual([]);
});
