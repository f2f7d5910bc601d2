import type * as k8s from '../../imports/k8s';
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
type WithSpec<Props extends { spec?: unknown }> = Typed<Props & Required<Pick<Props, 'spec'>>>;

/** The type of each kind that has one. Any other kind is a `KubeObject`. */
export interface Kinds {
  ClusterRole: Typed<k8s.KubeClusterRoleProps>;
  ClusterRoleBinding: Typed<k8s.KubeClusterRoleBindingProps>;
  ConfigMap: Typed<k8s.KubeConfigMapProps>;
  DaemonSet: WithSpec<k8s.KubeDaemonSetProps>;
  Deployment: WithSpec<k8s.KubeDeploymentProps>;
  DeviceClass: WithSpec<k8s.KubeDeviceClassProps>;
  Job: WithSpec<k8s.KubeJobProps>;
  MutatingWebhookConfiguration: Typed<k8s.KubeMutatingWebhookConfigurationProps>;
  Namespace: Typed<k8s.KubeNamespaceProps>;
  NetworkPolicy: WithSpec<k8s.KubeNetworkPolicyProps>;
  PodDisruptionBudget: WithSpec<k8s.KubePodDisruptionBudgetProps>;
  Role: Typed<k8s.KubeRoleProps>;
  RoleBinding: Typed<k8s.KubeRoleBindingProps>;
  RuntimeClass: Typed<k8s.KubeRuntimeClassProps>;
  Service: WithSpec<k8s.KubeServiceProps>;
  ServiceAccount: Typed<k8s.KubeServiceAccountProps>;
  ValidatingAdmissionPolicy: WithSpec<k8s.KubeValidatingAdmissionPolicyProps>;
  ValidatingAdmissionPolicyBinding: WithSpec<k8s.KubeValidatingAdmissionPolicyBindingProps>;
}

export type ObjectOfKind<Kind extends string> = Kind extends keyof Kinds ? Kinds[Kind] : KubeObject;
