// The scheduler and certgen under their admission policies. Against real images, this shows that HAMi needs no more.
import { podPath } from './harness/api';
import { cluster, NODE_PATH } from './harness/cluster';
import { NODE } from './harness/configuration';
import { outcomeOf, SHARE } from './harness/pods';

const as = (name: string) => ['--as', `system:serviceaccount:kube-system:${name}`, '--dry-run=server'];

beforeAll(() => cluster.install());

test('on a cluster of one node, the scheduler and the Jobs run beside the plugin that they would avoid', async () => {
  const pods = await cluster.api.list('/api/v1/namespaces/kube-system/pods?labelSelector=hami.io/webhook=ignore');
  const avoiding = pods.filter(
    ({ spec }) => spec.affinity?.nodeAffinity?.preferredDuringSchedulingIgnoredDuringExecution,
  );
  expect(avoiding.map(({ status }) => status.phase).sort()).toEqual(['Running', 'Succeeded', 'Succeeded']);
});

test('a GPU pod preempts another, and runs with its limit', async () => {
  await cluster.kubectl(['create', 'priorityclass', 'urgent', '--value=1000']);
  await cluster.api.must('PATCH', `${NODE_PATH}/status`, { status: { capacity: { 'example.com/slot': '1' } } });
  await cluster.until(
    'the slot',
    async () => (await cluster.api.must('GET', NODE_PATH)).status.allocatable['example.com/slot'],
  );
  const limits = { ...SHARE, 'example.com/slot': 1 };
  const victim = await cluster.runPod({ limits, spec: { terminationGracePeriodSeconds: 0 } });
  expect(victim.phase).toBe('Running');

  const { metadata } = await cluster.createPod({ limits, spec: { priorityClassName: 'urgent' } });
  const outcome = await cluster.until('the urgent pod to run', async () => {
    const now = await outcomeOf(cluster.api, metadata);
    return now?.phase === 'Running' ? now : undefined;
  });
  expect(outcome.env.CUDA_DEVICE_MEMORY_LIMIT_0).toBe('3000m');
  expect(await cluster.api.find(podPath(victim.pod.metadata))).toBeFalsy();
});

test('the scheduler and certgen made their writes, and met no denial', () => {
  const writes = cluster
    .requestsOfHami()
    .filter(({ responseStatus }) => responseStatus?.code < 300)
    .map(
      ({ user, verb, objectRef: it }) =>
        `${user.username.split(':')[3]} ${verb} ${[it?.resource, it?.subresource].filter(Boolean).join('/')}`,
    );
  expect([...new Set(writes)]).toEqual(
    expect.arrayContaining([
      ...['patch nodes', 'patch pods', 'patch pods/status', 'create pods/binding', 'delete pods'].map(
        (write) => `hami-scheduler ${write}`,
      ),
      'hami-admission create secrets',
      'hami-admission update mutatingwebhookconfigurations',
    ]),
  );
  expect(cluster.denials()).toEqual([]);
});

test('their tokens cannot take the cluster', async () => {
  const { metadata } = await cluster.leader();
  const relabel = JSON.stringify({ metadata: { labels: { 'node-restriction.kubernetes.io/trusted': 'true' } } });
  const widen = JSON.stringify([{ op: 'replace', path: '/webhooks/0/rules/0/resources', value: ['*'] }]);
  const widened = await cluster.kubectl([
    'patch',
    'mutatingwebhookconfiguration',
    'hami-webhook',
    '--type=json',
    '-p',
    widen,
    '--dry-run=client',
    '-o',
    'json',
  ]);
  for (const [args, denial, stdin] of [
    [
      ['set', 'image', '-n', 'kube-system', `pod/${metadata.name}`, '*=example.com/other:1', ...as('hami-scheduler')],
      'change the spec of pod',
    ],
    [['patch', 'node', NODE, '-p', relabel, ...as('hami-scheduler')], 'change the label node-restriction'],
    [
      ['create', 'secret', 'generic', 'bootstrap-token-abcdef', '-n', 'kube-system', ...as('hami-admission')],
      'create secrets',
    ],
    [['replace', '-f-', ...as('hami-admission')], 'change more than caBundle', widened],
  ] as [string[], string, string?][]) {
    await expect(cluster.kubectl(args, stdin)).rejects.toThrow(`may not ${denial}`);
  }
});
