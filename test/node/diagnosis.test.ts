// What `why`, `verify` and `diff` say of pods and installs that really are in trouble.
import { bundledCli } from '../support/command';
import { cluster, NODE_PATH } from './harness/cluster';
import { NODE } from './harness/configuration';
import { PodOptions, SHARE } from './harness/pods';

const gpu = (amounts: Record<string, string | number>) =>
  Object.fromEntries(Object.entries(amounts).map(([name, amount]) => [`nvidia.com/${name}`, amount]));
const OPT_OUT = { 'hami.io/webhook': 'ignore' };
const MOCK = ['--set', 'mockDevicePlugin.enabled=true'];

async function report(...args: string[]) {
  const { code, stdout, stderr } = await bundledCli([...args, '--format', 'json', '--kubeconfig', cluster.kubeconfig]);
  if (!stdout) throw new Error(stderr);
  return { code, ...JSON.parse(stdout) };
}

async function expectWhy(pod: any, phase: string, id: string, text: RegExp) {
  const { code, causes, unread, ...rest } = await report('why', pod.metadata.name, '-n', pod.metadata.namespace);
  await cluster.deletePod(pod);
  const told = causes.map((cause: any) => [cause.id, `${cause.message} ${cause.remedy}`]);
  expect([code, rest.phase, told, unread]).toEqual([1, phase, [[id, expect.stringMatching(text)]], []]);
}

async function expectOutcome(options: PodOptions, phase: string, id: string, text: RegExp) {
  await expectWhy((await cluster.runPod(options)).pod, phase, id, text);
}

/** Waits until these checks fail and no others, and gives their reasons. */
function expectFailures(expected: Record<string, RegExp>): Promise<Record<string, string>> {
  return cluster.until('verify to agree', async () => {
    const failed = (await report('verify')).checks.filter(({ status }: any) => status === 'failed');
    const reasons = Object.fromEntries(failed.map(({ id, reason }: any) => [id, reason]));
    expect(reasons).toEqual(
      Object.fromEntries(Object.entries(expected).map(([id, text]) => [id, expect.stringMatching(text)])),
    );
    return reasons;
  });
}

async function change(args: string[]) {
  await cluster.apply(await cluster.synth(args));
  await cluster.rolledOut();
}

beforeAll(() => cluster.install());

