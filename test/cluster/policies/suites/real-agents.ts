// The examples' policies against each agent's writes, as read from NVIDIA's DRA driver at 2240711 (just after
// 0.4.0-rc.1) and node-feature-discovery at 76e6cc8 (0.20.0-devel). Each agent is cluster-admin, so only a policy denies.
import { Testing } from 'cdk8s';
import { NfdPolicies } from '../../../../examples/confine-nfd/policies';
import { NvidiaDraPolicies } from '../../../../examples/confine-nvidia-dra/policies';
import { Cluster, DRA_APIS, OTHER, OWN, podSpec } from '../support/cluster';
import { CustomKind, defineKinds, objectOf, pathOf } from '../support/custom-resources';
import { draPath, OTHER_DRIVER, slice } from '../support/dra-objects';
import { aboutNode, OTHER_NODE, OWN_NODE, OWN_POD } from '../support/node-writes';
import { apply, attempt, expectAll, expectDenials, labels, patch, post, put, remove, Table } from '../support/writes';

/** An agent's pod on OWN. */
async function startAgent(cluster: Cluster, namespace: string, name: string) {
  const user = `system:serviceaccount:${namespace}:${name}`;
  await cluster.addAccount(namespace, name);
  await cluster.makeClusterAdmin(user);
  const pod = await cluster.plane.must('POST', `/api/v1/namespaces/${namespace}/pods`, {
    metadata: { generateName: 'agent-' },
    spec: podSpec({ nodeName: OWN, serviceAccountName: name }),
  });
  const token = await cluster.plane.podToken(namespace, pod.metadata.name);
  return {
    podPath: `/api/v1/namespaces/${namespace}/pods/${pod.metadata.name}`,
    asOwner: { apiVersion: 'v1', kind: 'Pod', name: pod.metadata.name, uid: pod.metadata.uid },
    may: async (table: Table) => expectAll(await attempt(cluster.plane, table, token), 'allowed'),
    mayNot: async (table: Table) => expectDenials(await attempt(cluster.plane, table, token), `${user} on node ${OWN}`),
  };
}

/** A Go client's update: it reads the whole object, edits it and puts it back. */
async function update({ plane }: Cluster, path: string, edit: (object: any) => void, says?: string) {
  const object = await plane.must('GET', path);
  edit(object);
  return put(path, object, says);
}

