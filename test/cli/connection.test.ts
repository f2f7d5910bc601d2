import { once } from 'node:events';
import { chmodSync, readFileSync } from 'node:fs';
import { createServer as createHttpServer, IncomingMessage, Server, ServerResponse } from 'node:http';
import { createServer } from 'node:https';
import { AddressInfo, connect, Socket } from 'node:net';
import { delimiter, join } from 'node:path';
import { proxyFromEnvironment } from '../../src/cluster/proxy';
import { issue, Issued } from '../support/certificates';
import { bundledCli, Result, scratch } from '../support/command';

const TOKEN = 'a-token-that-must-never-be-printed-0123456789';
const DISCOVERY = { resources: [{ name: 'deployments', kind: 'Deployment', namespaced: true }] };
const SHORT_WAIT = ['--request-timeout', '2'];

type Handler = (request: IncomingMessage, response: ServerResponse) => unknown;

let ca: Issued;
let served: Issued;
beforeAll(async () => {
  ca = await issue();
  served = await issue({ by: ca, hosts: ['127.0.0.1'] });
});

const sockets: Socket[] = [];
const servers: Server[] = [];
afterEach(() => {
  for (const socket of sockets.splice(0)) socket.destroy();
  for (const server of servers.splice(0)) server.close();
});

async function listen(server: Server): Promise<number> {
  servers.push(server.on('connection', (socket) => sockets.push(socket.on('error', () => {}))));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return (server.address() as AddressInfo).port;
}

const send = (response: ServerResponse, status: number, body: object, headers = {}) =>
  response.writeHead(status, headers).end(JSON.stringify(body));

/** Answers for its version and its kinds, and leaves the list of Deployments to the handler. */
async function apiServer(onList: Handler = (_, response) => send(response, 200, { items: [] })) {
  const requests: IncomingMessage[] = [];
  const port = await listen(
    createServer({ ...served, ca: ca.cert, requestCert: true, rejectUnauthorized: false }, (request, response) => {
      requests.push(request);
      if (request.url!.endsWith('/version')) send(response, 200, { gitVersion: 'v1.34.3' });
      else if (request.url!.endsWith('/apis/apps/v1')) send(response, 200, DISCOVERY);
      else onList(request, response);
    }),
  );
  return { port, url: `https://127.0.0.1:${port}`, requests };
}

function config(server: string, { user = { token: TOKEN } as object, cluster = {}, name = 'test' } = {}): string {
  return JSON.stringify({
    clusters: [{ name, cluster: { server, 'certificate-authority-data': btoa(ca.cert), ...cluster } }],
    users: [{ name, user }],
    contexts: [{ name, context: { cluster: name, user: name } }],
    'current-context': name,
  });
}

function verify(kubeconfig: string, args: string[] = [], files: Record<string, string> = {}) {
  const folder = scratch({ kubeconfig, ...files });
  for (const name of Object.keys(files)) chmodSync(join(folder, name), 0o700);
  return bundledCli(['verify', '-n', 'hami', '--kubeconfig', join(folder, 'kubeconfig'), ...args]);
}

function expectOneLine({ code, stdout, stderr }: Result, message: RegExp) {
  expect({ code, stdout, stderr }).toEqual({ code: 2, stdout: '', stderr: expect.stringMatching(/^error: .*\n$/) });
  expect(stderr).toMatch(message);
  expect(stderr).not.toContain(TOKEN.slice(0, 7));
}

/** These servers hold no HAMi, so this outcome shows that the whole exchange worked. */
function expectConnected({ code, stdout, stderr }: Result) {
  expect({ code, stderr, stdout }).toEqual({
    code: 1,
    stderr: '',
    stdout: expect.stringContaining('No Deployment in hami'),
  });
}

