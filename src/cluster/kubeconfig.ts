import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import type { KubeConfig } from '@kubernetes/client-node';
import type { Field } from '../manifest/field';
import { Resource } from '../manifest/resource';
import { decodeText } from '../yaml/decode';
import { YamlError } from '../yaml/error';
import { isRecord } from '../util/data';
import { toJson } from '../yaml/node';
import { parseYaml } from '../yaml/parse';
import { ClusterError } from './errors';

export interface ConfigChoice {
  readonly kubeconfig?: string;
  readonly context?: string;
}

export interface LoadedConfig {
  /** Its current context is the chosen one, and has a cluster and a user. */
  readonly config: KubeConfig;
  /** The user's `as-groups`, `as-uid` and `as-user-extra`, which client-node drops. */
  readonly impersonation: Record<string, string[]>;
  /** What the cluster's entry holds for credential plugins, which client-node drops too. */
  readonly execExtension?: unknown;
}

interface ConfigFile {
  readonly path: string;
  readonly content: Record<string, unknown>;
}

const EXEC_EXTENSION = 'client.authentication.k8s.io/exec';

export function impersonateExtra(key: string): string {
  return `Impersonate-Extra-${encodeURIComponent(key)}`;
}

/**
 * Finds a kubeconfig as kubectl does. client-node's own look-up lets the last file win, refuses a name that two
 * files share, quotes the file in its errors, and ends at localhost:8080.
 */
export async function loadConfig(choice: ConfigChoice): Promise<LoadedConfig> {
  const { KubeConfig } = await import('@kubernetes/client-node');
  const config = new KubeConfig();
  const files = configPaths(choice).map(readConfigFile);
  if (files.length > 0) {
    const parts = files.map((file) => loadFile(new KubeConfig(), file));
    // Look-ups take the first entry of a name.
    config.loadFromOptions({
      clusters: parts.flatMap((part) => part.clusters),
      users: parts.flatMap((part) => part.users),
      contexts: parts.flatMap((part) => part.contexts),
      currentContext: parts.find((part) => part.currentContext)?.currentContext ?? '',
    });
  } else if (process.env.KUBERNETES_SERVICE_HOST) {
    config.loadFromCluster();
  } else {
    throw new ClusterError('No kubeconfig was found. Give one with --kubeconfig, or set KUBECONFIG.');
  }
  chooseContext(config, choice.context, files.map(({ path }) => path).join(', ') || "the pod's ServiceAccount");
  const extensions = entryOf(files, 'cluster', config.getCurrentCluster()?.name)?.get('extensions').items;
  return {
    config,
    impersonation: impersonationOf(entryOf(files, 'user', config.getCurrentUser()?.name)),
    execExtension: extensions?.find((each) => each.get('name').text === EXEC_EXTENSION)?.get('extension').value,
  };
}

function configPaths({ kubeconfig }: ConfigChoice): string[] {
  if (kubeconfig !== undefined) return [kubeconfig];
  const listed = process.env.KUBECONFIG?.split(delimiter).filter(Boolean) ?? [];
  return (listed.length > 0 ? listed : [join(homedir(), '.kube', 'config')]).filter((path) => existsSync(path));
}

function readConfigFile(path: string): ConfigFile {
  try {
    const [document] = parseYaml(decodeText(readFileSync(path)), { allowDuplicateKeys: true });
    const content = document ? toJson(document) : {};
    if (isRecord(content)) return { path, content };
  } catch (error) {
    // A parser's words may quote a token.
    if (error instanceof YamlError) {
      throw new ClusterError(`The kubeconfig ${path} is not valid YAML at line ${error.line ?? 1}. Fix that line.`);
    }
    const { code } = error as NodeJS.ErrnoException;
    throw new ClusterError(`Cannot read the kubeconfig ${path} (${code}). Check the path.`);
  }
  throw new ClusterError(`${path} is not a kubeconfig. Check the path.`);
}

function loadFile(config: KubeConfig, { path, content }: ConfigFile): KubeConfig {
  const folder = dirname(resolve(path));
  for (const entry of new Resource(content).get('users').items) {
    const user = entry.get('user');
    const [tokenFile, exec, command] = [user.get('tokenFile').text, user.get('exec'), user.get('exec', 'command').text];
    // client-node knows neither kubectl's `tokenFile` nor that these paths start at the file's folder.
    if (tokenFile && isRecord(user.value) && !user.get('token').text) {
      user.value['auth-provider'] = { name: 'tokenFile', config: { tokenFile: resolve(folder, tokenFile) } };
    }
    if (command?.includes('/') && isRecord(exec.value)) exec.value.command = resolve(folder, command);
  }
  try {
    config.loadFromString(JSON.stringify(content), { onInvalidEntry: 'filter' });
    config.makePathsAbsolute(folder);
  } catch {
    throw new ClusterError(`The kubeconfig ${path} has a field of the wrong type. Check it with kubectl config view.`);
  }
  return config;
}

function chooseContext(config: KubeConfig, wanted: string | undefined, source: string): void {
  const name = wanted ?? config.currentContext;
  const context = config.getContextObject(name);
  if (!context) {
    const names = [...new Set(config.contexts.map((each) => each.name))];
    const problem = name ? `There is no context "${name}" in ${source}.` : `No current context is set in ${source}.`;
    const fix = names.length > 0 ? `Give --context one of: ${names.join(', ')}.` : 'Give another with --kubeconfig.';
    throw new ClusterError(`${problem} ${fix}`);
  }
  config.setCurrentContext(name);
  const lacks = (part: string, partName: string): ClusterError =>
    new ClusterError(`The context "${name}" names the ${part} "${partName}", which ${source} does not define. Add it.`);
  if (!config.getCurrentCluster()) throw lacks('cluster', context.cluster);
  if (config.getCurrentUser()) return;
  if (context.user) throw lacks('user', context.user);
  // Without a user, client-node would leave out the cluster's CA too.
  config.addUser({ name: context.user });
}

/** A user or cluster as the first file that has it states it. */
function entryOf(files: readonly ConfigFile[], part: 'user' | 'cluster', name: string | undefined): Field | undefined {
  const entries = files.flatMap(({ content }) => new Resource(content).get(`${part}s`).items);
  return entries.find((entry) => entry.get('name').text === name)?.get(part);
}

function impersonationOf(user: Field | undefined): Record<string, string[]> {
  if (!user?.get('as').text) return {};
  const uid = user.get('as-uid').text;
  return {
    'Impersonate-Group': user.get('as-groups').texts,
    'Impersonate-Uid': uid ? [uid] : [],
    ...Object.fromEntries(user.get('as-user-extra').entries.map(([key, list]) => [impersonateExtra(key), list.texts])),
  };
}
