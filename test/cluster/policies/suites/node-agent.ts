import { Testing } from 'cdk8s';
import { NodeAgentPolicy, NodeAgentPolicyProps } from '../../../../src/policies';
import { Cluster, KUBELET, OTHER, OWN, podSpec, TENANT } from '../support/cluster';
import {
  aboutNode,
  claimStatusWrites,
  condition,
  event,
  EVENTS,
  forbiddenWrites,
  NEW_EVENTS,
  newEvent,
  OTHER_NODE,
  OWN_NODE,
  OWN_POD,
} from '../support/node-writes';
import {
  annotations,
  apply,
  attempt,
  dryRun,
  expectAll,
  expectDenials,
  labels,
  patch,
  post,
  put,
  strategic,
  Table,
} from '../support/writes';

const DOMAIN = 'agent.example.org';
const user = (name: string) => `system:serviceaccount:agents:${name}`;

const REMEDY = `Ask "ops" \\ don't retry: é ✓ 🙂\t\\' + request.name + ''' // \\u0041 %s {{ a }} \\`;

const WRITES = {
  node: {
    annotations: [`${DOMAIN}/*`, 'exact'],
    labels: [`${DOMAIN}/model`, 'example.org/gpu.*', 'topology.kubernetes.io/zone'],
    statusResources: [`${DOMAIN}/memory`],
    conditions: ['GpuHealthy'],
  },
  pods: { annotations: [`${DOMAIN}/*`], conditions: [`${DOMAIN}/ready`] },
  events: true,
};

const memory = { [`${DOMAIN}/memory`]: '1024' };
const NODE = { apiVersion: 'v1', kind: 'Node', metadata: { name: OWN } };
const POD = { apiVersion: 'v1', kind: 'Pod', metadata: { name: 'own' } };
const ALLOWED: Table = {
  'annotation by prefix': patch(OWN_NODE, annotations({ [`${DOMAIN}/a`]: 'b' })),
  'annotation by key': patch(OWN_NODE, annotations({ exact: 'b' })),
  'annotation through status': patch(`${OWN_NODE}/status`, annotations({ exact: 'b' })),
  'label by key': patch(OWN_NODE, labels({ [`${DOMAIN}/model`]: 'a100' })),
  'label by prefix': patch(OWN_NODE, labels({ 'example.org/gpu.count': '8' })),
  "a kubelet's label": patch(OWN_NODE, labels({ 'topology.kubernetes.io/zone': 'a' })),
  'patch that changes nothing': patch(OWN_NODE, labels({ 'example.com/team': 'a' })),
  'server-side apply': apply(OWN_NODE, { ...NODE, metadata: { name: OWN, annotations: { exact: 'b' } } }),
  'apply Node status': apply(`${OWN_NODE}/status`, {
    ...NODE,
    status: { capacity: memory, ...condition('GpuHealthy').status },
  }),
  'apply to a pod': apply(OWN_POD, { ...POD, metadata: { name: 'own', annotations: { [`${DOMAIN}/a`]: 'b' } } }),
  'apply pod status': apply(`${OWN_POD}/status`, { ...POD, ...condition(`${DOMAIN}/ready`) }),
  capacity: patch(`${OWN_NODE}/status`, { status: { capacity: memory, allocatable: memory } }),
  'Node condition': strategic(patch(`${OWN_NODE}/status`, condition('GpuHealthy'))),
  'pod annotation': patch(OWN_POD, annotations({ [`${DOMAIN}/a`]: 'b' })),
  'pod condition': strategic(patch(`${OWN_POD}/status`, condition(`${DOMAIN}/ready`))),
  event: post(EVENTS, event(aboutNode(OWN))),
  'event as a kubelet writes it': post(EVENTS, event({ kind: 'Node', name: OWN, uid: OWN })),
  'event in events.k8s.io': post(NEW_EVENTS, newEvent(aboutNode(OWN))),
  'event update': patch(`${EVENTS}/${OWN}`, { count: 2 }),
};

const LABEL_KEYS = [
  ...['hostname', 'os', 'arch', 'instance-type', 'role'].flatMap((name) => [
    `kubernetes.io/${name}`,
    `beta.kubernetes.io/${name}`,
  ]),
  ...['topology', 'failure-domain.beta', 'failure-domain'].flatMap((sub) =>
    ['zone', 'region', 'rack'].map((name) => `${sub}.kubernetes.io/${name}`),
  ),
  ...[
    'node',
    'kubelet',
    'feature.node',
    'x.kubelet',
    'xnode',
    'node-role',
    'node-restriction',
    'node.node-restriction',
    'node-restriction.node',
  ].map((sub) => `${sub}.kubernetes.io/a`),
  ...['k8s.io', 'node.k8s.io', 'x-k8s.io', 'notkubernetes.io', 'kubernetes.io.example.com'].map(
    (domain) => `${domain}/a`,
  ),
  'kubernetes.io',
  'plain',
];

