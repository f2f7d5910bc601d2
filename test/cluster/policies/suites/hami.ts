import { HamiComponent, HamiProps } from '../../../../src';
import { eventually } from '../../harness/process';
import { AUDITED, Cluster, OTHER, OWN } from '../support/cluster';
import { installHami, removeWebhooks } from '../support/hami';
import { EVENTS, forbiddenWrites, OWN_NODE, OWN_POD } from '../support/node-writes';
import { annotations, attempt, expectAll, labels, patch, post, put, Table } from '../support/writes';

const amounts = { 'nvidia.com/gpumem': '81920', 'nvidia.com/gpucores': '100' };
const CAPACITY = { capacity: patch(`${OWN_NODE}/status`, { status: { capacity: amounts, allocatable: amounts } }) };
const LUPINE_LABEL = { label: patch(OWN_NODE, labels({ 'hami.io/lupine-server': '' })) };

/** Every call of the NVIDIA plugin in HAMi 2.10, with the event as its EmitNodeWarningEvent fills it. */
async function pluginCalls({ plane }: Cluster): Promise<Table> {
  const { uid } = (await plane.must('GET', OWN_NODE)).metadata;
  const now = '2026-01-01T00:00:00Z';
  const event = {
    metadata: { generateName: `${OWN}-`, namespace: 'default' },
    involvedObject: { apiVersion: 'v1', kind: 'Node', name: OWN, uid },
    reason: 'AsymmetricGPUP2PLink',
    message: 'first',
    type: 'Warning',
    count: 1,
    firstTimestamp: now,
    lastTimestamp: now,
    source: { component: 'hami-device-plugin' },
  };
  const earlier = await plane.must('POST', EVENTS, event);
  const get = (path: string) => ({ method: 'GET', path });
  return {
    'read its Node': get(OWN_NODE),
    'list its pods': get(`/api/v1/pods?fieldSelector=spec.nodeName=${OWN}`),
    'read a pod': get(OWN_POD),
    'list events': get(`${EVENTS}?fieldSelector=involvedObject.kind=Node,involvedObject.name=${OWN}`),
    register: patch(OWN_NODE, annotations({ 'hami.io/node-nvidia-register': '[{"id":"GPU-0"}]' })),
    score: patch(OWN_NODE, annotations({ 'hami.io/node-nvidia-score': '[]' })),
    unlock: patch(OWN_NODE, annotations({ 'hami.io/mutex.lock': null })),
    allocate: patch(OWN_POD, annotations({ 'hami.io/vgpu-devices-to-allocate': ';' })),
    'finish binding': patch(OWN_POD, annotations({ 'hami.io/bind-phase': 'success' })),
    'record MIG instances': patch(OWN_POD, annotations({ 'hami.io/vgpu-mig-allocations': '[]' })),
    'an annotation of a later release': patch(OWN_POD, annotations({ 'hami.io/not-yet-invented': 'a' })),
    warn: post(EVENTS, event),
    'warn again': put(`${EVENTS}/${earlier.metadata.name}`, { ...earlier, count: 2, message: 'second' }),
  };
}

