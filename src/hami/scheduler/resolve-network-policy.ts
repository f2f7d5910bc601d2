import { KUBE_SINCE } from '../../manifest/kube-version';
import { within } from '../../settings/report';
import type { Filled } from '../../settings/setting';
import { isAmbiguousCidr } from '../../util/addresses';
import type { Path } from '../../util/path';
import type { Context, HamiPath } from '../context';
import { pluginSettings } from '../device-plugin/settings';
import { webhookSettings } from '../webhook/settings';
import { networkPolicySettings, schedulerSettings } from './settings';

export type NetworkPolicy = Filled<typeof networkPolicySettings.rows>;

const PATH = 'scheduler.networkPolicy';

export function resolveNetworkPolicy(context: Context): NetworkPolicy | undefined {
  const { report, settings, given } = context;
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
  checkCidrs(context, policy);
  return policy;
}

function checkCidrs({ report, kube }: Context, { apiServerCidrs, extraFrom, metricsFrom = [] }: NetworkPolicy): void {
  const check = (cidr: string, ...inner: Path): void => {
    if (!isAmbiguousCidr(cidr)) return;
    const refusal = kube.minor >= KUBE_SINCE.strictCidrs;
    const message = `${cidr} is not the plain address of a network, so CNIs read it in different ways, and Kubernetes refuses it from 1.${KUBE_SINCE.strictCidrs}. Give the network's first address, or the full length for one host.`;
    if (refusal) report.error(within(PATH, ...inner), message);
    else report.warn('ambiguous-cidr', within(PATH, ...inner), message);
  };
  apiServerCidrs.forEach((cidr, index) => check(cidr, 'apiServerCidrs', index));
  for (const [list, peers] of Object.entries({ extraFrom, metricsFrom })) {
    for (const [index, { ipBlock }] of peers.entries()) {
      for (const cidr of ipBlock ? [ipBlock.cidr, ...(ipBlock.except ?? [])] : []) check(cidr, list, index, 'ipBlock');
    }
  }
}
