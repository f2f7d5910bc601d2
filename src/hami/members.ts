import type { ApiObject } from 'cdk8s';
import type { IServiceAccount, Pods } from 'cdk8s-plus-28';
import type { StringMap } from '../settings/kubernetes-types';
import type { NvidiaProps, VendorProps } from './devices/props';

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
  /** The ServiceAccount, as a subject for any version of cdk8s-plus. */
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

/** A Service of the install, and its object. */
export interface HamiServiceObject<Port extends string = 'metrics'> extends HamiService<Port> {
  /** For `addJsonPatch` and `addDependency`. */
  readonly apiObject: ApiObject;
}

export interface HamiScheduler extends HamiServedComponent<'webhook' | 'metrics'> {
  /** For `addJsonPatch` and `addDependency`. */
  readonly deployment: ApiObject;
  readonly service: HamiServiceObject<'webhook' | 'metrics'>;
  /** Selects only the leader, which alone knows the cards. `service` selects followers too. */
  readonly leaderService: HamiServiceObject<'webhook' | 'metrics'>;
}

/** A workload that runs on each of its nodes. */
export interface HamiNodeAgent extends HamiComponent {
  /** For `addJsonPatch` and `addDependency`. */
  readonly daemonSet: ApiObject;
}

export interface HamiDevicePlugin extends HamiNodeAgent, HamiServedComponent {
  readonly service: HamiServiceObject;
}

export interface HamiWebhook {
  /** The MutatingWebhookConfiguration, for `addJsonPatch` and `addDependency`. */
  readonly configuration: ApiObject;
}

export interface HamiDeviceConfig {
  /** The ConfigMap's name. */
  readonly name: string;
  /** The file's key in the ConfigMap. */
  readonly key: string;
  /** Changes with the file. As a pod annotation it restarts a plugin, which reads the file only at start. */
  readonly checksum: string;
  /** For `addJsonPatch` and `addDependency`. Patch it before you read `checksum`. */
  readonly configMap: ApiObject;
  /** NVIDIA's section of the file, with its resource names and `memoryFactor`, if that vendor is on. */
  readonly nvidia?: Omit<NvidiaProps, keyof VendorProps>;
}
