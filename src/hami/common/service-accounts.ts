import { within } from '../../settings/report';
import { isRecord, valueAt } from '../../util/data';
import type { Context } from '../context';
import type { Workload } from './resolve';

export function checkExistingServiceAccounts(
  { report, namespace, names, input }: Context,
  workloads: readonly Workload[],
): void {
  for (const workload of workloads.filter(({ account }) => account.existing)) {
    const { name } = workload.account;
    const path = within(workload.pod.path, 'serviceAccount');
    // Sharing would give each GPU node the scheduler's permissions, and the scheduler the plugin's policy.
    const sharer = workloads.find((other) => other !== workload && other.account.name === name);
    if (sharer)
      report.error(path, `${report.name(sharer.pod.path)} runs as ${name} too. Give each its own ServiceAccount.`);
    if (name === names.certgen)
      report.error(path, `${name} is the ServiceAccount of the certificate Jobs. Give another.`);

    const metadata = valueAt(input, [...path, 'metadata']);
    const elsewhere = isRecord(metadata) && metadata['namespace'] !== namespace && metadata['namespace'];
    if (elsewhere) {
      report.error(
        path,
        `The ServiceAccount is in ${String(elsewhere)}, and the pods are in ${namespace}. Move it there.`,
      );
    }
  }
}
