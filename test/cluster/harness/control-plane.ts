import { execFile } from 'node:child_process';
import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { request } from 'node:https';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { binary, NEWEST } from './binaries';
import { Daemon, eventually, freePorts } from './process';

export interface Reply {
  status: number;
  body: any;
  /** The Warning headers. */
  warnings: string;
}

export interface StartOptions {
  version?: string;
  /** More kube-apiserver flags. */
  flags?: string[];
  /** More identities, as user name to groups. Their tokens are in `tokens`. */
  users?: Record<string, string[]>;
}

/** etcd and kube-apiserver on loopback. There is no kubelet and no controller. */
export class ControlPlane {
  readonly folder = mkdtempSync(join(tmpdir(), 'control-plane-'));
  readonly caFile = join(this.folder, 'certs/apiserver.crt');
  readonly tokens: Record<string, string> = {};
  url = '';
  /** The administrator's kubeconfig file. */
  kubeconfig = '';
  private readonly daemons: Daemon[] = [];

  private constructor(readonly version: string) {}

  static async start(options: StartOptions = {}): Promise<ControlPlane> {
    const plane = new ControlPlane(options.version ?? NEWEST);
    try {
      await plane.boot(options);
    } catch (error) {
      await plane.stop();
      throw error;
    }
    return plane;
  }

  private async boot({ flags = [], users = {} }: StartOptions): Promise<void> {
    const [etcd, apiServer] = [binary('etcd'), binary('kube-apiserver', this.version)];
    const [client, peer, secure] = await freePorts(3);
    const [clientUrl, peerUrl] = [client, peer].map((port) => `http://127.0.0.1:${port}`);
    const identities = Object.entries({ admin: ['system:masters'], ...users }).map(([user, groups]) => {
      this.tokens[user] = randomUUID();
      return `${this.tokens[user]},${user},${user},"${groups.join(',')}"\n`;
    });
    const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
    const signingKey = this.write('sa.key', privateKey.export({ type: 'pkcs1', format: 'pem' }));
    this.url = `https://127.0.0.1:${secure}`;
    this.kubeconfig = this.kubeconfigFor(this.tokens.admin);

    this.spawn(etcd, [
      `--data-dir=${this.folder}/etcd`,
      `--listen-client-urls=${clientUrl}`,
      `--advertise-client-urls=${clientUrl}`,
      `--listen-peer-urls=${peerUrl}`,
      `--initial-advertise-peer-urls=${peerUrl}`,
      `--initial-cluster=default=${peerUrl}`,
      '--unsafe-no-fsync',
    ]);
    const server = this.spawn(apiServer, [
      `--etcd-servers=${clientUrl}`,
      '--bind-address=127.0.0.1',
      '--advertise-address=127.0.0.1',
      '--endpoint-reconciler-type=none',
      `--secure-port=${secure}`,
      `--cert-dir=${this.folder}/certs`,
      `--token-auth-file=${this.write('tokens.csv', identities.join(''))}`,
      '--service-account-issuer=https://kubernetes.default.svc',
      `--service-account-key-file=${signingKey}`,
      `--service-account-signing-key-file=${signingKey}`,
      '--authorization-mode=Node,RBAC',
      '--enable-admission-plugins=NodeRestriction',
      '--allow-privileged=true',
      // With these two, a webhook call to a Service cannot leave this machine.
      '--service-cluster-ip-range=127.96.0.0/16',
      '--enable-aggregator-routing=true',
      ...flags,
    ]);
    const answers = async (path: string) => (await this.request('GET', path)).status === 200;
    await eventually(
      `kube-apiserver ${this.version}`,
      async () =>
        !server.running ||
        ((await answers('/readyz')) &&
          (await answers('/api/v1/namespaces/kube-system')) &&
          (await answers('/api/v1/namespaces/default'))),
    );
    if (!server.running) throw new Error(`kube-apiserver ${this.version} exited:\n${server.log().slice(-2000)}`);
  }

