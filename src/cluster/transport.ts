import { once } from 'node:events';
import { Agent, ClientRequest, IncomingMessage, OutgoingHttpHeaders, request as httpRequest } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { isRecord } from '../util/data';
import { ClusterError, oneLine } from './errors';
import type { Endpoint } from './login';

export interface Request {
  readonly method: 'GET' | 'POST' | 'PUT' | 'PATCH';
  readonly path: string;
  readonly body?: unknown;
  readonly contentType?: string;
  /** Impersonation headers. They replace those of the kubeconfig. */
  readonly as?: OutgoingHttpHeaders;
}

export interface Reply {
  readonly status: number;
  readonly isOk: boolean;
  readonly body: Record<string, unknown>;
  /** Why the server refused, in one line. */
  readonly message: string;
  readonly warnings: string;
  readonly retryAfterSeconds: number;
}

const MAX_IN_FLIGHT = 8;
const MAX_REPLY_MIB = 128;
const MAX_ATTEMPTS = 4;
const MAX_RETRY_WAIT_SECONDS = 5;

/** Sends raw JSON, because client-node's object models drop fields. Every wait is bounded. */
export class Transport {
  private readonly limit = pLimit(MAX_IN_FLIGHT);
  private readonly closing = new AbortController();

  constructor(
    private readonly endpoint: Endpoint,
    private readonly timeoutSeconds: number,
  ) {
    // Spares a TLS handshake for each request.
    Object.assign(this.agent, { keepAlive: true });
  }

  /** Without the user and password that a URL may hold. */
  get server(): string {
    return this.endpoint.server.origin;
  }

  private get agent(): Agent {
    return this.endpoint.options.agent as Agent;
  }

  /** Throws when there is no usable reply. Any other refusal is the caller's to judge. */
  send(request: Request): Promise<Reply> {
    return this.limit(() => this.sendWithRetries(request));
  }

  /** Ends all requests, so that the first fault also ends the process. */
  close(): void {
    this.closing.abort(new ClusterError('The connection is closed.'));
    this.agent.destroy();
  }

  private async sendWithRetries(request: Request): Promise<Reply> {
    const { signal } = this.closing;
    for (let attempt = 1; attempt <= MAX_ATTEMPTS; attempt++) {
      signal.throwIfAborted();
      const reply = await this.sendOnce(request);
      if (reply.status === 401) {
        throw new ClusterError(`${this.server} does not accept your login (401). It may have expired: log in again.`);
      }
      if (reply.status !== 429) return reply;
      const seconds = Math.min(reply.retryAfterSeconds, MAX_RETRY_WAIT_SECONDS, this.timeoutSeconds);
      if (attempt < MAX_ATTEMPTS) await sleep(seconds * 1000, undefined, { signal });
    }
    throw new ClusterError(`${this.server} was too busy (429) in ${MAX_ATTEMPTS} attempts. Try again later.`);
  }

  private async sendOnce(request: Request): Promise<Reply> {
    // For the whole exchange: a socket's idle timer never ends a reply that trickles.
    const deadline = AbortSignal.timeout(Math.ceil(this.timeoutSeconds * 1000));
    const signal = AbortSignal.any([deadline, this.closing.signal]);
    try {
      // An error after the headers also ends the reading of the body, which reports it.
      const outgoing = this.open(request, signal).on('error', () => {});
      outgoing.end(request.body === undefined ? undefined : JSON.stringify(request.body));
      const [response] = await once(outgoing, 'response', { signal });
      return await this.read(response);
    } catch (error) {
      if (error instanceof ClusterError) throw error;
      if (!deadline.aborted) throw this.unreachable(error as NodeJS.ErrnoException);
      const fix = 'Check the server, or raise --request-timeout.';
      throw new ClusterError(`${this.server} gave no full reply in ${this.timeoutSeconds} s. ${fix}`);
    }
  }

  private open({ method, path, contentType = 'application/json', as }: Request, signal: AbortSignal): ClientRequest {
    const { server, options } = this.endpoint;
    const own = Object.entries(options.headers ?? {}).filter(([name]) => !as || !name.startsWith('Impersonate-'));
    const headers = { Accept: 'application/json', 'Content-Type': contentType, 'User-Agent': 'cdk8s-hami' };
    return (server.protocol === 'https:' ? httpsRequest : httpRequest)(server, {
      ...options,
      method,
      signal,
      path: server.pathname.replace(/\/$/, '') + path,
      headers: { ...Object.fromEntries(own), ...headers, ...as },
    });
  }

  private async read(response: IncomingMessage): Promise<Reply> {
    const chunks: Buffer[] = [];
    let size = 0;
    for await (const chunk of response as AsyncIterable<Buffer>) {
      size += chunk.length;
      if (size > MAX_REPLY_MIB * 2 ** 20) throw this.notKubernetes(`more than ${MAX_REPLY_MIB} MiB`);
      chunks.push(chunk);
    }
    const status = response.statusCode ?? 0;
    const body = parseBody(Buffer.concat(chunks).toString());
    if (status >= 300 && status < 400) throw this.notKubernetes(`a redirect (${status})`);
    if (status < 300 && !body) throw this.notKubernetes('something other than JSON');
    const retryAfter = Number(response.headers['retry-after']);
    return {
      status,
      isOk: status < 300,
      body: body ?? {},
      message: this.quote(typeof body?.message === 'string' ? body.message : (response.statusMessage ?? '')),
      warnings: this.quote(response.headers.warning ?? ''),
      retryAfterSeconds: retryAfter >= 0 ? retryAfter : 1,
    };
  }

  notKubernetes(what: string): ClusterError {
    return new ClusterError(`${this.server} answered with ${what}. Check that it is a Kubernetes API server.`);
  }

  private unreachable({ code = '', message }: NodeJS.ErrnoException): ClusterError {
    const fix = /CERT|SSL|TLS|SIGNATURE/.test(code)
      ? "Check the kubeconfig's certificate authority and client certificate."
      : 'Check the address, the proxy and the network.';
    return new ClusterError(`Cannot reach ${this.server}: ${this.quote(message || code)}. ${fix}`);
  }

  /** A server or a proxy may echo the request's credentials. */
  private quote(text: string): string {
    return oneLine(this.endpoint.secrets.reduce((rest, secret) => rest.replaceAll(secret, '(hidden)'), text));
  }
}

function parseBody(text: string): Record<string, unknown> | undefined {
  try {
    const body: unknown = JSON.parse(text);
    return isRecord(body) ? body : undefined;
  } catch {
    return undefined;
  }
}
