import { Command, InvalidArgumentError, Option } from 'commander';
import type { Cluster } from '../cluster/cluster';
import { EXIT, Failure } from './io';

/** The flags of the commands that read a cluster. */
export interface ClusterFlags {
  readonly kubeconfig?: string;
  readonly context?: string;
  readonly requestTimeout: number;
  readonly format: 'text' | 'json' | 'markdown';
}

const MAX_TIMEOUT_SECONDS = 3600;

function parseSeconds(text: string): number {
  const seconds = /^\d+(\.\d+)?s?$/.test(text) ? parseFloat(text) : 0;
  if (seconds > 0 && seconds <= MAX_TIMEOUT_SECONDS) return seconds;
  throw new InvalidArgumentError(`Give a number of seconds above 0 and up to ${MAX_TIMEOUT_SECONDS}.`);
}

export function parseNamespace(text: string): string {
  if (/^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$/.test(text)) return text;
  throw new InvalidArgumentError("A namespace's name has only lower-case letters, digits and inner hyphens.");
}

export function withClusterFlags(command: Command, formats: readonly ClusterFlags['format'][]): Command {
  return command
    .option('--kubeconfig <file>', "the kubeconfig (default: $KUBECONFIG, ~/.kube/config, or the pod's account)")
    .option('--context <name>', "the kubeconfig's context (default: its current one)")
    .option('--request-timeout <seconds>', 'how long to wait for the login and for each reply', parseSeconds, 30)
    .addOption(new Option('--format <format>', 'the form of the report').choices(formats).default('text'));
}

/** Does some work on the cluster that the flags choose. If it cannot be read, the command ends with one line. */
export async function onCluster<T>(flags: ClusterFlags, work: (cluster: Cluster) => Promise<T>): Promise<T> {
  const [{ Cluster }, { ClusterError }] = await Promise.all([
    import('../cluster/cluster'),
    import('../cluster/errors'),
  ]);
  const { kubeconfig, context, requestTimeout: timeoutSeconds } = flags;
  try {
    return await Cluster.use({ kubeconfig, context, timeoutSeconds }, work);
  } catch (error) {
    throw error instanceof ClusterError ? new Failure(EXIT.unusable, error.message) : error;
  }
}
