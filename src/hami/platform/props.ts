import type { OptIn } from '../common/props';

export interface AdmissionPoliciesProps {
  /**
   * Whether policies confine the plugins to their own node, and the scheduler and certgen to the writes that they need.
   * @default - true from Kubernetes 1.30
   */
  readonly enabled?: boolean;
  /**
   * What happens to a write that breaks them.
   * @default "deny"
   */
  readonly mode?: 'deny' | 'warn' | 'audit';
}

export interface OpenShiftProps extends OptIn {
  /**
   * The SecurityContextConstraints that the plugins use. Empty if you grant them one yourself.
   * @default "hami-device-plugin"
   */
  readonly sccName?: string;
  /**
   * False if it exists already, with its ClusterRole `system:openshift:scc:NAME`.
   * @default true
   */
  readonly createScc?: boolean;
}

export interface SelinuxProps extends OptIn {
  /**
   * The SELinux type of the folders.
   * @default "container_file_t"
   */
  readonly type?: string;
  /**
   * The SELinux level of the folders.
   * @default "s0"
   */
  readonly level?: string;
}