describe('a fault of the server ends in one line', () => {
  const trickle: Handler = (_, response) => {
    const timer = setInterval(() => response.write(' '), 100);
    response.on('close', () => clearInterval(timer));
  };
  test.each<[string, Handler, RegExp, string[]?]>([
    ['401', (_, response) => send(response, 401, {}), /does not accept your login \(401\).*log in again/],
    ['403', (_, response) => send(response, 403, {}), /You may not list deployments in hami \(403\)/],
    [
      '500 that echoes the token over several lines',
      (request, response) => send(response, 500, { message: `bad\n\x1b${request.headers.authorization}` }),
      /Cannot list deployments in hami: .* answered 500, bad Bearer \(hidden\)\./,
    ],
    ["a gateway's page", (_, response) => response.writeHead(502).end('<html>'), /answered 502, Bad Gateway/],
    ['a login page', (_, response) => response.end('<html>'), /something other than JSON/],
    ['a redirect', (_, response) => send(response, 302, {}, { location: '/login' }), /a redirect \(302\)/],
    ['no reply', () => {}, /no full reply in 2 s/, SHORT_WAIT],
    ['a reply that trickles for ever', trickle, /no full reply in 2 s/, SHORT_WAIT],
    [
      'a reply that breaks off',
      (request, response) => response.write('{', () => request.socket.destroy()),
      /Cannot reach/,
    ],
    ['pages without end', (_, response) => send(response, 200, { metadata: { continue: 'same' } }), /never ends/],
    [
      'a page that has expired',
      (request, response) =>
        request.url!.includes('continue=2')
          ? send(response, 410, { message: 'too old' })
          : send(response, 200, { metadata: { continue: '2' } }),
      /answered 410, too old\. Try again/,
    ],
  ])('%s', async (_, handler, message, args = []) => {
    expectOneLine(await verify(config((await apiServer(handler)).url), args), message);
  });

  test('429 four times, however long the server asks to wait', async () => {
    const { url, requests } = await apiServer((_, response) => send(response, 429, {}, { 'retry-after': '86400' }));
    expectOneLine(await verify(config(url), SHORT_WAIT), /too busy \(429\) in 4 attempts/);
    expect(requests.filter((request) => request.url!.includes('deployments'))).toHaveLength(4);
  });

  test('a closed port, for diff too, and without the password in the URL', async () => {
    const { port } = await apiServer();
    await once(servers.pop()!.close(), 'close');
    const KUBECONFIG = join(scratch({ a: config(`https://me:${TOKEN}@127.0.0.1:${port}`) }), 'a');
    const result = await bundledCli(['diff', '--kube-version', 'v1.34.3'], { env: { KUBECONFIG } });
    expectOneLine(result, /Cannot reach https:\/\/127\.0\.0\.1:\d+: connect ECONNREFUSED/);
  });

  test('a certificate of another CA, to which no token is sent', async () => {
    const { url, requests } = await apiServer();
    const cluster = { 'certificate-authority-data': btoa((await issue()).cert) };
    expectOneLine(await verify(config(url, { cluster })), /certificate authority/);
    expect(requests).toEqual([]);
  });
});

test('waits out a 429, and reads every page', async () => {
  const scheduler = (release: string) => ({
    metadata: { name: release, namespace: 'hami' },
    spec: {
      template: {
        metadata: { labels: { 'app.kubernetes.io/instance': release } },
        spec: { containers: [{ command: ['scheduler', '--http_bind=:443'] }] },
      },
    },
  });
  const replies: [number, object][] = [
    [200, { items: [scheduler('one')], metadata: { continue: 'a+b=' } }],
    [429, {}],
    [200, { items: [], metadata: { continue: 'c' } }],
    [200, { items: [scheduler('two')] }],
  ];
  const { url, requests } = await apiServer((_, response) =>
    send(response, ...replies.shift()!, { 'retry-after': '0' }),
  );
  expectOneLine(await verify(config(url)), /2 installs of HAMi.*--release one.*--release two/);
  expect(requests.slice(2).map((request) => new URL(request.url!, url).searchParams.get('continue'))).toEqual([
    '',
    'a+b=',
    'a+b=',
    'c',
  ]);
});

