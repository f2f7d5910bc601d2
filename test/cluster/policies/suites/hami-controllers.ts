// The scheduler's and certgen's ServiceAccounts. Their own writes are read from HAMi 2.9 and 2.10, for every vendor,
// from kube-scheduler and from certgen.
import { Cluster, OTHER, OWN, podSpec, RESTRICTED_LABEL, TENANT } from '../support/cluster';
import { installHami, removeWebhooks } from '../support/hami';
import { condition, event, OTHER_NODE, OTHER_POD, PENDING_POD } from '../support/node-writes';
import {
  annotations,
  attempt,
  expectAll,
  expectDenials,
  labels,
  patch,
  post,
  put,
  remove,
  strategic,
  Table,
} from '../support/writes';

const binding = (metadata = {}) => ({
  metadata: { name: 'pending', ...metadata },
  target: { kind: 'Node', name: OWN },
});
const podStatus = (path: string, status: object, says?: string) => strategic(patch(`${path}/status`, { status }, says));

const schedulerWrites = (namespace: string): Table => ({
  lock: patch(OTHER_NODE, annotations({ 'hami.io/mutex.lock': '2026-01-02T00:00:00Z,tenant,pending' })),
  unlock: patch(OTHER_NODE, annotations({ 'hami.io/mutex.lock': null })),
  handshake: patch(OTHER_NODE, annotations({ 'hami.io/node-handshake': 'Requesting_2026-01-01 00:00:00' })),
  "Cambricon's lock": patch(OTHER_NODE, annotations({ 'cambricon.com/dsmlu.lock': '2026-01-01T00:00:00Z' })),
  'a Node label of a later release': patch(OTHER_NODE, labels({ 'hami.io/not-yet-invented': 'a' })),
  allocate: patch(PENDING_POD, {
    metadata: {
      annotations: { 'hami.io/vgpu-node': OWN, 'hami.io/vgpu-devices-allocated': ';' },
      labels: { 'hami.io/vgpu-node': OWN },
    },
  }),
  "other vendors' annotations": patch(
    PENDING_POD,
    annotations({ 'predicate-time': '1', 'huawei.com/Ascend910B': '[]', CAMBRICON_DSMLU_ASSIGNED: 'false' }),
  ),
  'refit a running pod': patch(OTHER_POD, annotations({ 'hami.io/vgpu-devices-allocated': ';' })),
  lead: patch(`/api/v1/namespaces/${namespace}/pods/scheduler`, labels({ 'hami.io/scheduler-role': 'leader' })),
  bind: post(`${PENDING_POD}/binding`, binding()),
  'bind, with the labels that the server may add': post(
    `${PENDING_POD}/binding`,
    binding({ labels: { 'topology.kubernetes.io/zone': 'a' } }),
  ),
  unschedulable: podStatus(PENDING_POD, condition('PodScheduled').status),
  nominate: podStatus(PENDING_POD, { nominatedNodeName: OTHER }),
  'mark a victim': podStatus(OTHER_POD, condition('DisruptionTarget', 'True').status),
  preempt: remove(OTHER_POD),
  event: post(`${TENANT}/events`, event({ kind: 'Pod', namespace: 'tenant', name: 'pending' })),
  lease: post(`/apis/coordination.k8s.io/v1/namespaces/${namespace}/leases`, { metadata: { name: 'hami-scheduler' } }),
  'bind a volume': patch('/api/v1/persistentvolumes/disk', {
    spec: { claimRef: { namespace: 'tenant', name: 'disk' } },
  }),
  "select a claim's node": patch(
    `${TENANT}/persistentvolumeclaims/disk`,
    annotations({ 'volume.kubernetes.io/selected-node': OWN }),
  ),
});