export function hamiSuite(cluster: Cluster) {
  const forbidden = forbiddenWrites(cluster, 'hami.io');
  let calls: Table;

  /** The account is read from the applied DaemonSet, so a policy that names another one fails these tests. */
  async function agentOf({ namespace, name }: HamiComponent) {
    const daemonSet = await cluster.plane.must('GET', `/apis/apps/v1/namespaces/${namespace}/daemonsets/${name}`);
    const { serviceAccountName } = daemonSet.spec.template.spec;
    const token = await cluster.tokenOn(OWN, namespace, serviceAccountName);
    return {
      token,
      tries: (table: Table) => attempt(cluster.plane, table, token),
      widen: () => cluster.makeClusterAdmin(`system:serviceaccount:${namespace}:${serviceAccountName}`),
    };
  }
  const pluginOf = async (name: string, props: Partial<HamiProps>) =>
    agentOf((await installHami(cluster, name, props)).hami.devicePlugin);

  beforeAll(async () => {
    calls = await pluginCalls(cluster);
  });
  afterAll(() => removeWebhooks(cluster));

  test('by default the plugin makes all of its calls and no forbidden write, even as cluster-admin', async () => {
    const plugin = await pluginOf('hami', {});
    expectAll(await plugin.tries({ ...calls, ...LUPINE_LABEL }), 'allowed');
    expectAll(await plugin.tries({ ...forbidden, ...CAPACITY }), 'policy', 'rbac');
    await plugin.widen();
    expectAll(await plugin.tries({ ...forbidden, ...CAPACITY }), 'policy');
  });

  test('the plugin of 2.10 sets no label, and the mock plugin writes nothing', async () => {
    const { hami } = await installHami(cluster, 'older', { hamiVersion: '2.10.0', mockDevicePlugin: true });
    const [plugin, mock] = [await agentOf(hami.devicePlugin), await agentOf(hami.mockDevicePlugin)];
    expectAll(await plugin.tries(calls), 'allowed');
    expectAll(await plugin.tries(LUPINE_LABEL), 'policy');
    expectAll(await plugin.tries(forbidden), 'policy', 'rbac');

    const writes = Object.fromEntries(Object.entries(calls).filter(([, { method }]) => method !== 'GET'));
    expectAll(await mock.tries({ node: calls['read its Node'] }), 'allowed');
    expectAll(await mock.tries({ ...writes, ...forbidden }), 'rbac');
    await mock.widen();
    expectAll(await mock.tries({ ...writes, ...forbidden }), 'policy');
  });

  test("Ascend's plugin makes the calls of its v1.4.0, and no forbidden write, even as cluster-admin", async () => {
    const devices = { ascend: { hamiVnpuMode: 'hami-core', plugin: true } } as const;
    const plugin = await agentOf((await installHami(cluster, 'npu', { devices })).hami.ascendPlugin);
    const registration = {
      'hami.io/node-register-Ascend910B3': '[{"id":"NPU-0"}]',
      'hami.io/node-handshake-Ascend910B3': 'Reported_2026.01.01 00:00:00',
      'hami-vnpu-core': 'true',
    };
    const own = {
      register: patch(OWN_NODE, annotations(registration)),
      allocate: patch(OWN_POD, annotations({ 'hami.io/Ascend910B3-devices-to-allocate': ';' })),
      ...Object.fromEntries(
        ['read its Node', 'list its pods', 'read a pod', 'unlock', 'finish binding'].map((name) => [name, calls[name]]),
      ),
    };
    expectAll(await plugin.tries(own), 'allowed');
    const refused = {
      ...forbidden,
      elsewhere: patch(`/api/v1/nodes/${OTHER}`, annotations(registration)),
      event: calls.warn,
    };
    expectAll(await plugin.tries(refused), 'policy', 'rbac');
    await plugin.widen();
    expectAll(await plugin.tries(refused), 'policy');
  });

  test('reportNodeCapacity opens memory and cores, and no other resource', async () => {
    const plugin = await pluginOf('capacity', { devicePlugin: { reportNodeCapacity: true } });
    expectAll(await plugin.tries(CAPACITY), 'allowed');
    const count = patch(`${OWN_NODE}/status`, { status: { capacity: { 'nvidia.com/gpu': '99' } } });
    expectAll(
      await plugin.tries({ count, otherNode: { ...CAPACITY.capacity, path: `/api/v1/nodes/${OTHER}/status` } }),
      'policy',
    );
    expectAll(await plugin.tries(forbidden), 'policy', 'rbac');
  });

  test('warn mode warns of every forbidden write, and of no other', async () => {
    const plugin = await pluginOf('careful', { admissionPolicies: { mode: 'warn' } });
    await plugin.widen();
    expectAll(await plugin.tries(forbidden), 'warned');
    expectAll(await plugin.tries(calls), 'allowed');
  });

  test('audit mode tells only the audit log', async () => {
    const plugin = await pluginOf(AUDITED, { admissionPolicies: { mode: 'audit' } });
    await plugin.widen();
    expectAll(await plugin.tries(calls), 'allowed');
    expectAll(await plugin.tries(forbidden), 'allowed');
    const [legitimate, illegitimate] = [calls, forbidden].map((table) => Object.keys(table).length);
    const events = await eventually('the audit log', () => {
      const complete = cluster.auditEvents().filter(({ stage }) => stage === 'ResponseComplete');
      return complete.length === legitimate + illegitimate && complete;
    });
    const flagged = (events as any[]).map(({ annotations }) =>
      /may not/.test(annotations['validation.policy.admission.k8s.io/validation_failure']),
    );
    expect(flagged.filter(Boolean)).toHaveLength(illegitimate);
  });

  test("without the policies, RBAC alone lets the plugin write the other Node: the table's control", async () => {
    const { hami, warnings } = await installHami(cluster, 'unconfined', { admissionPolicies: { enabled: false } });
    expect(warnings).toEqual([expect.stringContaining('[agent-unconfined]')]);
    const plugin = await agentOf(hami.devicePlugin);
    expectAll(await plugin.tries({ cordon: forbidden['other Node: cordon'] }), 'allowed');
  });
}