describe('why', () => {
  test.each<[string, string, PodOptions, string, RegExp]>([
    ['8Gi of memory', 'Failed', { limits: gpu({ gpu: 1, gpumem: '8Gi' }) }, 'gpu-amount', /nvidia.com\/gpumem: 8192/],
    [
      '512Mi of memory',
      'Pending',
      { limits: gpu({ gpu: 1, gpumem: '512Mi' }) },
      'gpu-amount',
      /nvidia.com\/gpumem: 512\./,
    ],
    ['more than a card', 'Pending', { limits: gpu({ gpumem: 50000 }) }, 'card-memory', /the largest has 40,960 MiB/],
    ['16 cards', 'Pending', { limits: gpu({ gpu: 16 }) }, 'card-count', /the most that one node has is 8, on gpu-1/],
    [
      'a misspelt resource',
      'Pending',
      { limits: gpu({ gpu: 1, 'gpu-mem': 3000 }) },
      'gpu-resource-name',
      /name is nvidia.com\/gpumem/,
    ],
    [
      'another model',
      'Pending',
      { limits: SHARE, annotations: { 'nvidia.com/use-gputype': 'H100' } },
      'card-model',
      /are NVIDIA.* A100/,
    ],
    [
      'the opt-out label',
      'Failed',
      { limits: gpu({ gpu: 1 }), labels: OPT_OUT },
      'missed-webhook',
      /label hami.io\/webhook: ignore/,
    ],
    [
      'the opt-out label and memory',
      'Pending',
      { limits: SHARE, labels: OPT_OUT },
      'missed-webhook',
      /Remove the label/,
    ],
    [
      'another scheduler and a node name',
      'Failed',
      { limits: gpu({ gpu: 1 }), spec: { schedulerName: 'other', nodeName: NODE } },
      'other-scheduler',
      /names the scheduler other.*nodeName/,
    ],
    ['too much CPU', 'Pending', { limits: { ...SHARE, cpu: 1000 } }, 'scheduler', /Cards have room .*Insufficient cpu/],
  ])('a pod with %s is %s', (_, phase, options, id, text) => expectOutcome(options, phase, id, text));

  test('a pod with another scheduler, which has no event', async () => {
    const pod = await cluster.createPod({ limits: SHARE, spec: { schedulerName: 'other' } });
    await expectWhy(pod, 'Pending', 'other-scheduler', /Remove schedulerName, or set it to hami-scheduler/);
  });

  test('the amount that it calls free is the most that runs', async () => {
    const { pod: holder } = await cluster.runPod({ limits: gpu({ gpu: 8, gpumem: 28000 }) });
    expect(await report('why', holder.metadata.name)).toMatchObject({
      code: 0,
      phase: 'Running',
      booked: Array(8).fill({ memory: 28000 }),
    });
    await expectOutcome(
      { limits: gpu({ gpumem: 12961 }) },
      'Pending',
      'card-memory',
      /the most that is free is 12,960 MiB, on gpu-1/,
    );
    const { pod, phase } = await cluster.runPod({ limits: gpu({ gpumem: 12960 }) });
    expect(phase).toBe('Running');
    await Promise.all([holder, pod].map((each) => cluster.deletePod(each)));
  });

  test('a whole card, or a percentage, that exceeds the quota', async () => {
    const namespace = 'team';
    await cluster.createNamespace(namespace);
    await cluster.kubectl(['create', 'quota', 'gpu', '-n', namespace, '--hard=limits.nvidia.com/gpumem=4000']);
    await cluster.until('the quota to take effect', () =>
      cluster.dryRun({ namespace, limits: gpu({ gpumem: 5000 }) }).then(
        () => false,
        ({ message }) => message.includes('exceeding resource quota'),
      ),
    );
    await expectOutcome(
      { namespace, limits: gpu({ gpu: 1 }) },
      'Pending',
      'quota',
      /needs 40,960 MiB.*allows 4,000 MiB/,
    );
    await expectOutcome(
      { namespace, limits: gpu({ 'gpumem-percentage': 50 }) },
      'Pending',
      'quota',
      /needs 20,480 MiB/,
    );
  });
});

