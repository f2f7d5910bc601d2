import { REGISTER } from './running-hami';
import { inputs, Live, manifests, rulesIn } from './support';

const TEAM = '/api/v1/namespaces/team';
const CARD = {
  id: 'GPU-0',
  count: 10,
  devmem: 40960,
  devcore: 100,
  type: 'NVIDIA A100',
  mode: 'hami-core',
  health: true,
};

/** What `why` reads, and with which permissions. No scheduler runs, so the tests write what it would. */
export function whySuite(live: Live) {
  const why = (user?: string, ...args: string[]) => live.json(['why', 'pod/large', '-n', 'team', ...args], user);
  async function createPod(name: string, memory: number, status: object, annotations = {}) {
    const limits = { 'example.com/gpu': '1', 'example.com/mem': String(memory) };
    const spec = { schedulerName: 'shared', containers: [{ name: 'main', image: 'a', resources: { limits } }] };
    // Keeps the other suites' webhooks out of the way.
    const labels = { 'hami.io/webhook': 'ignore' };
    const created = await live.plane.must('POST', `${TEAM}/pods`, { metadata: { name, labels, annotations }, spec });
    await live.plane.must('PATCH', `${TEAM}/pods/${name}/status`, { status });
    return created.metadata;
  }
  const holding = (memory: number) => ({
    'hami.io/vgpu-node': 'why-1',
    'hami.io/vgpu-devices-allocated': `GPU-0,NVIDIA,${memory},0:;`,
  });

  beforeAll(async () => {
    const { plane } = live;
    await Promise.all(['why', 'team'].map((name) => live.createNamespace(name)));
    for (const name of ['why', 'team']) {
      await plane.must('POST', `/api/v1/namespaces/${name}/serviceaccounts`, { metadata: { name: 'default' } });
    }
    const names = 'devices.nvidia.resourceCountName=example.com/gpu,devices.nvidia.resourceMemoryName=example.com/mem';
    await plane.apply(
      await manifests(inputs('why', names, 'schedulerName=shared,scheduler.nodeLabelSelector.pool=why')),
    );
    const { spec } = await plane.must('GET', '/apis/apps/v1/namespaces/why/deployments/why-hami-scheduler');
    const metadata = { name: 'scheduler', labels: spec.template.metadata.labels };
    await plane.must('POST', '/api/v1/namespaces/why/pods', { metadata, spec: spec.template.spec });
    await plane.must('PATCH', '/api/v1/namespaces/why/pods/scheduler/status', {
      status: { conditions: [{ type: 'Ready', status: 'True' }] },
    });
    await plane.must('POST', '/api/v1/nodes', {
      metadata: { name: 'why-1', labels: { pool: 'why' }, annotations: { [REGISTER]: JSON.stringify([CARD]) } },
    });
    await plane.must('PATCH', '/api/v1/nodes/why-1', { spec: { taints: null } });

    await createPod('running', 28000, { phase: 'Running' }, holding(28000));
    await createPod('done', 9000, { phase: 'Succeeded' }, holding(9000));
    const message = '0/1 nodes are available: 1 1/1 CardInsufficientMemory.';
    const { uid } = await createPod('large', 30000, {
      conditions: [{ type: 'PodScheduled', status: 'False', message }],
    });
    for (const [name, owner] of Object.entries({ own: uid, 'of-an-earlier-pod': 'other' })) {
      const involvedObject = { kind: 'Pod', name: 'large', namespace: 'team', uid: owner };
      await plane.must('POST', `${TEAM}/events`, {
        metadata: { name },
        involvedObject,
        type: 'Warning',
        reason: 'FilteringFailed',
        message: name,
      });
    }
  });

  test("follows the install's own names, counts unfinished pods only, and changes nothing", async () => {
    const before = await live.resourceVersions();
    expect(await why()).toMatchObject({
      code: 1,
      phase: 'Pending',
      causes: [
        {
          id: 'card-memory',
          message: 'Container main asks for 30,000 MiB on one card; the most that is free is 12,960 MiB, on why-1.',
        },
      ],
      events: [{ reason: 'FilteringFailed', message: 'own' }],
      unread: [],
    });
    expect(await live.resourceVersions()).toEqual(before);
  });

  test('the permissions that the manual lists are enough', async () => {
    await live.grant('stranger', rulesIn('why.md'), 'why');
    await live.settled(async () =>
      expect(await why('stranger')).toMatchObject({ causes: [{ id: 'card-memory' }], unread: [] }),
    );
    await live.plane.kubectl(['delete', 'clusterrolebinding', 'why']);
  });

  test("a tenant gets HAMi's own verdict, and is told what could not be read", async () => {
    await live.plane.kubectl(['create', 'role', 'own', '-n', 'team', '--verb=get,list', '--resource=pods,events']);
    await live.plane.kubectl(['create', 'rolebinding', 'own', '-n', 'team', '--role=own', '--user=stranger']);
    await live.settled(async () => {
      const { causes, unread } = await why('stranger');
      expect(causes).toMatchObject([
        { id: 'card-memory', message: expect.stringContaining('reports CardInsufficientMemory') },
      ]);
      expect(unread.map((line: string) => /not (\w+ \w+)/.exec(line)![1])).toEqual([
        'get namespaces',
        'list deployments',
        'list nodes',
        'list pods',
        'list resourcequotas',
      ]);
    });
  });

  test('a pod that does not exist ends in one line', async () => {
    const stderr = expect.stringMatching(/^error: There is no pod large in default\. Check -n\..*\n$/);
    expect(await live.run(['why', 'large'])).toEqual({ code: 2, stdout: '', stderr });
  });
}
