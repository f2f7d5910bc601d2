import { execFile, ExecFileException } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import type { Cluster, User } from '@kubernetes/client-node';
import type { Field } from '../manifest/field';
import { Resource } from '../manifest/resource';

/** The cluster as the kubeconfig states it. */
export interface PluginCluster extends Cluster {
  /** Its `client.authentication.k8s.io/exec` extension. */
  readonly execExtension?: unknown;
}

/**
 * Runs a user's credential plugin, and gives the fields that take its place in that user. client-node would run it
 * too, but tells it nothing of the cluster and cannot end one that hangs.
 */
export async function runCredentialPlugin(user: User, cluster: PluginCluster, seconds: number): Promise<Partial<User>> {
  const exec = new Resource(user.exec ?? user.authProvider?.config?.exec).root;
  if (!exec.exists) return {};
  const status = new Resource(JSON.parse(await outputOf(exec, cluster, seconds))).get('status');
  if (!status.exists) throw new Error('its credential plugin printed no credentials');
  const [cert, key] = ['clientCertificateData', 'clientKeyData'].map((name) => status.get(name).text);
  return {
    exec: undefined,
    authProvider: undefined,
    token: user.token ?? status.get('token').text,
    ...(cert && key && { certFile: undefined, keyFile: undefined, certData: btoa(cert), keyData: btoa(key) }),
  };
}

async function outputOf(exec: Field, cluster: PluginCluster, seconds: number): Promise<string> {
  const command = exec.get('command').text;
  if (!command) throw new Error('its credential plugin has no command');
  const variables = exec.get('env').items.map((entry) => [entry.get('name').text, entry.get('value').value]);
  const KUBERNETES_EXEC_INFO = JSON.stringify({
    apiVersion: exec.get('apiVersion').text,
    kind: 'ExecCredential',
    spec: { interactive: false, cluster: exec.get('provideClusterInfo').isTrue ? clusterInfo(cluster) : undefined },
  });
  const args = exec.get('args').items.map(({ value }) => String(value));
  const running = promisify(execFile)(command, args, {
    env: { ...process.env, ...Object.fromEntries(variables), KUBERNETES_EXEC_INFO },
    timeout: Math.ceil(seconds * 1000),
    killSignal: 'SIGKILL',
  });
  running.child.stdin?.end();
  try {
    return (await running).stdout;
  } catch (error) {
    const { killed, path, stderr } = error as ExecFileException;
    if (path) throw error;
    // Node's own message repeats the arguments, which may hold a secret.
    throw new Error(killed ? `it gave no credentials in ${seconds} s` : stderr);
  }
}

/** `spec.cluster` of an ExecCredential, as kubectl fills it. */
function clusterInfo({
  server,
  tlsServerName,
  skipTLSVerify,
  caData,
  caFile,
  proxyUrl,
  execExtension,
}: PluginCluster): object {
  return {
    server,
    'tls-server-name': tlsServerName,
    'insecure-skip-tls-verify': skipTLSVerify || undefined,
    'certificate-authority-data': caFile ? readFileSync(caFile, 'base64') : caData,
    'proxy-url': proxyUrl,
    config: execExtension ?? null,
  };
}
