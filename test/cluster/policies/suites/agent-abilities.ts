// What NodeAgentPolicy opens beyond keys on Nodes and pods. real-agents.ts has pod labels and shared custom resources.
import { NodeAgentPolicy, NodeAgentWrites } from '../../../../src/policies';
import { Cluster, OTHER, OWN, podSpec, TENANT } from '../support/cluster';
import { CustomKind, defineKinds, objectOf, pathOf } from '../support/custom-resources';
import { aboutNode, event, EVENTS, forbiddenWrites, newEvent, OTHER_NODE } from '../support/node-writes';
import { attempt, expectAll, expectDenials, labels, patch, post, remove, Table } from '../support/writes';

const namespace = 'able';
const STARTUP_TAINT = 'ebs.csi.aws.com/agent-not-ready';
const api = { group: 'example.com', version: 'v1', namespace };
const DISK: CustomKind = { ...api, kind: 'Disk', plural: 'disks' };
const REPORT: CustomKind = { ...api, kind: 'Report', plural: 'reports' };

const WRITES: NodeAgentWrites = {
  node: { removeTaints: [STARTUP_TAINT] },
  pods: { ownLabels: ['example.com/role'] },
  events: { namespaces: [namespace] },
  customResources: [
    // `in` is a keyword of CEL, and `node-name` is no identifier.
    { group: api.group, resource: 'disks', field: 'spec.in.node-name' },
    { group: api.group, resource: 'reports', name: 'of-{node}.v1' },
  ],
  workloads: { labels: ['app'], secrets: ['registry'] },
};

const inGroup = (group: string, resource: string, where = namespace) =>
  `/apis/${group}/v1/namespaces/${where}/${resource}`;
const [DEPLOYMENTS, JOBS] = [inGroup('apps', 'deployments'), inGroup('batch', 'jobs')];
const template = (pod = {}, podLabels = {}) => ({
  ...labels({ app: 'a', ...podLabels }),
  spec: podSpec({ nodeName: OWN, ...pod }),
});
const workload = (pod = {}, name = 'new', podLabels = {}) => ({
  metadata: { name },
  spec: { selector: { matchLabels: { app: 'a' } }, template: template(pod, podLabels) },
});
const job = (pod = {}) => ({
  metadata: { name: 'new' },
  spec: { template: template({ restartPolicy: 'Never', ...pod }) },
});
const withContainer = (more: object, list = 'containers') => ({
  [list]: [{ ...podSpec().containers[0], name: 'more', ...more }],
});
const disk = (name: string, node?: string) => objectOf(DISK, { name }, { spec: { in: { 'node-name': node } } });