export function nodeAgentSuite(cluster: Cluster) {
  const props = (name: string, writes: Partial<NodeAgentPolicyProps>): NodeAgentPolicyProps => ({
    name,
    kubeVersion: cluster.version,
    serviceAccount: { name, namespace: 'agents' },
    ...writes,
  });
  const isAccepted = (key: string) => {
    try {
      return Boolean(new NodeAgentPolicy(Testing.chart(), 'p', props('a', { node: { labels: [key] } })));
    } catch {
      return false;
    }
  };
  const forbidden = forbiddenWrites(cluster, DOMAIN);
  const tokens: Record<string, string> = {};

  beforeAll(async () => {
    const agents = {
      agent: WRITES,
      warned: { ...WRITES, mode: 'warn' as const },
      reader: { remedy: REMEDY },
      labeller: { node: { labels: LABEL_KEYS.filter(isAccepted) } },
    };
    await cluster.install((chart) => {
      for (const [name, writes] of Object.entries(agents)) new NodeAgentPolicy(chart, name, props(name, writes));
    });
    for (const name of [...Object.keys(agents), 'agent-2']) {
      tokens[name] = await cluster.tokenOn(OWN, 'agents', name);
      await cluster.makeClusterAdmin(user(name));
    }
  });

  test('allows the listed writes', async () => {
    const node = await cluster.plane.must('GET', OWN_NODE);
    node.metadata.annotations.exact = 'b';
    const pod = await cluster.plane.must('GET', OWN_POD);
    pod.metadata.annotations[`${DOMAIN}/a`] = 'b';
    const whole = {
      node: put(OWN_NODE, node),
      'Node status': put(`${OWN_NODE}/status`, node),
      pod: put(OWN_POD, pod),
      'pod status': put(`${OWN_POD}/status`, pod),
    };
    expectAll(await attempt(cluster.plane, { ...ALLOWED, ...whole }, tokens.agent), 'allowed');
  });

  test('server-side apply is no way around the policies', async () => {
    const table = {
      create: apply('/api/v1/nodes/new', { ...NODE, metadata: { name: 'new' } }, 'create nodes new'),
      taints: apply(OWN_NODE, { ...NODE, spec: { taints: [] } }, 'change the spec'),
      readiness: apply(`${OWN_NODE}/status`, { ...NODE, ...condition('Ready') }, 'change the condition Ready'),
      'pod label': apply(
        `${OWN_POD}/status`,
        { ...POD, metadata: { name: 'own', labels: { app: 'db' } } },
        'change metadata.labels',
      ),
    };
    expectDenials(await attempt(cluster.plane, table, tokens.agent), `${user('agent')} on node ${OWN}`);
  });

  test('denies all others to an agent that is cluster-admin, and says who tried what', async () => {
    expectDenials(await attempt(cluster.plane, forbidden, tokens.agent), `${user('agent')} on node ${OWN}`);
  });

  test('follows the token: the agent on the other Node has that one', async () => {
    const token = await cluster.tokenOn(OTHER, 'agents', 'agent');
    expectAll(await attempt(cluster.plane, { own: patch(OTHER_NODE, annotations({ exact: 'b' })) }, token), 'allowed');
    expectAll(await attempt(cluster.plane, ALLOWED, token), 'policy');
  });

  test.each([
    ['no pod', () => cluster.unboundToken('agents', 'agent')],
    ['a pod that has no node', () => cluster.tokenOn(undefined, 'agents', 'agent')],
  ])('denies every write to a token bound to %s', async (_, getToken) => {
    const token = await getToken();
    const says = 'Use the token that the kubelet mounts';
    const table = Object.fromEntries(Object.entries(ALLOWED).map(([name, write]) => [name, { ...write, says }]));
    expectDenials(await attempt(cluster.plane, table, token), `${user('agent')} with no node in its token`);
    expectAll(await attempt(cluster.plane, forbidden, token), 'policy');
  });

  test('with no props denies every write, and quotes the given remedy as it is', async () => {
    const results = await attempt(cluster.plane, { ...ALLOWED, ...forbidden }, tokens.reader);
    expectAll(results, 'policy');
    expect(results[0].message).toContain(`may not update nodes ${OWN}. ${REMEDY}`);
  });

  // A denial shows only the first failing check. Warnings show all, so this also finds errors in the later ones.
  test('in warn mode lets each write through with a warning', async () => {
    expectAll(await attempt(cluster.plane, forbidden, tokens.warned), 'warned');
    expectAll(await attempt(cluster.plane, ALLOWED, tokens.warned), 'allowed');
  });

  test('leaves an account with a similar name alone', async () => {
    expectAll(await attempt(cluster.plane, forbidden, tokens['agent-2']), 'allowed');
  });

  test('can allow exactly the labels that a kubelet may set', async () => {
    const setBy = async (token: string) => {
      const table = Object.fromEntries(LABEL_KEYS.map((key) => [key, patch(OWN_NODE, labels({ [key]: 'new' }))]));
      return attempt(cluster.plane, table, token);
    };
    const [kubelet, agent] = [await setBy(cluster.plane.tokens[KUBELET]), await setBy(tokens.labeller)];
    const keys = (results: typeof agent, pattern: RegExp) =>
      results.filter(({ verdict, message }) => pattern.test(verdict + message)).map(({ name }) => name);
    expect(keys(kubelet, /^allowed/)).toEqual(LABEL_KEYS.filter(isAccepted));
    expect(keys(agent, /^allowed/)).toEqual(keys(kubelet, /^allowed/));
    expect(keys(agent, /^policy.*Not even a kubelet/)).toEqual(keys(kubelet, /^403.*not allowed to modify labels/));
  });

  test('never lets a claim status through: the policy denies it, or the server has no such field', async () => {
    const fields = Object.keys(claimStatusWrites);
    const known = fields.slice(0, cluster.minor >= 34 ? 2 : 1);
    for (const field of fields) {
      const { status, body } = await dryRun(cluster.plane, claimStatusWrites[field], tokens.agent);
      expect([field, status, body.status[field]]).toEqual([field, known.includes(field) ? 403 : 200, undefined]);
    }
  });

  test('stays within the cost limit on a Node with 1,000 labels, even when all change', async () => {
    const many = (prefix: string, value: string | null) =>
      Object.fromEntries(Array.from({ length: 1000 }, (_, index) => [`${prefix}${index}`.padEnd(70, 'x'), value]));
    await cluster.addNode('big', many('example.org/gpu.', 'a'));
    const token = await cluster.tokenOn('big', 'agents', 'agent');
    const path = '/api/v1/nodes/big';
    const allowed = {
      'one annotation': patch(path, annotations({ exact: 'b' })),
      'change all': patch(path, labels(many('example.org/gpu.', 'b'))),
      'remove all': patch(`${path}/status`, labels(many('example.org/gpu.', null))),
    };
    expectAll(await attempt(cluster.plane, allowed, token), 'allowed');
    const denied = { 'add as many': patch(path, labels(many('example.com/', 'b')), 'change the label example.com/') };
    expectDenials(await attempt(cluster.plane, denied, token), `${user('agent')} on node big`);
  });

  test('works on a Node and a pod that have no labels or annotations', async () => {
    await cluster.plane.must('POST', '/api/v1/nodes', { metadata: { name: 'bare' } });
    await cluster.plane.must('POST', `${TENANT}/pods`, {
      metadata: { name: 'bare' },
      spec: podSpec({ nodeName: 'bare' }),
    });
    const table = {
      node: patch('/api/v1/nodes/bare', annotations({ exact: 'b' })),
      status: patch('/api/v1/nodes/bare/status', { status: { capacity: memory } }),
      pod: patch(`${TENANT}/pods/bare`, annotations({ [`${DOMAIN}/a`]: 'b' })),
    };
    expectAll(await attempt(cluster.plane, table, await cluster.tokenOn('bare', 'agents', 'agent')), 'allowed');
  });

  test('does not stop what docs/security.md says wider RBAC still allows', async () => {
    const template = { metadata: { labels: { app: 'a' } }, spec: podSpec() };
    const table = {
      read: { method: 'GET', path: OTHER_NODE },
      workload: post('/apis/apps/v1/namespaces/tenant/daemonsets', {
        metadata: { name: 'a' },
        spec: { selector: { matchLabels: { app: 'a' } }, template },
      }),
      secret: post(`${TENANT}/secrets`, { metadata: { name: 'a' } }),
      policy: {
        method: 'DELETE',
        path: '/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicybindings/agent-own-node',
      },
      'managed fields': patch(OWN_NODE, { metadata: { managedFields: [{}] } }),
    };
    expectAll(await attempt(cluster.plane, table, tokens.agent), 'allowed');
  });
}
