import { DraKubeletPlugin, DraKubeletPluginPolicy } from '../../../../src/policies';
import { Cluster, DRA_APIS, OTHER, OWN, podSpec } from '../support/cluster';
import { deviceRequest, draPath, DRIVER, OTHER_DRIVER, selectNodes, slice } from '../support/dra-objects';
import { aboutNode, condition, event, EVENTS, forbiddenWrites, OWN_NODE, OWN_POD } from '../support/node-writes';
import {
  annotations,
  apply,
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

const user = (name: string) => `system:serviceaccount:dra:${name}`;
const byLabel = (name: string) => `labelSelector=slice=${name}`;
const RACK = { nodeSelectorTerms: [{ matchExpressions: [{ key: 'rack', operator: 'In', values: [OWN] }] }] };

const SLICES = [
  slice('own', { nodeName: OWN }, OWN),
  slice('odd-pool', { nodeName: OWN }, 'odd'),
  slice('other-node', { nodeName: OTHER }, OTHER),
  slice('other-driver', { nodeName: OWN }, OWN, OTHER_DRIVER),
  slice('everywhere', { allNodes: true }, 'shared'),
];

/** A slice with devices, owned by its Node. v1beta2 dropped the `basic` around a device's fields. */
function publishedSlice(api: string, name: object) {
  const fields = { attributes: { model: { string: 'a100' }, index: { int: 0 } } };
  const devices = [{ name: 'gpu-0', ...(['v1alpha3', 'v1beta1'].includes(api) ? { basic: fields } : fields) }];
  const ownerReferences = [{ ...aboutNode(OWN), uid: 'a', controller: true }];
  return {
    apiVersion: `resource.k8s.io/${api}`,
    kind: 'ResourceSlice',
    metadata: { ...name, ownerReferences },
    spec: { ...slice('', { nodeName: OWN }, OWN).spec, devices },
  };
}

function sliceTables(api: string): { allowed: Table; forbidden: Table; oddPools: Table } {
  const path = draPath(api, 'resourceslices');
  const create = (place: object, pool: string, says?: string, driver?: string) =>
    post(path, slice('new', place, pool, driver), says);
  const bump = { spec: { pool: { generation: 2 } } };
  const existing = (name: string, says: string): Table => ({
    [`update ${name}`]: patch(`${path}/${name}`, bump, `update a ResourceSlice ${says}`),
    [`delete ${name}`]: remove(`${path}/${name}`, `delete a ResourceSlice ${says}`),
    [`delete ${name} as a collection`]: remove(`${path}?${byLabel(name)}`, `delete a ResourceSlice ${says}`),
  });
  return {
    allowed: {
      create: create({ nodeName: OWN }, OWN),
      'create in a second pool': create({ nodeName: OWN }, `${OWN}/numa-0`),
      'create as the helper library does': post(path, publishedSlice(api, { generateName: `${OWN}-${DRIVER}-` })),
      'create by server-side apply': apply(`${path}/new`, publishedSlice(api, { name: 'new' })),
      update: patch(`${path}/own`, bump),
      delete: remove(`${path}/own`),
      'delete a slice of an oddly named pool': remove(`${path}/odd-pool`),
      'delete all of its own': remove(`${path}?fieldSelector=spec.nodeName=${OWN},spec.driver=${DRIVER}`),
    },
    forbidden: {
      'create on the other node': create({ nodeName: OTHER }, OWN, `create a ResourceSlice of node ${OTHER}`),
      'create for all nodes': create({ allNodes: true }, OWN, 'that is not tied to one node'),
      'create by selector': create({ nodeSelector: selectNodes(OWN) }, OWN, 'that is not tied to one node'),
      'create for another driver': create({ nodeName: OWN }, OWN, `of the driver ${OTHER_DRIVER}`, OTHER_DRIVER),
      ...existing('other-node', `of node ${OTHER}`),
      ...existing('other-driver', `of the driver ${OTHER_DRIVER}`),
      ...existing('everywhere', 'that is not tied to one node'),
      'delete all on its node': remove(`${path}?fieldSelector=spec.nodeName=${OWN}`, 'select by spec.driver'),
      'create a class': post(
        draPath(api, 'deviceclasses'),
        { metadata: { name: 'new' }, spec: {} },
        'create deviceclasses new',
      ),
      'delete a class': remove(draPath(api, `deviceclasses/${DRIVER}`), `delete deviceclasses ${DRIVER}`),
      'create a claim': post(draPath(api, 'resourceclaims', 'tenant'), claim(api, 'new'), 'create resourceclaims new'),
      'label a claim': patch(
        draPath(api, 'resourceclaims/own', 'tenant'),
        labels({ a: 'b' }),
        'update resourceclaims own',
      ),
      'delete a claim': remove(draPath(api, 'resourceclaims/own', 'tenant'), 'delete resourceclaims own'),
    },
    oddPools: {
      "the other node's pool": create({ nodeName: OWN }, OTHER, `create a ResourceSlice in the pool ${OTHER}`),
      'pool of a node with a longer name': create({ nodeName: OWN }, `${OWN}0`, `in the pool ${OWN}0`),
    },
  };
}

const claim = (api: string, name: string) => ({
  metadata: { name },
  spec: { devices: { requests: [deviceRequest(api, 'gpu')] } },
});
const device = (driver: string, name: string) => ({ driver, pool: OWN, device: name });
const DEVICES = [device(DRIVER, 'a'), device(DRIVER, 'b'), device(OTHER_DRIVER, 'a'), device(OTHER_DRIVER, 'b')];
const allocation = (nodeSelector?: object) => ({
  devices: { results: DEVICES.map((entry) => ({ ...entry, request: 'gpu' })) },
  nodeSelector,
});
const CLAIMS = {
  own: selectNodes(OWN),
  other: selectNodes(OTHER),
  rack: RACK,
  either: { nodeSelectorTerms: [OWN, OTHER].flatMap((name) => selectNodes(name).nodeSelectorTerms) },
  'all-but': { nodeSelectorTerms: [{ matchFields: [{ key: 'metadata.name', operator: 'NotIn', values: [OWN] }] }] },
  anywhere: undefined,
};
const NETWORK_STATUS = {
  conditions: [
    { type: 'Ready', status: 'True', reason: 'Up', message: '', lastTransitionTime: '2026-01-01T00:00:00Z' },
  ],
  networkData: { interfaceName: 'net1', ips: ['192.0.2.5/24'] },
};
const [MINE, MY_SECOND, THEIRS, THEIR_SECOND] = DEVICES;

function claimTables(api: string): { allowed: Table; forbidden: Table } {
  const status = (name: string, body: object, says?: string) =>
    patch(draPath(api, `resourceclaims/${name}/status`, 'tenant'), { status: body }, says);
  const report = (entry: object) => ({ ...entry, data: { healthy: false } });
  const applyStatus = (devices: object[], says?: string) =>
    apply(
      draPath(api, 'resourceclaims/own/status', 'tenant'),
      { apiVersion: `resource.k8s.io/${api}`, kind: 'ResourceClaim', metadata: { name: 'own' }, status: { devices } },
      says,
    );
  const theirs = `change the status of a device of ${OTHER_DRIVER} in ResourceClaim tenant/own`;
  const elsewhere = Object.keys(CLAIMS).filter((name) => name !== 'own');
  return {
    allowed: {
      add: status('own', { devices: [MINE, THEIRS, MY_SECOND] }),
      change: status('own', { devices: [report(MINE), THEIRS] }),
      remove: status('own', { devices: [THEIRS] }),
      'apply its own entries alone': applyStatus([{ ...report(MY_SECOND), ...NETWORK_STATUS }]),
      'clear a claim that is no longer allocated': status('pending', { devices: null }),
    },
    forbidden: {
      "add another driver's device": status('own', { devices: [MINE, THEIRS, THEIR_SECOND] }, theirs),
      "change another driver's device": status('own', { devices: [MINE, report(THEIRS)] }, theirs),
      "remove another driver's device": status('own', { devices: [MINE] }, theirs),
      "apply another driver's device": applyStatus([report(THEIRS)], theirs),
      'remove all devices': status('own', { devices: null }, theirs),
      ...Object.fromEntries(
        elsewhere.map((name) => [
          `report on the claim "${name}"`,
          status(
            name,
            { devices: [report(MINE), THEIRS] },
            `tenant/${name}, which is not allocated to that node alone`,
          ),
        ]),
      ),
      allocate: status('pending', { allocation: allocation(selectNodes(OWN)) }, 'change status.allocation of'),
      deallocate: status('own', { allocation: null, devices: null }, 'change status.'),
      reserve: status(
        'own',
        { reservedFor: [{ resource: 'pods', name: 'a', uid: 'a' }] },
        'change status.reservedFor of',
      ),
    },
  };
}

export function draPluginSuite(cluster: Cluster) {
  const apis = DRA_APIS[cluster.minor];
  const deviceStatus = cluster.minor >= 32;
  const tokens: Record<string, string> = {};
  const denials = async (table: Table, name: string) =>
    expectDenials(await attempt(cluster.plane, table, tokens[name]), `${user(name)} on node ${OWN}`);

  beforeAll(async () => {
    const { plane, version: kubeVersion } = cluster;
    await cluster.addAccount('dra', 'existing');
    await cluster.install((chart) => {
      const driver = { kubeVersion, driverName: DRIVER };
      const plugin = { ...driver, namespace: 'dra', image: 'example.com/driver:1' };
      new DraKubeletPlugin(chart, 'plugin', {
        ...plugin,
        name: 'plugin',
        deviceStatus,
        restrictPoolNames: true,
        deviceClass: true,
      });
      new DraKubeletPlugin(chart, 'full', {
        ...plugin,
        name: 'full',
        serviceAccount: { name: 'existing', namespace: 'dra' },
        node: { labels: [`${DRIVER}/*`], conditions: ['GpuHealthy'] },
        pods: { annotations: [`${DRIVER}/*`], conditions: [`${DRIVER}/ready`] },
        events: true,
        deviceClass: { name: 'big', selectors: [`device.attributes["${DRIVER}"].model == 'a100'`] },
        labels: { team: 'gpu' },
        command: ['plugin'],
        args: ['-v=2'],
        env: { LOG: 'json' },
        resources: { requests: { cpu: '50m' }, limits: { memory: '1Gi' } },
        privileged: true,
        hostPaths: [{ path: '/', mountPath: '/host' }],
        kubeletRoot: '/var/lib/k0s/kubelet/',
        nodeSelector: { gpu: 'true' },
        tolerations: [{ operator: 'Exists' }],
        imagePullSecrets: ['registry'],
        workloads: true,
        customResources: [{ group: 'coordination.k8s.io', resource: 'leases', name: '{node}' }],
        pluginMountPropagation: 'Bidirectional',
        ports: [{ name: 'metrics', containerPort: 8080 }],
        startupProbe: { grpc: { port: 51515, service: 'liveness' }, failureThreshold: 600 },
        livenessProbe: { httpGet: { port: 'metrics' } },
        initContainers: [{ name: 'wait', hostPaths: [{ path: '/run', mountPropagation: 'HostToContainer' }] }],
        extraContainers: [{ name: 'fabric', readinessProbe: { exec: { command: ['true'] } } }],
        affinity: {
          nodeAffinity: {
            requiredDuringSchedulingIgnoredDuringExecution: {
              nodeSelectorTerms: [{ matchExpressions: [{ key: 'gpu', operator: 'Exists' }] }],
            },
          },
        },
      });
      for (const [name, mode] of [
        ['alone', 'deny'],
        ['warned', 'warn'],
      ] as const) {
        const serviceAccount = { name, namespace: 'dra' };
        new DraKubeletPluginPolicy(chart, name, { ...driver, name: `dra-${name}`, serviceAccount, deviceStatus, mode });
      }
    });
    for (const name of ['plugin', 'full']) {
      const { spec } = (await plane.must('GET', `/apis/apps/v1/namespaces/dra/daemonsets/${name}`)).spec.template;
      tokens[spec.serviceAccountName] = await cluster.tokenOn(OWN, 'dra', spec.serviceAccountName, spec);
    }
    for (const name of ['alone', 'warned']) {
      tokens[name] = await cluster.tokenOn(OWN, 'dra', name);
      await cluster.makeClusterAdmin(user(name));
    }
    for (const { metadata, spec } of SLICES) {
      await plane.must('POST', draPath(apis[0], 'resourceslices'), {
        metadata: { ...metadata, labels: { slice: metadata.name } },
        spec,
      });
    }
    const claims = draPath(apis[0], 'resourceclaims', 'tenant');
    await plane.must('POST', claims, claim(apis[0], 'pending'));
    await plane.must('POST', claims, claim(apis[0], 'reported'));
    await plane.must('PATCH', `${claims}/reported/status`, {
      status: {
        allocation: allocation(CLAIMS.own),
        devices: [{ ...THEIRS, ...NETWORK_STATUS, data: { z: [1.5, null], a: {} } }],
      },
    });
    for (const [name, nodeSelector] of Object.entries(CLAIMS)) {
      await plane.must('POST', claims, claim(apis[0], name));
      await plane.must('PATCH', `${claims}/${name}/status`, {
        status: { allocation: allocation(nodeSelector), devices: [MINE, THEIRS] },
      });
    }
  });

  describe.each(apis)('through %s', (api) => {
    const slices = sliceTables(api);
    const claims = deviceStatus ? claimTables(api) : { allowed: {}, forbidden: {} };
    const allowed = {
      ...slices.allowed,
      ...Object.fromEntries(Object.entries(claims.allowed).map(([name, write]) => [`status: ${name}`, write])),
    };
    const forbidden = { ...slices.forbidden, ...claims.forbidden };

    test('its own RBAC and policies allow what a plugin does, and nothing else', async () => {
      const reads = {
        node: { method: 'GET', path: OWN_NODE },
        claim: { method: 'GET', path: draPath(api, 'resourceclaims/own', 'tenant') },
        slices: { method: 'GET', path: draPath(api, 'resourceslices') },
      };
      expectAll(await attempt(cluster.plane, { ...allowed, ...reads }, tokens.plugin), 'allowed');
      expectAll(await attempt(cluster.plane, forbidden, tokens.plugin), 'policy', 'rbac');
      await denials(slices.oddPools, 'plugin');
    });

    test('the policies alone hold a plugin that is cluster-admin', async () => {
      expectAll(await attempt(cluster.plane, { ...allowed, ...slices.oddPools }, tokens.alone), 'allowed');
      await denials(forbidden, 'alone');
    });

    if (deviceStatus) {
      test("it may write back a whole claim that holds another driver's full report", async () => {
        const path = draPath(api, 'resourceclaims/reported/status', 'tenant');
        const read = await cluster.plane.must('GET', path);
        read.status.devices.unshift({ ...MINE, ...NETWORK_STATUS });
        expectAll(await attempt(cluster.plane, { update: put(path, read) }, tokens.plugin), 'allowed');
      });
    }

    test('a token with no node writes nothing', async () => {
      const token = await cluster.unboundToken('dra', 'alone');
      expectAll(await attempt(cluster.plane, { ...allowed, ...forbidden }, token), 'policy');
    });

    test('warn mode lets each write through with a warning', async () => {
      expectAll(await attempt(cluster.plane, forbidden, tokens.warned), 'warned');
    });
  });

  test('is confined as a node agent too', async () => {
    expectAll(await attempt(cluster.plane, forbiddenWrites(cluster, DRIVER), tokens.alone), 'policy');
  });

  test('an existing account gets RBAC for the further writes that its policies allow', async () => {
    const table = {
      label: patch(OWN_NODE, labels({ [`${DRIVER}/model`]: 'a100' })),
      'Node condition': strategic(patch(`${OWN_NODE}/status`, condition('GpuHealthy'))),
      'pod annotation': patch(OWN_POD, annotations({ [`${DRIVER}/a`]: 'b' })),
      'pod condition': strategic(patch(`${OWN_POD}/status`, condition(`${DRIVER}/ready`))),
      event: post(EVENTS, event(aboutNode(OWN))),
      'custom resource': post('/apis/coordination.k8s.io/v1/namespaces/dra/leases', { metadata: { name: OWN } }),
      workload: post('/apis/batch/v1/namespaces/dra/jobs', {
        metadata: { name: 'new' },
        spec: { template: { spec: podSpec({ nodeName: OWN, restartPolicy: 'Never' }) } },
      }),
    };
    expectAll(await attempt(cluster.plane, table, tokens.existing), 'allowed');
    expectAll(await attempt(cluster.plane, table, tokens.plugin), 'rbac');
  });

  test('without deviceStatus, wider RBAC does not open claim status', async () => {
    await cluster.makeClusterAdmin(user('existing'));
    const says = 'update resourceclaims/status own. If it needs this, allow it in the deviceStatus prop';
    await denials({ status: { ...claimTables(apis[0]).allowed.add, says } }, 'existing');
  });

  test("only deviceStatus grants the associated-node verbs, and for the plugin's driver only", async () => {
    const can = (verb: string, name: string) =>
      cluster.can(user('plugin'), {
        group: 'resource.k8s.io',
        resource: 'resourceclaims',
        subresource: 'driver',
        namespace: 'tenant',
        verb,
        name,
      });
    expect(await can('associated-node:update', DRIVER)).toBe(deviceStatus);
    expect(await can('associated-node:patch', DRIVER)).toBe(deviceStatus);
    expect(await can('associated-node:patch', OTHER_DRIVER)).toBe(false);
    expect(await can('arbitrary-node:patch', DRIVER)).toBe(false);
  });
}
