import type { IServiceAccount, Pods } from 'cdk8s-plus-28';
import type { StringMap } from '../settings/kubernetes-types';

/** A Service of the install. */
export interface HamiService<Port extends string = 'metrics'> {
  readonly name: string;
  /** Its name in the cluster's DNS, such as `hami-scheduler.kube-system.svc`. */
  readonly host: string;
  /** Its ports, by what they serve. */
  readonly ports: Readonly<Record<Port, number>>;
}

/** A workload of the install, for other constructs to refer to. */
export interface HamiComponent {
  /** The name of the Deployment or DaemonSet. */
  readonly name: string;
  readonly namespace: string;
  readonly serviceAccountName: string;
  /** The account, as a subject for any version of cdk8s-plus. */
  readonly serviceAccount: IServiceAccount;
  /** The labels that select its pods. */
  readonly podLabels: StringMap;
  /** Its pods, as a NetworkPolicy's selector or peer for cdk8s-plus-28. With a later one, select by `podLabels`. */
  readonly podSelector: Pods;
}

/** A workload with a Service in front of it. */
export interface HamiServedComponent<Port extends string = 'metrics'> extends HamiComponent {
  /** The ports that its pods listen on, by what they serve. */
  readonly ports: Readonly<Record<Port, number>>;
  readonly service: HamiService<Port>;
}
