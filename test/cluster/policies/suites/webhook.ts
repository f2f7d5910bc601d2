import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer, Server } from 'node:https';
import { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { HamiProps } from '../../../../src';
import { eventually } from '../../harness/process';
import { Cluster, podSpec, TENANT } from '../support/cluster';
import { installHami, removeWebhooks } from '../support/hami';
import { OWN_POD, PENDING_POD } from '../support/node-writes';
import { annotations, dryRun, patch, post, remove, Table, Write } from '../support/writes';

const OPT_OUT = { 'hami.io/webhook': 'ignore' };
const GPU = 'nvidia.com/gpu';
const RUNNING = `${TENANT}/pods/running-on-a-gpu`;

const container = (name: string, ...resources: string[]) => ({
  name,
  image: 'example.com/app:1',
  resources: { limits: Object.fromEntries(resources.map((resource) => [resource, '1'])) },
});
const create = (spec: object, metadata = {}, namespace = 'tenant') =>
  post(`/api/v1/namespaces/${namespace}/pods`, { metadata: { name: 'new', ...metadata }, spec });
const asking = (...resources: string[]) => ({ containers: [container('main', ...resources)] });
const crowd = Array.from({ length: 200 }, (_, index) => container(`c${index}`, 'cpu', 'memory', 'example.com/nic'));

const ACCELERATOR_PODS: Table = {
  'a GPU': create(asking(GPU)),
  'memory alone': create(asking('nvidia.com/gpumem')),
  'cores alone': create(asking('nvidia.com/gpucores')),
  'another vendor': create(asking('cambricon.com/vmlu')),
  'an Ascend chip': create(asking('huawei.com/Ascend910B3-memory')),
  'the second container': create({ containers: [container('a'), container('b', GPU)] }),
  'an init container': create(podSpec({ initContainers: [container('init', GPU)] })),
  'a sidecar': create(podSpec({ initContainers: [{ ...container('init', GPU), restartPolicy: 'Always' }] })),
  'the last of 201 containers': create({ containers: [...crowd, container('last', GPU)] }),
};
const OTHER_PODS: Table = {
  'no resources': create(podSpec()),
  CPU: create(asking('cpu')),
  'a resource that HAMi does not manage': create(asking('example.com/gpu')),
  'a look-alike': create(asking('nvidia.com/gpu-other')),
  '200 containers': create({ containers: crowd }),
};
const UPDATES: Table = {
  'update a pod': patch(OWN_POD, annotations({ a: 'b' })),
  'update a GPU pod': patch(RUNNING, annotations({ a: 'b' })),
};
/** What the webhook of HAMi's own chart does not see either. */
const UNSEEN: Table = {
  'opted-out pod': create(asking(GPU), { labels: OPT_OUT }),
  'opted-out namespace': create(asking(GPU), {}, 'opted-out'),
  'excluded namespace': create(asking(GPU), {}, 'excluded'),
  'status of a GPU pod': patch(`${RUNNING}/status`, { status: { phase: 'Running' } }),
  binding: post(`${PENDING_POD}/binding`, { metadata: { name: 'pending' }, target: { kind: 'Node', name: 'a' } }),
  'delete a GPU pod': remove(RUNNING),
};

const each = <T>(table: Table, value: T) => Object.fromEntries(Object.keys(table).map((name) => [name, value]));

/** Stands in for the extender, on loopback, with the API server's own certificate. Like HAMi, it changes new pods. */
class StandIn {
  calls = 0;
  private readonly server: Server;

  constructor(caFile: string) {
    const tls = { cert: readFileSync(caFile), key: readFileSync(caFile.replace(/crt$/, 'key')) };
    this.server = createServer(tls, async (incoming, response) => {
      const { apiVersion, kind, request } = (await json(incoming)) as any;
      this.calls += 1;
      const changes = request.operation === 'CREATE' ? [{ op: 'add', path: '/spec/schedulerName', value: 'hami' }] : [];
      const answer = { uid: request.uid, allowed: true, patchType: 'JSONPatch', patch: btoa(JSON.stringify(changes)) };
      response
        .setHeader('content-type', 'application/json')
        .end(JSON.stringify({ apiVersion, kind, response: answer }));
    });
  }

  async start(): Promise<string> {
    await once(this.server.listen(0, '127.0.0.1'), 'listening');
    return `https://127.0.0.1:${(this.server.address() as AddressInfo).port}/webhook`;
  }

  stop() {
    this.server.close().closeAllConnections();
  }
}

export function webhookSuite(cluster: Cluster) {
  const send = (write: Write) => dryRun(cluster.plane, write);

  async function install(props: Partial<HamiProps>) {
    const devices = { ascend: { enabled: true }, iluvatar: { enabled: true } };
    const webhook = { excludedNamespaces: ['excluded'], ...props.webhook };
    return installHami(cluster, 'gate', { devices, ...props, webhook });
  }

  async function outcomes(table: Table) {
    const results: Record<string, string> = {};
    for (const [name, write] of Object.entries(table)) {
      const { status, body } = await send(write);
      results[name] =
        status < 300 ? 'admitted' : /failed calling webhook/.test(body.message) ? 'blocked' : body.message;
    }
    return results;
  }

  beforeAll(async () => {
    await cluster.addNamespace('opted-out', OPT_OUT);
    for (const namespace of ['opted-out', 'excluded']) await cluster.addAccount(namespace, 'default');
    await cluster.plane.must('POST', `${TENANT}/pods`, { metadata: { name: 'running-on-a-gpu' }, spec: asking(GPU) });
  });
  // A leftover entry with another release's rules would be called too.
  afterEach(() => removeWebhooks(cluster));

  // The Service has no endpoints, which is how an outage looks to the API server.
  test.each(['2.10.0', '2.11.0'])('while %s is down, only new accelerator pods are rejected', async (hamiVersion) => {
    const { hami, objects } = await install({ hamiVersion, mockDevicePlugin: true });
    const everyResource = Object.fromEntries(hami.resourceNames.map((name) => [name, create(asking(name))]));
    const blocked = { ...ACCELERATOR_PODS, ...everyResource };
    expect(await outcomes(blocked)).toEqual(each(blocked, 'blocked'));

    const workloads = objects.filter(({ spec }) => spec?.template);
    const own = Object.fromEntries(
      workloads.map(({ metadata, spec: { template } }) => [
        metadata.name,
        create(template.spec, template.metadata, 'gate'),
      ]),
    );
    expect(workloads.length).toBeGreaterThanOrEqual(3);
    const admitted = { ...OTHER_PODS, ...UPDATES, ...UNSEEN, ...own };
    expect(await outcomes(admitted)).toEqual(each(admitted, 'admitted'));
  });

  test('an explicit failurePolicy of Ignore admits them all', async () => {
    await install({ webhook: { failurePolicy: 'Ignore' } });
    const all = { ...ACCELERATOR_PODS, ...OTHER_PODS, ...UPDATES };
    expect(await outcomes(all)).toEqual(each(all, 'admitted'));
  });

  test('an explicit failurePolicy of Fail rejects accelerator pods', async () => {
    await install({ webhook: { failurePolicy: 'Fail' } });
    expect(await outcomes({ ...ACCELERATOR_PODS, ...OTHER_PODS })).toEqual({
      ...each(ACCELERATOR_PODS, 'blocked'),
      ...each(OTHER_PODS, 'admitted'),
    });
  });

  // These updates are an administrator's, which 2.11 would allow unseen. A tenant's are in test/node/rollouts.test.ts.
  test.each(['2.10.0', '2.11.0'])(
    "while %s is up, it gets each new pod that its own chart's webhook would, once",
    async (hamiVersion) => {
      const { plane } = cluster;
      const standIn = new StandIn(plane.caFile);
      try {
        const { objects, warnings } = await install({ hamiVersion, webhook: { url: await standIn.start() } });
        // No object leads to the stand-in's port, and the checks say so of both entries.
        expect(warnings).toEqual(Array(2).fill(expect.stringContaining('[webhook-url]')));
        const { metadata, webhooks } = objects.find(({ kind }) => kind === 'MutatingWebhookConfiguration');
        const value = readFileSync(plane.caFile, 'base64');
        await plane.must(
          'PATCH',
          `/apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations/${metadata.name}`,
          webhooks.map((_: unknown, index: number) => ({
            op: 'add',
            path: `/webhooks/${index}/clientConfig/caBundle`,
            value,
          })),
          { contentType: 'application/json-patch+json' },
        );
        await eventually(
          'the CA',
          async () => (await send(ACCELERATOR_PODS['a GPU'])).body.spec?.schedulerName === 'hami',
        );

        const calls: Record<string, unknown> = {};
        for (const [name, write] of Object.entries({ ...ACCELERATOR_PODS, ...OTHER_PODS, ...UPDATES, ...UNSEEN })) {
          standIn.calls = 0;
          const { status, body } = await send(write);
          calls[name] = status < 300 ? standIn.calls : body.message;
        }
        expect(calls).toEqual({
          ...each({ ...ACCELERATOR_PODS, ...OTHER_PODS }, 1),
          ...each(UPDATES, 0),
          ...each(UNSEEN, 0),
        });
      } finally {
        standIn.stop();
      }
      expect(await outcomes({ gpu: ACCELERATOR_PODS['a GPU'], cpu: OTHER_PODS.CPU })).toEqual({
        gpu: 'blocked',
        cpu: 'admitted',
      });
    },
  );
}
