import { once } from 'node:events';
import { createServer, Server } from 'node:https';
import { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { issue, Issued } from '../../support/certificates';
import { inputs, Live, manifests } from './support';

export const NAMESPACE = 'hami';
export const CORE = `/api/v1/namespaces/${NAMESPACE}`;
export const REGISTER = 'hami.io/node-nvidia-register';
export const HOSTS = [`hami-scheduler.${NAMESPACE}.svc`, '127.0.0.1'];

/** An install, with all that kubelets, controllers, certgen and HAMi itself would add to it. */
export class RunningHami {
  ca!: Issued;
  served!: Issued;
  /** What the stand-in for the webhook does with a pod. */
  behaviour: 'mutates' | 'ignores' | 'denies' | 'names a RuntimeClass' = 'mutates';
  inputs: string[] = [];
  private webhook?: Server;

  constructor(private readonly live: Live) {}

  async start() {
    const { plane } = this.live;
    this.ca = await issue();
    this.served = await issue({ by: this.ca, hosts: HOSTS });
    const port = await this.startWebhook();
    this.inputs = inputs(
      NAMESPACE,
      'devicePlugin.numaRefit.enabled=true',
      `scheduler.service.type=NodePort,scheduler.service.schedulerPort=${port}`,
      ...['enabled=true', 'host=127.0.0.1', `port=${port}`].map(
        (each) => `scheduler.admissionWebhook.customURL.${each}`,
      ),
    );
    await this.live.createNamespace(NAMESPACE);
    await plane.must('POST', '/api/v1/namespaces/default/serviceaccounts', { metadata: { name: 'default' } });
    await plane.must('POST', `${CORE}/serviceaccounts`, { metadata: { name: 'default' } });
    await plane.apply(await manifests(this.inputs));
    const data = { ca: btoa(this.ca.cert), 'tls.crt': btoa(this.served.cert), 'tls.key': btoa(this.served.key) };
    await plane.must('POST', `${CORE}/secrets`, { metadata: { name: 'hami-scheduler-tls' }, data });
    await this.live.injectCa('hami-webhook', this.ca.cert);

    const gpus = (count: number) => ({
      [REGISTER]: JSON.stringify(Array.from({ length: count }, (_, id) => ({ id }))),
    });
    await plane.must('POST', '/api/v1/nodes', { metadata: { name: 'cpu-1' } });
    for (const [name, count] of Object.entries({ 'gpu-1': 2, 'gpu-2': 1 })) {
      await plane.must('POST', '/api/v1/nodes', {
        metadata: { name, labels: { gpu: 'on' }, annotations: gpus(count) },
      });
      await this.runPod(`plugin-${name}`, 'daemonsets/hami-device-plugin', { nodeName: name });
    }
    await this.runLeader('scheduler-1');
  }

  runLeader(name: string) {
    return this.runPod(
      name,
      'deployments/hami-scheduler',
      { nodeName: 'cpu-1' },
      { 'hami.io/scheduler-role': 'leader' },
    );
  }

  async runPod(name: string, owner: string, spec: object, labels = {}) {
    const { plane } = this.live;
    const { template } = (await plane.must('GET', `/apis/apps/v1/namespaces/${NAMESPACE}/${owner}`)).spec;
    await plane.must('POST', `${CORE}/pods`, {
      metadata: { name, labels: { ...template.metadata.labels, ...labels } },
      spec: { ...template.spec, ...spec },
    });
    await plane.must('PATCH', `${CORE}/pods/${name}/status`, {
      status: { conditions: [{ type: 'Ready', status: 'True' }] },
    });
  }

  private async startWebhook(): Promise<number> {
    this.webhook = createServer(this.served, async (incoming, outgoing) => {
      const { apiVersion, kind, request } = (await json(incoming)) as any;
      const [field, value] =
        this.behaviour === 'mutates' ? ['schedulerName', 'hami-scheduler'] : ['runtimeClassName', 'missing'];
      const change = { op: 'add', path: `/spec/${field}`, value };
      const mutation = { patchType: 'JSONPatch', patch: btoa(JSON.stringify([change])) };
      const response = {
        uid: request.uid,
        allowed: this.behaviour !== 'denies',
        ...(!['ignores', 'denies'].includes(this.behaviour) && mutation),
      };
      outgoing.setHeader('content-type', 'application/json').end(JSON.stringify({ apiVersion, kind, response }));
    });
    await once(this.webhook.listen(0, '127.0.0.1'), 'listening');
    return (this.webhook.address() as AddressInfo).port;
  }

  stop() {
    this.webhook?.close().closeAllConnections();
  }
}
