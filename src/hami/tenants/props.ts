import type { LabelSelector } from '../../settings/kubernetes-types';

export interface TenantsProps {
  /** The namespaces whose pods may not opt out of HAMi's limits. HAMi's own namespace is never one of them. */
  readonly namespaceSelector: LabelSelector;
  /**
   * What happens to a pod that breaks the policies.
   * @default "deny"
   */
  readonly mode?: 'deny' | 'warn' | 'audit';
  /**
   * For each namespace, how much of a memory or core resource its pods may book in all, in the units that pods use:
   * `{ 'team-a': { 'nvidia.com/gpumem': 40000 } }`. The namespaces must exist.
   * @default {}
   */
  readonly quotas?: Readonly<Record<string, Readonly<Record<string, number>>>>;
  /**
   * Whether to refuse `envFrom`, which can hide a variable that lifts a limit. With a `prefix` such as `APP_` it passes.
   * @default false
   */
  readonly refuseEnvFrom?: boolean;
  /**
   * More ServiceAccounts that may write HAMi's booking annotations: those of vendors' own device plugins.
   * @default []
   */
  readonly trustedServiceAccounts?: readonly { readonly name: string; readonly namespace: string }[];
}