describe('the kubeconfig', () => {
  test.each<[string, (url: string) => string, string[], RegExp]>([
    ['lacks the context', (url) => config(url), ['--context', 'prod'], /no context "prod" in .*one of: test\./],
    ['is empty', () => '', [], /No current context/],
    ['is missing', () => '', ['--kubeconfig', 'missing'], /Cannot read the kubeconfig missing \(ENOENT\)/],
    ['is broken beside the token', () => `users:\n- user:\n    token: *${TOKEN}\n`, [], /not valid YAML at line 3/],
    ['lacks the user', (url) => config(url).replace('"users"', '"others"'), [], /names the user "test"/],
    ['lacks the cluster', (url) => config(url).replace('"clusters"', '"others"'), [], /names the cluster "test"/],
    [
      'names a missing key',
      (url) => config(url, { user: { 'client-key': 'gone' } }),
      [],
      /cannot read .*gone \(ENOENT\)/,
    ],
    ['holds a token that is no header', (url) => config(url, { user: { token: `${TOKEN}\nx` } }), [], /Authorization/],
  ])('%s', async (_, content, args, message) => {
    const { url, requests } = await apiServer();
    expectOneLine(await verify(content(url), args), message);
    expect(requests).toEqual([]);
  });

  test('is the one in the home folder by default, and without any there is no guess', async () => {
    const env = (HOME: string) => ({ env: { HOME, KUBECONFIG: '' } });
    expectConnected(
      await bundledCli(['verify', '-n', 'hami'], env(scratch({ '.kube/config': config((await apiServer()).url) }))),
    );
    expectOneLine(await bundledCli(['verify'], env(scratch())), /No kubeconfig was found/);
  });

  test('is merged from KUBECONFIG with the first file winning, as in kubectl', async () => {
    const [first, second] = [await apiServer(), await apiServer()];
    const folder = scratch({ a: config(first.url), b: config(second.url), c: config(second.url, { name: 'other' }) });
    const env = { KUBECONFIG: ['missing', 'a', 'b', 'c'].map((name) => join(folder, name)).join(delimiter) };
    expectConnected(await bundledCli(['verify', '-n', 'hami'], { env }));
    expect([first.requests.length, second.requests.length]).toEqual([4, 0]);
    expectConnected(await bundledCli(['verify', '-n', 'hami', '--context', 'other'], { env }));
    expect([first.requests.length, second.requests.length]).toEqual([4, 4]);
  });

  test("gives a token file, a client certificate, impersonation and the server's path to each request", async () => {
    const { url, requests } = await apiServer((request, response) =>
      send(response, (request.socket as any).authorized ? 200 : 401, {}),
    );
    const user = {
      tokenFile: 'token',
      'client-certificate': 'client.crt',
      'client-key': 'client.key',
      as: 'ops',
      'as-groups': ['a', 'b'],
    };
    const files = { token: `${TOKEN}\n`, 'client.crt': served.cert, 'client.key': served.key };
    expectConnected(await verify(config(`${url}/k8s/one/`, { user }), [], files));
    expect(requests[0].url).toBe('/k8s/one/version');
    expect(requests[2].headers).toMatchObject({
      authorization: `Bearer ${TOKEN}`,
      'impersonate-user': 'ops',
      'impersonate-group': 'a, b',
    });
  });
});