export function nvidiaDraSuite(cluster: Cluster) {
  const namespace = 'nvidia-dra';
  const api = { group: 'resource.nvidia.com', version: 'v1beta1' };
  const CLIQUE: CustomKind = { ...api, kind: 'ComputeDomainClique', plural: 'computedomaincliques', namespace };
  const DOMAIN: CustomKind = { ...api, kind: 'ComputeDomain', plural: 'computedomains', namespace: 'tenant' };
  const DOMAIN_LABEL = 'resource.nvidia.com/computeDomain';
  const CLIQUE_LABEL = `${DOMAIN_LABEL}.cliqueID`;
  const peerPod = { apiVersion: 'v1', kind: 'Pod', name: 'peer', uid: 'peer' };
  const entry = (index: number) => ({ ipAddress: `192.0.2.${index + 1}`, cliqueID: 'c', index, status: 'NotReady' });
  let plugin: Awaited<ReturnType<typeof startAgent>>, daemon: typeof plugin;

  beforeAll(async () => {
    await defineKinds(cluster, CLIQUE, DOMAIN);
    await cluster.apply(new NvidiaDraPolicies(Testing.app(), 'nvidia', cluster.version).toJson());
    plugin = await startAgent(cluster, namespace, 'dra-dra-driver-nvidia-gpu-service-account-kubeletplugin');
    daemon = await startAgent(cluster, namespace, 'compute-domain-daemon-service-account');
  });

  test('the kubelet plugin publishes both drivers, and no third', async () => {
    const slices = draPath(DRA_APIS[cluster.minor][0], 'resourceslices');
    for (const driver of ['gpu.nvidia.com', 'compute-domain.nvidia.com']) {
      const ownerReferences = [{ ...aboutNode(OWN), uid: 'a', controller: true }];
      const published = {
        ...slice('', { nodeName: OWN }, OWN, driver),
        metadata: { generateName: `${OWN}-${driver}-`, ownerReferences },
      };
      const path = `${slices}/${(await cluster.plane.must('POST', slices, published)).metadata.name}`;
      await plugin.may({
        publish: post(slices, published),
        republish: await update(cluster, path, ({ spec }) => spec.pool.generation++),
        withdraw: remove(path),
      });
      await plugin.mayNot({
        'for the other node': post(slices, slice('new', { nodeName: OTHER }, OTHER, driver), `of node ${OTHER}`),
        'for all nodes': post(slices, slice('new', { allNodes: true }, OWN, driver), 'not tied to one node'),
      });
      await cluster.plane.must('DELETE', path);
    }
    const says = 'only slices of gpu.nvidia.com and compute-domain.nvidia.com';
    await plugin.mayNot({ third: post(slices, slice('new', { nodeName: OWN }, OWN, OTHER_DRIVER), says) });
  });

  test('the kubelet plugin puts its own Node in a compute domain, and takes it out', async () => {
    const join = ({ metadata }: any) => (metadata.labels[DOMAIN_LABEL] = 'uid');
    await plugin.may({ join: await update(cluster, OWN_NODE, join) });
    await plugin.mayNot({ other: await update(cluster, OTHER_NODE, join, `update Node ${OTHER}`) });
    await cluster.plane.must('PATCH', OWN_NODE, labels({ [DOMAIN_LABEL]: 'uid' }));
    await plugin.may({ leave: await update(cluster, OWN_NODE, (node) => delete node.metadata.labels[DOMAIN_LABEL]) });
    await cluster.plane.must('PATCH', OWN_NODE, labels({ [DOMAIN_LABEL]: null }));
  });

  test('the kubelet plugin starts and stops an MPS daemon on its own node only', async () => {
    const deployments = `/apis/apps/v1/namespaces/${namespace}/deployments`;
    const mps = (name: string, nodeName: string) => {
      const container = {
        name: 'mps-control-daemon',
        image: 'example.com/mps:1',
        securityContext: { privileged: true },
        env: [{ name: 'CUDA_VISIBLE_DEVICES', value: 'GPU-0' }],
        volumeMounts: [{ name: 'driver-root', mountPath: '/driver-root' }],
      };
      const volumes = [{ name: 'driver-root', hostPath: { path: '/' } }];
      const template = {
        ...labels({ app: name }),
        spec: { nodeName, hostPID: true, containers: [container], volumes },
      };
      return {
        metadata: { name, labels: { app: name } },
        spec: { replicas: 1, selector: { matchLabels: { app: name } }, template },
      };
    };
    for (const node of [OWN, OTHER]) await cluster.plane.must('POST', deployments, mps(node, node));
    const stop = (name: string, says?: string) => remove(`${deployments}/${name}?propagationPolicy=Foreground`, says);
    await plugin.may({ start: post(deployments, mps('new', OWN)), stop: stop(OWN) });
    await plugin.mayNot({
      start: post(deployments, mps('new', OTHER), `whose pods run on node ${OTHER}`),
      stop: stop(OTHER, `whose pods run on node ${OTHER}`),
    });
  });

  test('the compute-domain daemon labels its own pod, and no other on its node', async () => {
    const label = labels({ [CLIQUE_LABEL]: 'c' });
    await daemon.may({ label: patch(daemon.podPath, label) });
    await daemon.mayNot({
      neighbour: patch(OWN_POD, label, 'It may label only its own pod'),
      'neighbour, through status': patch(`${OWN_POD}/status`, label, 'It may label only its own pod'),
      'another label': patch(daemon.podPath, labels({ app: 'web' }), 'in the pods.ownLabels prop'),
    });
  });

  test("the compute-domain daemon keeps its own entry in a clique, and no other node's", async () => {
    const [own, other] = [OWN, OTHER].map((nodeName, index) => ({ nodeName, ...entry(index) }));
    const clique = (name: string, ownerReferences: object[], daemons?: object[]) =>
      objectOf(CLIQUE, { name, labels: { [DOMAIN_LABEL]: 'uid', [CLIQUE_LABEL]: 'c' }, ownerReferences }, { daemons });
    const existing = [
      clique('empty', [daemon.asOwner]),
      clique('theirs', [peerPod], [other]),
      clique('both', [peerPod, daemon.asOwner], [other, own]),
      clique('ownerless', [], [other]),
    ];
    for (const object of existing) await cluster.plane.must('POST', pathOf(CLIQUE), object);
    const edit = (name: string, change: (clique: any) => void, says?: string) =>
      update(cluster, pathOf(CLIQUE, name), change, says);

    await daemon.may({
      create: post(pathOf(CLIQUE), clique('new', [daemon.asOwner])),
      'join first': await edit('empty', (it) => (it.daemons = [own])),
      'join second': await edit(
        'theirs',
        (it) => it.daemons.push(own) && it.metadata.ownerReferences.push(daemon.asOwner),
      ),
      'become ready': await edit('both', (it) => (it.daemons[1].status = 'Ready')),
      leave: await edit('both', (it) => it.daemons.pop()),
    });
    const theirs = "change another node's entry in computedomaincliques";
    await daemon.mayNot({
      "create with another node's entry": post(pathOf(CLIQUE), clique('new', [daemon.asOwner], [other]), theirs),
      'create with a finalizer': post(
        pathOf(CLIQUE),
        objectOf(CLIQUE, { name: 'new', finalizers: ['example.com/hold'] }),
        'change metadata.finalizers of',
      ),
      'redirect a peer': await edit('both', (it) => (it.daemons[0].ipAddress = own.ipAddress), theirs),
      'remove a peer': await edit('both', (it) => it.daemons.shift(), theirs),
      'remove the list': await edit('both', (it) => (it.daemons = null), theirs),
      'add an entry without a node': await edit('both', (it) => it.daemons.push(entry(5)), theirs),
      'rename its entry': await edit('both', (it) => (it.daemons[1].nodeName = 'gpu-3'), theirs),
      relabel: await edit('both', (it) => (it.metadata.labels[DOMAIN_LABEL] = 'x'), 'change metadata.labels of'),
      "remove a peer's ownership": await edit('both', (it) => it.metadata.ownerReferences.shift(), 'change the owners'),
      'become the only owner': await edit(
        'ownerless',
        (it) => (it.metadata.ownerReferences = [daemon.asOwner]),
        'change the owners',
      ),
      delete: remove(pathOf(CLIQUE, 'both'), 'which other nodes share'),
    });
  });

  test("without cliques, it keeps its own entry in a domain's status, and changes nothing else there", async () => {
    const [own, other] = [OWN, OTHER].map((name, index) => ({ name, ...entry(index) }));
    const domain = (name: string) => objectOf(DOMAIN, { name }, { spec: { numNodes: 2 } });
    for (const [name, nodes] of Object.entries({ theirs: [other], both: [other, own] })) {
      await cluster.plane.must('POST', pathOf(DOMAIN), domain(name));
      await cluster.plane.must('PATCH', `${pathOf(DOMAIN, name)}/status`, { status: { status: 'NotReady', nodes } });
    }
    const edit = (name: string, change: (status: any) => void, says?: string) =>
      update(cluster, `${pathOf(DOMAIN, name)}/status`, ({ status }) => change(status), says);
    await daemon.may({
      join: await edit('theirs', ({ nodes }) => nodes.push(own)),
      'become ready': await edit('both', ({ nodes }) => (nodes[1].status = 'Ready')),
      leave: await edit('both', ({ nodes }) => nodes.pop()),
    });
    await daemon.mayNot({
      'remove a peer': await edit('both', ({ nodes }) => nodes.shift(), "change another node's entry"),
      'call the domain ready': await edit('both', (status) => (status.status = 'Ready'), 'change status.status of'),
      spec: patch(pathOf(DOMAIN, 'both'), { spec: { numNodes: 9 } }, 'change spec of computedomains both'),
      create: post(pathOf(DOMAIN), domain('new'), 'change spec of computedomains new'),
    });
  });
}

