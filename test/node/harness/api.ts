// A small client for the API server, which the tests and the stand-ins share.
import { readFileSync } from 'node:fs';
import { IncomingMessage, request as plainRequest } from 'node:http';
import { request as secureRequest, RequestOptions } from 'node:https';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { parse } from 'yaml';

export interface Reply {
  status: number;
  /** Parsed, if it is JSON. */
  body: any;
}

function open(url: string, options: RequestOptions, body?: unknown): Promise<IncomingMessage> {
  const request = url.startsWith('https:') ? secureRequest : plainRequest;
  const type = options.method === 'PATCH' ? 'application/merge-patch+json' : 'application/json';
  return new Promise((resolve, reject) => {
    request(url, { ...options, headers: { 'content-type': type, ...options.headers } }, resolve)
      .on('error', reject)
      .end(body === undefined ? undefined : JSON.stringify(body));
  });
}

/** One HTTP or HTTPS call, with a JSON body. */
export async function call(url: string, options: RequestOptions = {}, body?: unknown): Promise<Reply> {
  const response = await open(url, options, body);
  const received = await text(response);
  const isJson = response.headers['content-type']?.includes('json');
  return { status: response.statusCode!, body: isJson ? JSON.parse(received) : received };
}

export function podPath({ namespace, name }: { namespace: string; name: string }): string {
  return `/api/v1/namespaces/${namespace}/pods/${name}`;
}

export function serviceAccountFile(name: 'token' | 'ca.crt'): string {
  return readFileSync(`/var/run/secrets/kubernetes.io/serviceaccount/${name}`, 'utf8');
}

export class Api {
  private constructor(
    private readonly server: string,
    private readonly credentials: RequestOptions,
  ) {}

  static fromKubeconfig(path: string): Api {
    const { clusters, users } = parse(readFileSync(path, 'utf8'));
    const decode = (data: string) => Buffer.from(data, 'base64').toString();
    return new Api(clusters[0].cluster.server, {
      ca: decode(clusters[0].cluster['certificate-authority-data']),
      cert: decode(users[0].user['client-certificate-data']),
      key: decode(users[0].user['client-key-data']),
    });
  }

  static inPod(): Api {
    return new Api(`https://${process.env.KUBERNETES_SERVICE_HOST}:${process.env.KUBERNETES_SERVICE_PORT}`, {
      ca: serviceAccountFile('ca.crt'),
      headers: { authorization: `Bearer ${serviceAccountFile('token')}` },
    });
  }

  /** A PATCH is a merge patch. */
  request(method: string, path: string, body?: unknown): Promise<Reply> {
    return call(this.server + path, { ...this.credentials, method }, body);
  }

  /** Throws the server's message unless the request succeeds. */
  async must(method: string, path: string, body?: unknown): Promise<any> {
    return bodyOf(await this.request(method, path, body));
  }

  async find(path: string): Promise<any | undefined> {
    const reply = await this.request('GET', path);
    return reply.status === 404 ? undefined : bodyOf(reply);
  }

  async list(path: string): Promise<any[]> {
    return (await this.must('GET', path)).items;
  }

  annotate(path: string, annotations: Record<string, string | null>): Promise<any> {
    return this.must('PATCH', path, { metadata: { annotations } });
  }

  /** Lists, and then keeps the list current for as long as the process lives. */
  async watch(path: string, onChange = () => {}): Promise<() => any[]> {
    let objects = new Map<string, any>();
    const list = async () => {
      const { items, metadata } = await this.must('GET', path);
      objects = new Map(items.map((item: any) => [item.metadata.uid, item]));
      return metadata.resourceVersion;
    };
    const follow = async (version: string) => {
      const url = `${this.server}${path}${path.includes('?') ? '&' : '?'}watch=true&resourceVersion=${version}`;
      for await (const line of createInterface(await open(url, this.credentials))) {
        const { type, object } = JSON.parse(line);
        if (type === 'DELETED') objects.delete(object.metadata.uid);
        else objects.set(object.metadata.uid, object);
        onChange();
      }
    };
    const first = await list();
    void (async () => {
      await follow(first).catch(console.error);
      for (;;) await sleep(1000).then(list).then(follow).catch(console.error);
    })();
    return () => [...objects.values()];
  }
}

function bodyOf({ status, body }: Reply): any {
  if (status >= 300) throw new Error(body.message ?? body);
  return body;
}
