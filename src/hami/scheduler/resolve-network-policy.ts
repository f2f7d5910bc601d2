import type { Filled } from '../../settings/setting';
import type { Context, HamiPath } from '../context';
import { pluginSettings } from '../device-plugin/settings';
import { webhookSettings } from '../webhook/settings';
import { networkPolicySettings, schedulerSettings } from './settings';

export type NetworkPolicy = Filled<typeof networkPolicySettings.rows>;

const PATH = 'scheduler.networkPolicy';

export function resolveNetworkPolicy({ report, settings, given }: Context): NetworkPolicy | undefined {
  const policy = settings(networkPolicySettings);
  if (!policy.enabled)
    return void report.unused(PATH, given(networkPolicySettings), 'the NetworkPolicy is not enabled');
  const warn = (message: string, ...causes: HamiPath[]): void =>
    report.warn('network-policy-gap', `${PATH}.enabled`, message, ...causes);
  if (settings(webhookSettings).enabled && policy.apiServerCidrs.length === 0) {
    warn(
      `Many CNIs do not match a host-network API server by selector, so the webhook may be cut off. Set ${report.name(`${PATH}.apiServerCidrs`)}.`,
      `${PATH}.apiServerCidrs`,
    );
  }
  if (settings(schedulerSettings).hostNetwork) {
    warn('Most CNIs do not apply a NetworkPolicy to a pod on the host network. Use a host firewall.');
  }
  const plugin = settings(pluginSettings);
  if (plugin.hostNetwork && plugin.numaRefit.enabled && policy.extraFrom.length === 0) {
    warn(
      `Many CNIs do not match a host-network plugin by selector, so refit may be cut off. Give the nodes' addresses in ${report.name(`${PATH}.extraFrom`)}.`,
      `${PATH}.extraFrom`,
    );
  }
  return policy;
}
