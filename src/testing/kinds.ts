import type * as k8s from '../../imports/k8s';
import type { KnownKind } from '../manifest/kinds';
import type { KubeObject } from '../manifest/object';

/** The fields that cdk8s's importer spells otherwise than Kubernetes does. */
interface WireNames {
  clientIp: 'clientIP';
  clusterIp: 'clusterIP';
  downwardApi: 'downwardAPI';
  hostIp: 'hostIP';
  hostIpc: 'hostIPC';
  hostPid: 'hostPID';
  loadBalancerIp: 'loadBalancerIP';
  nonResourceUrLs: 'nonResourceURLs';
  setHostnameAsFqdn: 'setHostnameAsFQDN';
}

/** A generated props type as the JSON that it becomes. */
type Wire<T> = T extends string
  ? `${T}`
  : T extends readonly (infer Item)[]
    ? Wire<Item>[]
    : T extends object
      ? k8s.IntOrString extends T
        ? T extends k8s.IntOrString
          ? string | number
          : WireFields<T>
        : WireFields<T>
      : T;
type WireFields<T> = { [Key in keyof T as Key extends keyof WireNames ? WireNames[Key] : Key]: Wire<T[Key]> };

type Typed<Props> = Pick<KubeObject, 'apiVersion' | 'kind' | 'metadata'> & Wire<Omit<Props, 'metadata'>>;
type WithSpec<Props> = Typed<Props & Required<Pick<Props, keyof Props & 'spec'>>>;

type PropsOf<Kind extends string> =
  typeof k8s extends Record<`Kube${Kind}`, { manifest(props: infer Props): unknown }> ? NonNullable<Props> : never;

/** The type of each built-in kind that the constructs emit, such as `Deployment`. Any other kind is a `KubeObject`. */
export type Kinds = {
  [Kind in KnownKind as `Kube${Kind}` extends keyof typeof k8s ? Kind : never]: Kind extends 'Namespace'
    ? Typed<PropsOf<Kind>>
    : WithSpec<PropsOf<Kind>>;
};

export type ObjectOfKind<Kind extends string> = Kind extends keyof Kinds ? Kinds[Kind] : KubeObject;
