import { formatAccount } from '../../../manifest/rbac';
import { installsOf } from '../../hami/installs';
import type { Rule } from '../../rule';

export const pluginIdentity: Rule = {
  id: 'plugin-identity',
  topic: 'Identity',
  summary: "The extender's `--device-plugin-*` flags name another account than the plugin runs as",
  why: 'The extender takes /refit calls only from the account in these flags, so it refuses every one.',
  severities: { error: 'always' },
  fix: "Set --device-plugin-namespace and --device-plugin-service-account to the DaemonSet's own.",
  *check(index) {
    for (const { extender, plugins } of installsOf(index)) {
      for (const { workload } of plugins) {
        const ends = [
          ['device-plugin-namespace', workload.namespace, workload.resource.get('metadata', 'namespace')],
          ['device-plugin-service-account', workload.account.name, workload.accountField],
        ] as const;
        for (const [name, actual, related] of ends) {
          const flag = extender.flag(name);
          if (!flag?.value || actual === undefined || flag.value === actual) continue;
          yield {
            severity: 'error',
            at: flag.at,
            related,
            message: `The extender has --${name}=${flag.value}, but ${workload} runs as ${formatAccount(workload.account)}.`,
            remedy: `Set --${name}=${actual}.`,
          };
        }
      }
    }
  },
};