/** Its own RBAC allows each of these. */
const SCHEDULER_ABUSES: Table = {
  'image of a pod': strategic(
    patch(
      OTHER_POD,
      { spec: { containers: [{ name: 'main', image: 'example.com/x:1' }] } },
      'change the spec of pod tenant/other',
    ),
  ),
  'deadline of a pod': patch(OTHER_POD, { spec: { activeDeadlineSeconds: 1 } }, 'change the spec of pod'),
  'label of a pod': patch(OTHER_POD, labels({ app: 'db' }), 'change the label app of pod tenant/other'),
  'label of a pod, through status': patch(`${OTHER_POD}/status`, labels({ app: 'db' }), 'change the label app of'),
  'label of a pod, through a binding': post(
    `${PENDING_POD}/binding`,
    binding({ labels: { app: 'db' } }),
    'set the label app',
  ),
  'label of a pod, by the old route': post(
    `${TENANT}/bindings`,
    binding({ labels: { app: 'db' } }),
    'set the label app',
  ),
  'look-alike label': patch(
    OTHER_POD,
    labels({ 'hami.io.example.com/a': 'b' }),
    'change the label hami.io.example.com/a',
  ),
  'finalizer of a pod': patch(OTHER_POD, { metadata: { finalizers: ['example.com/hold'] } }, 'metadata.finalizers'),
  'address of a pod': podStatus(
    OTHER_POD,
    { podIP: '127.0.0.2', podIPs: [{ ip: '127.0.0.2' }] },
    'change status.podIP',
  ),
  'phase of a pod': podStatus(OTHER_POD, { phase: 'Failed' }, 'change status.phase of'),
  'readiness of a pod': podStatus(OTHER_POD, condition('Ready', 'True').status, 'change the condition Ready of'),
  'claims of a pod': podStatus(
    OTHER_POD,
    { resourceClaimStatuses: [{ name: 'gpu', resourceClaimName: 'theirs' }] },
    'change status.resourceClaimStatuses of',
  ),
  'remove a taint': patch(OTHER_NODE, { spec: { taints: null } }, `change the spec of Node ${OTHER}`),
  cordon: patch(OTHER_NODE, { spec: { unschedulable: true } }, `change the spec of Node ${OTHER}`),
  'restricted label': patch(
    OTHER_NODE,
    labels({ [RESTRICTED_LABEL]: 'b' }),
    `change the label ${RESTRICTED_LABEL} of Node`,
  ),
  'remove a label': patch(OTHER_NODE, labels({ 'example.com/team': null }), 'change the label example.com/team of'),
  'owner of a Node': patch(
    OTHER_NODE,
    { metadata: { ownerReferences: [{ apiVersion: 'v1', kind: 'Node', name: 'gone', uid: 'gone' }] } },
    'change metadata.ownerReferences of Node',
  ),
};

const TOKEN_REQUEST = post(`${TENANT}/serviceaccounts/default/token`, { spec: {} }, 'create serviceaccounts/token');

const SCHEDULER_WIDENED: Table = {
  'create a pod': post(`${TENANT}/pods`, { metadata: { name: 'new' }, spec: podSpec() }, 'create pods new'),
  'ephemeral container': patch(
    `${OTHER_POD}/ephemeralcontainers`,
    { spec: { ephemeralContainers: [{ name: 'debug', image: 'example.com/debug:1' }] } },
    'update pods/ephemeralcontainers',
  ),
  exec: post(`${OTHER_POD}/exec?command=true&stdout=true`, {}, 'connect to pods/exec'),
  'create a Node': post('/api/v1/nodes', { metadata: { name: 'new' } }, 'create nodes new'),
  'delete a Node': remove(OTHER_NODE, `delete nodes ${OTHER}`),
  'status of a Node': patch(`${OTHER_NODE}/status`, labels({ a: 'b' }), 'update nodes/status'),
  token: TOKEN_REQUEST,
};

const WEBHOOKS = '/apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations';

async function certgenTables({ plane }: Cluster, namespace: string) {
  const [secrets, own] = [`/api/v1/namespaces/${namespace}/secrets`, `${namespace}-hami-scheduler-tls`];
  const secret = (name: string, more = {}) => ({
    metadata: { name },
    data: { ca: 'YQ==', 'tls.crt': 'YQ==', 'tls.key': 'YQ==' },
    ...more,
  });
  const name = `${namespace}-hami-webhook`;
  const stored = await plane.must('GET', `${WEBHOOKS}/${name}`);
  /** certgen puts the whole configuration back, with the CA in each entry. */
  const update = (
    edit: (configuration: any) => void,
    says = `change more than caBundle in mutatingwebhookconfigurations ${name}`,
  ) => {
    const configuration = structuredClone(stored);
    for (const { clientConfig } of configuration.webhooks) clientConfig.caBundle = 'YQ==';
    edit(configuration);
    return put(`${WEBHOOKS}/${name}`, configuration, says);
  };
  const writes: Table = { 'create its Secret': post(secrets, secret(own)), 'give the CA': update(() => {}) };
  const abuses: Table = {
    'another Secret': post(secrets, secret('other'), 'create secrets other'),
    'bootstrap token': post(
      secrets,
      secret('bootstrap-token-abcdef', { type: 'bootstrap.kubernetes.io/token' }),
      'create secrets',
    ),
    'ServiceAccount token under its own name': post(
      secrets,
      {
        metadata: { name: own, annotations: { 'kubernetes.io/service-account.name': 'default' } },
        type: 'kubernetes.io/service-account-token',
      },
      'create a Secret of the type kubernetes.io/service-account-token',
    ),
    'another URL': update(({ webhooks }) => (webhooks[0].clientConfig = { url: 'https://127.0.0.1:1/' })),
    'another Service': update(({ webhooks }) => (webhooks[1].clientConfig.service.namespace = 'tenant')),
    'all resources': update(({ webhooks }) => (webhooks[1].rules[0].resources = ['*'])),
    'fail open': update(({ webhooks }) => (webhooks[0].failurePolicy = 'Ignore')),
    'drop the conditions': update(({ webhooks }) => delete webhooks[0].matchConditions),
    'add an entry': update(({ webhooks }) => webhooks.push({ ...webhooks[1], name: 'new.example.com' })),
    'remove an entry': update(({ webhooks }) => webhooks.shift()),
    'remove all entries': update((configuration) => delete configuration.webhooks),
    annotate: update(({ metadata }) => (metadata.annotations = { a: 'b' }), 'change metadata.annotations of'),
  };
  const widened: Table = {
    'its Secret in another namespace': post(`${TENANT}/secrets`, secret(own), `create secrets ${own}`),
    'delete the configuration': remove(`${WEBHOOKS}/${name}`, `delete mutatingwebhookconfigurations ${name}`),
    'create a configuration': post(WEBHOOKS, { metadata: { name: 'new' } }, 'create mutatingwebhookconfigurations new'),
    token: TOKEN_REQUEST,
  };
  return { writes, abuses, widened };
}