  /** Starts a process that ends with the control plane. */
  spawn(program: string, args: string[]): Daemon {
    const daemon = new Daemon(program, args, join(this.folder, `${this.daemons.length}.log`));
    this.daemons.push(daemon);
    return daemon;
  }

  write(name: string, content: string | Buffer): string {
    writeFileSync(join(this.folder, name), content, { mode: 0o600 });
    return join(this.folder, name);
  }

  kubeconfigFor(token: string): string {
    const config = {
      apiVersion: 'v1',
      kind: 'Config',
      clusters: [{ name: 'local', cluster: { server: this.url, 'certificate-authority': this.caFile } }],
      users: [{ name: 'user', user: { token } }],
      contexts: [{ name: 'local', context: { cluster: 'local', user: 'user' } }],
      'current-context': 'local',
    };
    return this.write(`${randomUUID()}.kubeconfig`, JSON.stringify(config));
  }

  /** A raw request, as the administrator unless a token is given. PATCH is a merge patch by default. */
  request(method: string, path: string, body?: unknown, options: { token?: string; contentType?: string } = {}) {
    const payload = body === undefined ? '' : JSON.stringify(body);
    const headers = {
      authorization: `Bearer ${options.token ?? this.tokens.admin}`,
      'content-type': options.contentType ?? (method === 'PATCH' ? 'application/merge-patch+json' : 'application/json'),
      'content-length': Buffer.byteLength(payload),
    };
    return new Promise<Reply>((resolve, reject) => {
      request(this.url + path, { method, headers, ca: readFileSync(this.caFile) }, (response) => {
        let text = '';
        response.setEncoding('utf8').on('data', (chunk) => (text += chunk));
        response.on('error', reject).on('end', () =>
          resolve({
            status: response.statusCode!,
            body: response.headers['content-type']?.includes('json') ? JSON.parse(text) : text,
            warnings: response.headers.warning ?? '',
          }),
        );
      })
        .on('error', reject)
        .end(payload);
    });
  }

  /** A request that must succeed. Gives the body. */
  async must(...args: Parameters<ControlPlane['request']>): Promise<any> {
    const { status, body } = await this.request(...args);
    if (status >= 300) throw new Error(`${args[0]} ${args[1]}: ${status} ${body.message ?? body}`);
    return body;
  }

  /** Runs kubectl as the administrator, and throws if it fails. */
  kubectl(args: string[], stdin = ''): Promise<{ stdout: string; stderr: string }> {
    const flags = [`--kubeconfig=${this.kubeconfig}`, `--cache-dir=${this.folder}/cache`];
    return new Promise((resolve, reject) => {
      execFile(binary('kubectl', NEWEST), [...flags, ...args], { maxBuffer: 1 << 28 }, (error, stdout, stderr) =>
        error ? reject(new Error(`kubectl ${args.join(' ')}: ${stderr}`)) : resolve({ stdout, stderr }),
      )
        .stdin!.on('error', () => {})
        .end(stdin);
    });
  }

  /** Server-side apply with strict validation, of YAML text or of objects. */
  apply(manifests: string | readonly object[], ...flags: string[]) {
    const text =
      typeof manifests === 'string' ? manifests : JSON.stringify({ apiVersion: 'v1', kind: 'List', items: manifests });
    return this.kubectl(['apply', '--server-side', '--validate=strict', ...flags, '-f', '-'], text);
  }

  /** A token of the pod's account that is bound to the pod, as a kubelet would mount it. */
  async podToken(namespace: string, podName: string): Promise<string> {
    const base = `/api/v1/namespaces/${namespace}`;
    const pod = await this.must('GET', `${base}/pods/${podName}`);
    const boundObjectRef = { apiVersion: 'v1', kind: 'Pod', name: podName, uid: pod.metadata.uid };
    const path = `${base}/serviceaccounts/${pod.spec.serviceAccountName}/token`;
    return (await this.must('POST', path, { spec: { boundObjectRef } })).status.token;
  }

  async stop(): Promise<void> {
    await Promise.all(this.daemons.map((daemon) => daemon.stop()));
    rmSync(this.folder, { recursive: true, force: true });
  }
}