function forbiddenWorkloads(minor: number): Table {
  const create = (pod: object, says: string) => post(DEPLOYMENTS, workload(pod), says);
  const volume = (source: object) => ({ volumes: [{ name: 'v', ...source }] });
  const move = (nodeName: string) => ({ spec: { template: { spec: { nodeName } } } });
  const fromSecret = { env: [{ name: 'A', valueFrom: { secretKeyRef: { name: 'admin', key: 'a' } } }] };
  const claim = { resourceClaimName: 'theirs' };
  const [elsewhere, secret] = [`whose pods run on node ${OTHER}`, 'use the Secret admin. If it needs this'];
  return {
    'on the other node': create({ nodeName: OTHER }, elsewhere),
    'Job on the other node': post(JOBS, job({ nodeName: OTHER }), elsewhere),
    'pinned by a label, which any kubelet can set': create(
      { nodeName: undefined, nodeSelector: { 'kubernetes.io/hostname': OWN } },
      'are not pinned to a node',
    ),
    'move its own': patch(`${DEPLOYMENTS}/${OWN}`, move(OTHER), elsewhere),
    "take the other node's": patch(`${DEPLOYMENTS}/${OTHER}`, move(OWN), elsewhere),
    "delete the other node's": remove(`${DEPLOYMENTS}/${OTHER}`, elsewhere),
    "scale the other node's": patch(`${DEPLOYMENTS}/${OTHER}/scale`, { spec: { replicas: 0 } }, 'deployments/scale'),
    "in a tenant's namespace": post(inGroup('apps', 'deployments', 'tenant'), workload(), 'in the namespace tenant'),
    'as another ServiceAccount': create({ serviceAccountName: 'admin' }, 'run as the ServiceAccount admin'),
    'as another, by the old field': create({ serviceAccount: 'admin' }, 'run as the ServiceAccount admin'),
    'Secret volume': create(volume({ secret: { secretName: 'admin' } }), secret),
    'Secret variable': create(withContainer(fromSecret), secret),
    'Secret in an init container': create(
      withContainer({ envFrom: [{ secretRef: { name: 'admin' } }] }, 'initContainers'),
      secret,
    ),
    'pull secret': create({ imagePullSecrets: [{ name: 'admin' }] }, secret),
    'projected volume': create(
      volume({ projected: { sources: [{ secret: { name: 'admin' } }] } }),
      'a projected volume',
    ),
    'volume claim': create(volume({ persistentVolumeClaim: { claimName: 'a' } }), 'a persistentVolumeClaim volume'),
    'resource claim': create(
      { resourceClaims: [{ name: 'a', ...(minor >= 31 ? claim : { source: claim }) }] },
      'resource claims',
    ),
    "a Service's label": post(DEPLOYMENTS, workload({}, 'new', { component: 'webhook' }), 'have the label component'),
    ...Object.fromEntries(
      ['daemonsets', 'replicasets', 'statefulsets'].map((kind) => [
        kind,
        post(inGroup('apps', kind), workload(), `create ${kind}`),
      ]),
    ),
    cronjobs: post(
      inGroup('batch', 'cronjobs'),
      { metadata: { name: 'new' }, spec: { schedule: '* * * * *', jobTemplate: { spec: job().spec } } },
      'create cronjobs',
    ),
    replicationcontrollers: post(
      `/api/v1/namespaces/${namespace}/replicationcontrollers`,
      { metadata: { name: 'new' }, spec: { template: template() } },
      'create replicationcontrollers',
    ),
  };
}