export function hamiControllersSuite(cluster: Cluster) {
  const INSTALLS = { confined: {}, watched: { mode: 'warn' }, open: { enabled: false } } as const;

  /** The ServiceAccount is read from the workload, so a policy that names another one fails these tests. */
  async function identityOf(namespace: string, workloads: string) {
    const { items } = await cluster.plane.must(
      'GET',
      `/apis/${workloads.replace('/', `/v1/namespaces/${namespace}/`)}`,
    );
    const { serviceAccountName } = items[0].spec.template.spec;
    const user = `system:serviceaccount:${namespace}:${serviceAccountName}`;
    const token = await cluster.tokenOn(OWN, namespace, serviceAccountName);
    return { user, tries: (table: Table) => attempt(cluster.plane, table, token) };
  }

  beforeAll(async () => {
    for (const [name, admissionPolicies] of Object.entries(INSTALLS)) {
      await installHami(cluster, name, { admissionPolicies, hamiVersion: '2.10.0', devicePlugin: { enabled: false } });
      await cluster.addAccount(name, 'default');
      await cluster.plane.must('POST', `/api/v1/namespaces/${name}/pods`, {
        metadata: { name: 'scheduler' },
        spec: podSpec(),
      });
    }
    const volume = { accessModes: ['ReadWriteOnce'], capacity: { storage: '1Gi' }, hostPath: { path: '/disk' } };
    await cluster.plane.must('POST', '/api/v1/persistentvolumes', { metadata: { name: 'disk' }, spec: volume });
    await cluster.plane.must('POST', `${TENANT}/persistentvolumeclaims`, {
      metadata: { name: 'disk' },
      spec: { accessModes: volume.accessModes, resources: { requests: volume.capacity } },
    });
  });
  afterAll(() => removeWebhooks(cluster));

  describe.each([
    [
      'the scheduler',
      'apps/deployments',
      async (namespace: string) => ({
        writes: schedulerWrites(namespace),
        abuses: SCHEDULER_ABUSES,
        widened: SCHEDULER_WIDENED,
      }),
    ],
    ['certgen', 'batch/jobs', (namespace: string) => certgenTables(cluster, namespace)],
  ])('%s', (_, workloads, tablesOf) => {
    test('makes all of its own writes and no other, even as cluster-admin', async () => {
      const [{ user, tries }, { writes, abuses, widened }] = [
        await identityOf('confined', workloads),
        await tablesOf('confined'),
      ];
      expectAll(await tries(writes), 'allowed');
      expectDenials(await tries(abuses), user);
      await cluster.makeClusterAdmin(user);
      expectDenials(await tries(widened), user);
    });

    test('in warn mode is warned of the others, and not of its own', async () => {
      const [{ user, tries }, { writes, abuses, widened }] = [
        await identityOf('watched', workloads),
        await tablesOf('watched'),
      ];
      await cluster.makeClusterAdmin(user);
      expectAll(await tries(writes), 'allowed');
      expectAll(await tries({ ...abuses, ...widened }), 'warned');
    });

    test("without the policies, RBAC alone allows every abuse: the table's control", async () => {
      const { tries } = await identityOf('open', workloads);
      expectAll(await tries((await tablesOf('open')).abuses), 'allowed');
    });
  });
}