describe('verify', () => {
  test('passes the default install, with no warning', async () => {
    await expectFailures({});
    expect((await report('verify')).findings.filter(({ severity }: any) => severity !== 'info')).toEqual([]);
  });

  test('fails a mock plugin whose list is too long for the kubelet', async () => {
    await change(MOCK);
    await expectFailures({ 'node-capacity': /0 nvidia.com\/gpumem on gpu-1.*memoryFactor to 3 or more/ });
    await expectOutcome({ limits: SHARE }, 'Failed', 'node-capacity', /OutOfnvidia.com\/gpumem.*memoryFactor to 3/);
  });

  test('passes it with the memoryFactor that it named', async () => {
    await change([...MOCK, '--set', 'devices.nvidia.memoryFactor=3']);
    await cluster.until('memory to be offered', async () =>
      parseInt((await cluster.api.must('GET', NODE_PATH)).status.allocatable['nvidia.com/gpumem']),
    );
    await expectFailures({});
  });

  test('fails a mock plugin that is crashing', async () => {
    // Version 1.0.1 cannot read the scheduler's own config.
    const volumes = [{ name: 'device-config', configMap: { name: 'hami-scheduler-device' } }];
    const patch = JSON.stringify({ spec: { template: { spec: { volumes } } } });
    await cluster.kubectl(['patch', 'daemonset', 'hami-mock-device-plugin', '-n', 'kube-system', '-p', patch]);
    await expectFailures({
      rules: /device-config/,
      'mock-plugin': /crashing on gpu-1/,
      'node-capacity': /offers 0 nvidia.com\/gpumem/,
    });
  });

  test('fails the 0 that outlives the plugin, and its command removes that', async () => {
    await cluster.kubectl(['delete', 'daemonset', 'hami-mock-device-plugin', '-n', 'kube-system']);
    const reasons = await expectFailures({ 'node-capacity': /has left the 0 behind/ });
    const [, words, patch] = /`kubectl (.*) '(.*)'`/.exec(reasons['node-capacity'])!;
    const { status } = JSON.parse(await cluster.kubectl([...words.split(' '), patch, '-o', 'json']));
    expect(Object.keys(status.allocatable).filter((name) => name.includes('/'))).toEqual(['nvidia.com/gpu']);
  });

  test('fails a nodeLabelSelector that no GPU node matches', async () => {
    await cluster.reset();
    await change(['--set', 'scheduler.nodeLabelSelector.pool=a100']);
    await expectFailures({ 'scheduler-nodes': /no GPU node \(gpu-1\)/ });
    await expectOutcome({ limits: SHARE }, 'Pending', 'scheduler-nodes', /only nodes with pool=a100/);
  });

  test('fails a scheduler name that nothing answers to', async () => {
    await change(['--set', 'scheduler.kubeScheduler.enabled=false']);
    await expectFailures({ 'kube-scheduler': /Nothing answers to the scheduler name hami-scheduler/ });
    await expectWhy(
      await cluster.createPod({ limits: SHARE }),
      'Pending',
      'kube-scheduler',
      /kubeScheduler\.enabled to true/,
    );
  });
});

describe('a broken webhook', () => {
  // The install that the last test left, since a rollout takes time.
  const args = ['--set', 'scheduler.kubeScheduler.enabled=false'];
  const unanswered = { 'kube-scheduler': /Nothing answers/ };
  const REPAIR = /Run `kubectl delete job -n kube-system .* && kubectl apply .* && kubectl rollout restart/;
  const expectOutages = async (...ids: string[]) => {
    const { code, summary } = await report('diff', ...cluster.inputs(args));
    expect([code, summary.outages]).toMatchObject([
      1,
      ids.map((id) => ({ id, remedy: expect.stringMatching(REPAIR) })),
    ]);
  };

  test('a deleted configuration', async () => {
    await cluster.kubectl(['delete', 'mutatingwebhookconfiguration', 'hami-webhook']);
    await expectOutages('webhook-missing');
    await expectFailures({ ...unanswered, 'gpu-pod': /untouched/, 'webhook-answers': REPAIR });
  });

  test('its empty caBundle after the next apply', async () => {
    await change(args);
    await expectOutages('ca-bundle');
    await expectFailures({
      ...unanswered,
      rules: /webhook-ca/,
      'ca-bundle': REPAIR,
      'webhook-answers': /No GPU pod can be created/,
    });
  });

  test('a deleted Secret', async () => {
    await cluster.kubectl(['delete', 'secret', 'hami-scheduler-tls', '-n', 'kube-system']);
    await expectOutages('tls-secret', 'ca-bundle');
    const { checks } = await report('verify');
    expect(checks.find(({ id }: any) => id === 'ca-bundle').reason).toMatch(
      new RegExp(`does not exist.*${REPAIR.source}`),
    );
  });

  test('a configuration that outlives the scheduler rejects GPU pods, until the command that verify names', async () => {
    await cluster.kubectl(['delete', 'deployments,services', '-n', 'kube-system', '-l', 'app.kubernetes.io/name=hami']);
    await expect(cluster.dryRun({ limits: SHARE })).rejects.toThrow(/failed calling webhook/);
    const reasons = await expectFailures({
      installed: /No Deployment/,
      'webhook-service': /every new GPU pod is rejected/,
    });
    await cluster.kubectl(/`kubectl (.*?)`/.exec(reasons['webhook-service'])![1].split(' '));
    await cluster.until('GPU pods to be admitted', () => cluster.dryRun({ limits: SHARE }));
  });
});
