import { containersOf } from '../../checks/hami/components';
import { ObjectIndex } from '../../manifest/object-index';
import type { Workload } from '../../manifest/workload';
import type { Cluster } from '../cluster';
import { ClusterError, ForbiddenError, orForbidden } from '../errors';
import { KIND } from '../kinds';

export interface InstallChoice {
  readonly release?: string;
  readonly namespace?: string;
}

export function releaseOf(workload: Workload): string | undefined {
  return workload.labels.get('app.kubernetes.io/instance');
}

/** The Deployment that runs HAMi's extender, whoever installed it and under whatever name. */
export async function findScheduler(
  cluster: Cluster,
  { release, namespace }: InstallChoice,
): Promise<Workload | undefined> {
  const search = async (within: string | undefined): Promise<Workload[]> =>
    containersOf(new ObjectIndex(await cluster.list({ ...KIND.Deployment, namespace: within })), 'extender')
      .map(({ workload }) => workload)
      .filter((workload) => release === undefined || releaseOf(workload) === release);
  let found = await orForbidden(search(namespace));
  if (found instanceof ForbiddenError) {
    if (namespace !== undefined) throw found;
    const nearby = await orForbidden(search(cluster.defaultNamespace ?? 'kube-system'));
    if (nearby instanceof ForbiddenError || nearby.length === 0) {
      throw new ClusterError(`You may not ${found.action} across the cluster (403). Give HAMi's namespace with -n.`);
    }
    found = nearby;
  }
  if (found.length <= 1) return found[0];
  const choices = found.map((workload) => `-n ${workload.namespace} --release ${releaseOf(workload) ?? '(none)'}`);
  throw new ClusterError(`There are ${found.length} installs of HAMi. Choose one: ${choices.join(', or ')}.`);
}