describe('a credential plugin', () => {
  const user = { exec: { apiVersion: 'client.authentication.k8s.io/v1', command: './login' } };
  const withPlugin = (url: string, script: string, args: string[] = []) =>
    verify(config(url, { user }), args, { login: `#!/bin/sh\n${script}\n` });

  test('runs once, and learns that it cannot prompt', async () => {
    const { url, requests } = await apiServer();
    const log = join(scratch(), 'log');
    expectConnected(
      await withPlugin(url, `echo "$KUBERNETES_EXEC_INFO" >> '${log}'; echo '{"status":{"token":"${TOKEN}"}}'`),
    );
    expect(JSON.parse(readFileSync(log, 'utf8'))).toEqual({
      apiVersion: user.exec.apiVersion,
      kind: 'ExecCredential',
      spec: { interactive: false },
    });
    expect(requests.map(({ headers }) => headers.authorization)).toEqual(Array(4).fill(`Bearer ${TOKEN}`));
  });

  test('gets its arguments, its variables and, on request, the cluster, and may answer with a certificate', async () => {
    const { url, requests } = await apiServer();
    const log = join(scratch(), 'log');
    const extension = { shootRef: { name: 'gpu' } };
    const cluster = {
      'certificate-authority-data': undefined,
      'certificate-authority': 'ca.crt',
      extensions: [{ name: 'other' }, { name: 'client.authentication.k8s.io/exec', extension }],
    };
    const exec = {
      ...user.exec,
      provideClusterInfo: true,
      args: [log],
      env: [
        {
          name: 'ANSWER',
          value: JSON.stringify({ status: { clientCertificateData: served.cert, clientKeyData: served.key } }),
        },
      ],
    };
    const login = '#!/bin/sh\nprintf %s "$KUBERNETES_EXEC_INFO" > "$1"; printf %s "$ANSWER"\n';
    expectConnected(await verify(config(url, { user: { exec }, cluster }), [], { login, 'ca.crt': ca.cert }));
    expect(JSON.parse(readFileSync(log, 'utf8')).spec).toEqual({
      interactive: false,
      cluster: { server: url, 'certificate-authority-data': btoa(ca.cert), config: extension },
    });
    expect((requests[0].socket as any).authorized).toBe(true);
  });

  test.each([
    [
      'reports an expired session',
      `printf 'Session expired\\nfor ${TOKEN}' >&2; exit 1`,
      /failed: Session expired for \(hidden\)\. Log in again/,
      [],
    ],
    ['prints a bare token', `echo ${TOKEN}`, /cannot be understood/, []],
    ['prints no credentials', 'echo {}', /printed no credentials/, []],
    ['fails without a word', 'exit 3', /exited with an error/, []],
    ['hangs', 'exec sleep 1000', /no credentials in 2 s/, SHORT_WAIT],
  ])('that %s', async (_, script, message, args) => {
    expectOneLine(await withPlugin((await apiServer()).url, script, args), message);
  });

  test('that is not installed', async () => {
    expectOneLine(await verify(config((await apiServer()).url, { user })), /cannot run .*login \(ENOENT\)/);
  });
});

describe('a proxy', () => {
  async function through(onConnect: (client: Socket, serverPort: number) => unknown, args: string[] = []) {
    const { url, port } = await apiServer();
    const proxy = createHttpServer().on('connect', (_, client) => onConnect(client as Socket, port));
    return verify(
      config(url, { cluster: { 'proxy-url': `http://me:${TOKEN}@127.0.0.1:${await listen(proxy)}` } }),
      args,
    );
  }

  test('carries the requests over one tunnel', async () => {
    let tunnels = 0;
    const result = await through((client, port) => {
      tunnels += 1;
      const upstream = connect(port, '127.0.0.1').on('error', () => {});
      sockets.push(upstream);
      client.write('HTTP/1.1 200 OK\r\n\r\n');
      client.pipe(upstream).pipe(client);
    });
    expectConnected(result);
    expect(tunnels).toBe(1);
  });

  test('that refuses', async () => {
    expectOneLine(await through((client) => client.end('HTTP/1.1 407 No\r\n\r\n')), /407.*the proxy/);
  });

  test('that stalls', async () => {
    expectOneLine(await through(() => {}, SHORT_WAIT), /no full reply in 2 s/);
  });

  // Only the choice is tested: nothing is dialled.
  test.each([
    ['https://api.example.com', '', true],
    ['https://api.example.com', 'other.test, example.com', false],
    ['https://api.example.com', '.example.com', false],
    ['https://api.example.com', 'ample.com', true],
    ['https://api.example.com:6443', 'api.example.com:6443', false],
    ['https://api.example.com:6443', 'api.example.com:443', true],
    ['https://192.0.2.7', '192.0.2.0/24', false],
    ['https://192.0.2.7', '198.51.100.0/24,2001:db8::/32,192.0.2.0/99', true],
    ['https://[2001:db8::1]', '2001:db8::/32', false],
    ['https://api.example.com', '*', false],
    ['https://127.0.0.1:6443', '', false],
  ])('from the environment, for %s with NO_PROXY=%s: %s', (server, NO_PROXY, isUsed) => {
    const proxy = proxyFromEnvironment(new URL(server), { https_proxy: 'proxy.test:3128', NO_PROXY });
    expect(proxy).toBe(isUsed ? 'http://proxy.test:3128' : undefined);
  });
});
