import { once } from 'node:events';
import type { RequestOptions } from 'node:https';
import type { KubeConfig } from '@kubernetes/client-node';
import { hostOf, isLoopback } from '../util/addresses';
import { runCredentialPlugin } from './credential-plugin';
import { ClusterError, oneLine } from './errors';
import type { LoadedConfig } from './kubeconfig';
import { proxyFromEnvironment } from './proxy';

/** A server, and all that a request to it must carry. */
export interface Endpoint {
  readonly server: URL;
  readonly options: RequestOptions;
  /** Strings that no message may hold. */
  readonly secrets: readonly string[];
}

/** Runs the context's credential plugin, if it has one, once and for a bounded time. */
export async function logIn(loaded: LoadedConfig, timeoutSeconds: number): Promise<Endpoint> {
  const { config, impersonation, execExtension } = loaded;
  const [cluster, user] = [config.getCurrentCluster(), config.getCurrentUser()];
  // Copied first, because a plugin is told what the kubeconfig says and not what is worked out from it.
  const stated = cluster && { ...cluster, execExtension };
  const server = prepareCluster(config);
  // Only the agent's own timeout ends a handshake with a proxy. It comes just after that of the request.
  const options: RequestOptions = { headers: { ...impersonation }, timeout: timeoutSeconds * 1000 + 500 };
  try {
    if (user && stated) Object.assign(user, await runCredentialPlugin(user, stated, timeoutSeconds));
    // An OpenID Connect provider may be asked for a new token here.
    const stalled = once(AbortSignal.timeout(Math.ceil(timeoutSeconds * 1000)), 'abort').then(() => {
      throw new Error(`it gave no credentials in ${timeoutSeconds} s`);
    });
    await Promise.race([config.applyToHTTPSOptions(options), stalled]);
  } catch (error) {
    throw new ClusterError(
      `The login of context "${config.currentContext}" failed: ${describeFailure(error)}. ` +
        'Log in again, and check that kubectl works with this context.',
    );
  }
  const headers = options.headers as Record<string, string | undefined>;
  // A token file ends in a newline.
  if (headers.Authorization) headers.Authorization = headers.Authorization.trim();
  const bearer = headers.Authorization?.replace(/^Bearer /, '');
  const basic = options.auth && Buffer.from(options.auth).toString('base64');
  const secrets = [bearer, basic, user?.password];
  return { server, options, secrets: secrets.filter((secret): secret is string => Boolean(secret)) };
}

/** Settles the proxy and the scheme as kubectl would. */
function prepareCluster(config: KubeConfig): URL {
  const cluster = config.getCurrentCluster();
  const address = cluster?.server.includes('://') ? cluster.server : `https://${cluster?.server}`;
  if (!cluster || !/^https?:/.test(address) || !URL.canParse(address)) {
    throw new ClusterError(`The server of context "${config.currentContext}" is not an HTTP or HTTPS URL. Fix it.`);
  }
  const server = new URL(address);
  const isPlain = server.protocol === 'http:';
  if (isPlain && !isLoopback(hostOf(address)) && !cluster.skipTLSVerify) {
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