export function agentAbilitiesSuite(cluster: Cluster) {
  const agents = { agent: WRITES, warned: { ...WRITES, mode: 'warn' as const }, idle: { workloads: false } };
  const user = (name: string) => `system:serviceaccount:${namespace}:${name}`;
  const tokens: Record<string, string> = {};

  /** Warn mode runs every check, so it also finds an error in CEL behind the first denial. */
  async function expectVerdicts(allowed: Table, forbidden: Table) {
    expectAll(await attempt(cluster.plane, allowed, tokens.agent), 'allowed');
    expectDenials(await attempt(cluster.plane, forbidden, tokens.agent), `${user('agent')} on node ${OWN}`);
    expectAll(await attempt(cluster.plane, forbidden, tokens.warned), 'warned');
  }

  beforeAll(async () => {
    await defineKinds(cluster, DISK, REPORT);
    await cluster.install((chart) => {
      for (const [name, writes] of Object.entries(agents)) {
        const identity = { name: `able-${name}`, kubeVersion: cluster.version, serviceAccount: { name, namespace } };
        new NodeAgentPolicy(chart, name, { ...identity, ...writes });
      }
    });
    for (const name of Object.keys(agents)) {
      tokens[name] = await cluster.tokenOn(OWN, namespace, name);
      await cluster.makeClusterAdmin(user(name));
    }
    for (const node of [OWN, OTHER]) {
      await cluster.plane.must('POST', DEPLOYMENTS, workload({ nodeName: node }, node));
      await cluster.plane.must('POST', pathOf(DISK), disk(node, node));
    }
  });

  test('opens none of the writes that every agent is denied', async () => {
    expectAll(await attempt(cluster.plane, forbiddenWrites(cluster, 'example.org'), tokens.agent), 'policy');
  });

  test('removes the named taint from its own Node, and changes no other', async () => {
    const path = '/api/v1/nodes/starting';
    const startup = { key: STARTUP_TAINT, effect: 'NoExecute' };
    await cluster.plane.must('POST', '/api/v1/nodes', { metadata: { name: 'starting' }, spec: { taints: [startup] } });
    const { taints } = (await cluster.plane.must('GET', path)).spec;
    const others = taints.filter(({ key }: any) => key !== STARTUP_TAINT);
    const set = (taints: object[] | null, says?: string, more = {}) => patch(path, { spec: { taints, ...more } }, says);
    const token = await cluster.tokenOn('starting', namespace, 'agent');
    const testAndReplace = [
      { op: 'test', path: '/spec/taints', value: taints },
      { op: 'replace', path: '/spec/taints', value: others },
    ];
    const allowed = {
      remove: set(others),
      'by a JSON patch': { ...patch(path, testAndReplace), contentType: 'application/json-patch+json' },
    };
    const forbidden = {
      'remove another': set([startup], 'remove the taint node.kubernetes.io/not-ready of Node starting. If it needs'),
      'remove all': set(null, 'in the node.removeTaints prop'),
      add: set([...taints, { key: 'a', effect: 'NoExecute' }], 'add or change the taint a of'),
      'change its own': set([...others, { ...startup, value: 'b' }], `add or change the taint ${STARTUP_TAINT}`),
      'cordon as well': set(others, 'change the spec', { unschedulable: true }),
      'on the other Node': patch(OTHER_NODE, { spec: { taints: null } }, `update Node ${OTHER}`),
    };
    expectAll(await attempt(cluster.plane, allowed, token), 'allowed');
    expectDenials(await attempt(cluster.plane, forbidden, token), `${user('agent')} on node starting`);
  });

  test('writes events whose Node reference has a listed namespace', async () => {
    const events = `/api/v1/namespaces/${namespace}/events`;
    const node = (name: string) => ({ kind: 'Node', name, uid: name, namespace });
    await expectVerdicts(
      {
        'as node-problem-detector does': post(events, event(node(OWN))),
        'in events.k8s.io': post(inGroup('events.k8s.io', 'events'), newEvent(node(OWN))),
        'with no namespace': post(EVENTS, event(aboutNode(OWN))),
      },
      {
        'other Node': post(events, event(node(OTHER)), `about Node ${OTHER}`),
        'other namespace': post(
          `${TENANT}/events`,
          event({ ...node(OWN), namespace: 'tenant' }),
          `or one of ${namespace}`,
        ),
      },
    );
  });

  test('writes custom resources that a field or a name ties to its node', async () => {
    const byField = 'whose spec.in.node-name is NODE';
    const report = (name: string, says?: string) => post(pathOf(REPORT), objectOf(REPORT, { name }), says);
    await expectVerdicts(
      {
        create: post(pathOf(DISK), disk('new', OWN)),
        status: patch(`${pathOf(DISK, OWN)}/status`, { status: { healthy: true } }),
        delete: remove(pathOf(DISK, OWN)),
        'by name': report(`of-${OWN}.v1`),
      },
      {
        'for the other node': post(pathOf(DISK), disk('new', OTHER), byField),
        'for no node': post(pathOf(DISK), disk('new'), byField),
        'with a null on the way': post(pathOf(DISK), { ...disk('new'), spec: { in: null } }, byField),
        'take over': patch(pathOf(DISK, OTHER), disk(OTHER, OWN), byField),
        'give away': patch(pathOf(DISK, OWN), disk(OWN, OTHER), byField),
        "the other node's status": patch(`${pathOf(DISK, OTHER)}/status`, { status: { healthy: false } }, byField),
        'name of a node with a longer name': report(`of-${OWN}0.v1`, 'whose name is of-NODE.v1'),
      },
    );
  });

  test("writes workloads that are pinned to its node, and that bring it nobody's credentials", async () => {
    const volumes = [
      { name: 'a', emptyDir: {} },
      { name: 'b', configMap: { name: 'b' } },
    ];
    await expectVerdicts(
      {
        Deployment: post(DEPLOYMENTS, workload({ volumes })),
        Job: post(JOBS, job()),
        'as itself': post(DEPLOYMENTS, workload({ serviceAccountName: 'agent' })),
        'with a listed Secret': post(DEPLOYMENTS, workload({ imagePullSecrets: [{ name: 'registry' }] })),
        update: patch(`${DEPLOYMENTS}/${OWN}`, { spec: { replicas: 0 } }),
        delete: remove(`${DEPLOYMENTS}/${OWN}`),
      },
      forbiddenWorkloads(cluster.minor),
    );
  });

  test('with workloads: false writes no workload', async () => {
    const table = { pinned: post(DEPLOYMENTS, workload(), 'in the workloads prop') };
    expectDenials(await attempt(cluster.plane, table, tokens.idle), `${user('idle')} on node ${OWN}`);
  });
}
