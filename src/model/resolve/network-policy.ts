import type { NetworkPolicyProps } from '../props/scheduler';
import type { Context, ValidSchedulerProps } from './context';

export function resolveNetworkPolicy(
  { props, report }: Context,
  given: ValidSchedulerProps,
): NetworkPolicyProps | undefined {
  const path = 'scheduler.networkPolicy';
  const policy = given.networkPolicy;
  if (!policy?.enabled) return void report.unused(path, policy, 'the NetworkPolicy is not enabled');
  if (props.webhook?.enabled !== false && !policy.apiServerCidrs?.length) {
    report.warn(
      `${path}.enabled`,
      `Many CNIs do not match a host-network API server by selector, so the webhook may be cut off. Set ${report.name(`${path}.apiServerCidrs`)}.`,
    );
  }
  if (given.hostNetwork) {
    report.warn(
      `${path}.enabled`,
      'Most CNIs do not apply a NetworkPolicy to a pod on the host network. Use a host firewall.',
    );
  }
  if (props.devicePlugin?.hostNetwork && props.devicePlugin.numaRefit?.enabled && !policy.extraFrom?.length) {
    report.warn(
      `${path}.enabled`,
      `Many CNIs do not match a host-network plugin by selector, so refit may be cut off. Give the nodes' addresses in ${report.name(`${path}.extraFrom`)}.`,
    );
  }
  return policy;
}