export function nfdSuite(cluster: Cluster) {
  const namespace = 'node-feature-discovery';
  const api = { group: 'nfd.k8s-sigs.io', version: 'v1alpha1' };
  const FEATURE: CustomKind = { ...api, kind: 'NodeFeature', plural: 'nodefeatures', namespace };
  const RULE: CustomKind = { ...api, kind: 'NodeFeatureRule', plural: 'nodefeaturerules' };
  const TOPOLOGY: CustomKind = {
    group: 'topology.node.k8s.io',
    version: 'v1alpha2',
    kind: 'NodeResourceTopology',
    plural: 'noderesourcetopologies',
  };
  const NODE_LABEL = 'nfd.node.kubernetes.io/node-name';

  beforeAll(async () => {
    await defineKinds(cluster, FEATURE, RULE, TOPOLOGY);
    await cluster.apply(new NfdPolicies(Testing.app(), 'nfd', cluster.version).toJson());
  });

  test("the worker writes its own node's NodeFeature, and no other", async () => {
    const worker = await startAgent(cluster, namespace, 'nfd-node-feature-discovery-worker');
    const annotations = { 'nfd.node.kubernetes.io/worker.version': 'v0.20.0' };
    const spec = {
      features: { flags: { 'cpu.cpuid': { elements: { AVX2: {} } } } },
      labels: { 'pci-10de.present': 'true' },
    };
    const feature = (name: string, node?: string) =>
      objectOf(
        FEATURE,
        { name, annotations, labels: { [NODE_LABEL]: node }, ownerReferences: [worker.asOwner] },
        { spec },
      );
    const [byName, byLabel] = ['whose name is NODE', `whose label ${NODE_LABEL} is NODE`];

    await worker.may({ create: post(pathOf(FEATURE), feature(OWN, OWN)) });
    await worker.mayNot({
      'create for the other node': post(pathOf(FEATURE), feature(OTHER, OTHER), byName),
      "take the other node's name": post(pathOf(FEATURE), feature(OTHER, OWN), byName),
      "use the other node's label": post(pathOf(FEATURE), feature(OWN, OTHER), byLabel),
      'create without the label': post(pathOf(FEATURE), feature(OWN), byLabel),
      'a rule for every node': post(pathOf(RULE), objectOf(RULE, { name: 'new' }), 'in the customResources prop'),
    });

    for (const node of [OWN, OTHER]) await cluster.plane.must('POST', pathOf(FEATURE), feature(node, node));
    const rediscover = ({ spec }: any) => (spec.labels = {});
    await worker.may({
      update: await update(cluster, pathOf(FEATURE, OWN), rediscover),
      delete: remove(pathOf(FEATURE, OWN)),
    });
    await worker.mayNot({
      "update the other node's": await update(cluster, pathOf(FEATURE, OTHER), rediscover, byName),
      "delete the other node's": remove(pathOf(FEATURE, OTHER), byName),
      'delete all': remove(`${pathOf(FEATURE)}?labelSelector=${NODE_LABEL}=${OTHER}`, byName),
      'turn its own on the other node': patch(pathOf(FEATURE, OWN), labels({ [NODE_LABEL]: OTHER }), byLabel),
    });
  });

  test("the topology updater applies its own node's topology, and no other", async () => {
    const updater = await startAgent(cluster, namespace, 'nfd-node-feature-discovery-topology-updater');
    const ownerReferences = [{ apiVersion: 'v1', kind: 'Namespace', name: namespace, uid: 'a' }];
    const topology = (name: string, zone: string) =>
      objectOf(TOPOLOGY, { name, ownerReferences }, { zones: [{ name: zone, type: 'Node' }] });
    const publish = (node: string, says?: string) => apply(pathOf(TOPOLOGY, node), topology(node, 'node-1'), says);
    for (const verb of ['create', 'update']) {
      await updater.may({ [verb]: publish(OWN) });
      await updater.mayNot({ [verb]: publish(OTHER, `${verb} noderesourcetopologies ${OTHER}`) });
      if (verb === 'update') break;
      for (const node of [OWN, OTHER]) await cluster.plane.must('POST', pathOf(TOPOLOGY), topology(node, 'node-0'));
    }
  });
}
