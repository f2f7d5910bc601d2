import { valueAt, isRecord } from '../../util/data';
import type { Context } from './context';
import type { Account } from './workload';

/** `input` is the props as given, where an account may still be a construct that knows its namespace. */
export function checkExistingAccounts(
  { report, namespace, names }: Context,
  input: unknown,
  parts: Readonly<Record<string, { readonly account: Account } | undefined>>,
): void {
  for (const [path, part] of Object.entries(parts)) {
    if (!part?.account.existing) continue;
    const { name } = part.account;
    // Sharing would give each GPU node the scheduler's rights, and the scheduler the plugin's policy.
    const sharer = Object.keys(parts).find((other) => other !== path && parts[other]?.account.name === name);
    if (sharer)
      report.error(`${path}.serviceAccount`, `${report.name(sharer)} runs as ${name} too. Give each its own account.`);

    if (name === names.certgen)
      report.error(`${path}.serviceAccount`, `${name} is the account of the certificate Jobs. Give another.`);

    const metadata = valueAt(input, [path, 'serviceAccount', 'metadata']);
    const elsewhere = isRecord(metadata) && metadata['namespace'] !== namespace && metadata['namespace'];
    if (elsewhere) {
      report.error(
        `${path}.serviceAccount`,
        `The account is in ${String(elsewhere)}, and the pods are in ${namespace}. Move it there.`,
      );
    }
  }
}
