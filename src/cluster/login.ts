import { ChildProcessWithoutNullStreams, spawn, SpawnOptionsWithoutStdio } from 'node:child_process';
import type { RequestOptions } from 'node:https';
import type { KubeConfig } from '@kubernetes/client-node';
import { isLoopback } from '../util/addresses';
import { ClusterError, oneLine } from './errors';
import type { LoadedConfig } from './kubeconfig';
import { proxyFromEnvironment } from './proxy';

/** A server, and all that a request to it must carry. */
export interface Endpoint {
  readonly server: URL;
  readonly options: RequestOptions;
  /** Texts that no message may hold. */
  readonly secrets: readonly string[];
}

/** Runs the context's credential plugin, if it has one, once and for a bounded time. */
export async function logIn({ config, impersonation }: LoadedConfig, timeoutSeconds: number): Promise<Endpoint> {
  const server = prepareCluster(config);
  // Only the agent's own timeout ends a handshake with a proxy. It comes just after that of the request.
  const options: RequestOptions = { headers: { ...impersonation }, timeout: timeoutSeconds * 1000 + 500 };
  const plugins = watchPlugins(config);
  let timer: NodeJS.Timeout | undefined;
  const stalled = new Promise<never>((_, reject) => {
    const cause = `it gave no credentials in ${timeoutSeconds} s`;
    timer = setTimeout(() => reject(new Error(cause)), timeoutSeconds * 1000);
  });
  try {
    await Promise.race([config.applyToHTTPSOptions(options), stalled]);
  } catch (error) {
    throw new ClusterError(
      `The login of context "${config.currentContext}" failed: ${describeFailure(error)}. ` +
        'Log in again, and check that kubectl works with this context.',
    );
  } finally {
    clearTimeout(timer);
    for (const plugin of plugins) {
      plugin.kill('SIGKILL');
      // Its own children may hold the pipes open.
      for (const pipe of plugin.stdio) pipe?.destroy();
    }
  }
  const headers = options.headers as Record<string, string | undefined>;
  // A token file ends in a newline.
  if (headers.Authorization) headers.Authorization = headers.Authorization.trim();
  const bearer = headers.Authorization?.replace(/^Bearer /, '');
  const basic = options.auth && Buffer.from(options.auth).toString('base64');
  const secrets = [bearer, basic, config.getCurrentUser()?.password];
  return { server, options, secrets: secrets.filter((secret): secret is string => Boolean(secret)) };
}

/** Settles the proxy and the scheme as kubectl would. */
function prepareCluster(config: KubeConfig): URL {
  const cluster = config.getCurrentCluster();
  const address = cluster?.server.includes('://') ? cluster.server : `https://${cluster?.server}`;
  if (!cluster || !/^https?:/.test(address) || !URL.canParse(address)) {
    throw new ClusterError(`The server of context "${config.currentContext}" is not an HTTP or HTTPS URL. Mend it.`);
  }
  const server = new URL(address);
  const isPlain = server.protocol === 'http:';
  if (isPlain && !isLoopback(server.hostname) && !cluster.skipTLSVerify) {
    throw new ClusterError(`${server.origin} would get your credentials unencrypted. Use its https address.`);
  }
  Object.assign(cluster, {
    server: address,
    proxyUrl: cluster.proxyUrl ?? proxyFromEnvironment(server, process.env),
    // client-node's switch for plain HTTP, which `kubectl proxy` serves.
    skipTLSVerify: cluster.skipTLSVerify || isPlain,
  });
  return server;
}

function describeFailure(error: unknown): string {
  const { code, path, syscall, message } = error as NodeJS.ErrnoException;
  if (code && path) return `cannot ${syscall?.startsWith('spawn') ? 'run' : 'read'} ${path} (${code})`;
  // These quote what the plugin printed, or trip over it.
  if (error instanceof SyntaxError || error instanceof TypeError)
    return 'its credentials or proxy cannot be understood';
  return oneLine(message.replace(/[\w+=.~-]{32,}/g, '(hidden)')) || 'its credential plugin exited with an error';
}

type Spawn = (command: string, args: string[], options: SpawnOptionsWithoutStdio) => ChildProcessWithoutNullStreams;

/** client-node has no public way to end a plugin that hangs, which is one reason why its version is pinned. */
function watchPlugins(config: KubeConfig): ChildProcessWithoutNullStreams[] {
  const started: ChildProcessWithoutNullStreams[] = [];
  const { authenticators } = config as unknown as { authenticators: { execFn?: Spawn }[] };
  const { apiVersion } = config.getCurrentUser()?.exec ?? {};
  const KUBERNETES_EXEC_INFO = JSON.stringify({ apiVersion, kind: 'ExecCredential', spec: { interactive: false } });
  for (const authenticator of authenticators.filter(({ execFn }) => execFn)) {
    authenticator.execFn = (command, args, { env = process.env }) => {
      const plugin = spawn(command, args ?? [], { env: { ...env, KUBERNETES_EXEC_INFO } });
      plugin.stdin.end();
      started.push(plugin);
      return plugin;
    };
  }
  return started;
}
