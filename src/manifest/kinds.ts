interface KindFacts {
  /** The version to ask a cluster for. Objects of the group's other versions are read too. */
  readonly apiVersion: string;
  readonly isClusterScoped: boolean;
  /** Whether `npm run imports` generates a class for it, which `findObject` then takes its type from. */
  readonly isTyped: boolean;
}

const TYPED = true;

function namespaced(apiVersion: string, isTyped = false): KindFacts {
  return { apiVersion, isClusterScoped: false, isTyped };
}

function clusterScoped(apiVersion: string, isTyped = false): KindFacts {
  return { apiVersion, isClusterScoped: true, isTyped };
}

/** Every kind that is generated, checked or looked for in a cluster. */
export const KINDS = {
  ConfigMap: namespaced('v1', TYPED),
  Endpoints: namespaced('v1'),
  Event: namespaced('v1'),
  Namespace: clusterScoped('v1', TYPED),
  Node: clusterScoped('v1'),
  Pod: namespaced('v1'),
  ReplicationController: namespaced('v1'),
  ResourceQuota: namespaced('v1', TYPED),
  Secret: namespaced('v1'),
  Service: namespaced('v1', TYPED),
  ServiceAccount: namespaced('v1', TYPED),
  MutatingAdmissionPolicy: clusterScoped('admissionregistration.k8s.io/v1beta1'),
  MutatingAdmissionPolicyBinding: clusterScoped('admissionregistration.k8s.io/v1beta1'),
  MutatingWebhookConfiguration: clusterScoped('admissionregistration.k8s.io/v1', TYPED),
  ValidatingAdmissionPolicy: clusterScoped('admissionregistration.k8s.io/v1', TYPED),
  ValidatingAdmissionPolicyBinding: clusterScoped('admissionregistration.k8s.io/v1', TYPED),
  ValidatingWebhookConfiguration: clusterScoped('admissionregistration.k8s.io/v1'),
  CustomResourceDefinition: clusterScoped('apiextensions.k8s.io/v1'),
  APIService: clusterScoped('apiregistration.k8s.io/v1'),
  DaemonSet: namespaced('apps/v1', TYPED),
  Deployment: namespaced('apps/v1', TYPED),
  ReplicaSet: namespaced('apps/v1'),
  StatefulSet: namespaced('apps/v1'),
  DeploymentConfig: namespaced('apps.openshift.io/v1'),
  HorizontalPodAutoscaler: namespaced('autoscaling/v2'),
  VerticalPodAutoscaler: namespaced('autoscaling.k8s.io/v1'),
  CronJob: namespaced('batch/v1'),
  Job: namespaced('batch/v1', TYPED),
  Certificate: namespaced('cert-manager.io/v1'),
  ClusterIssuer: clusterScoped('cert-manager.io/v1'),
  Issuer: namespaced('cert-manager.io/v1'),
  EndpointSlice: namespaced('discovery.k8s.io/v1'),
  ScaledObject: namespaced('keda.sh/v1alpha1'),
  PodMonitor: namespaced('monitoring.coreos.com/v1'),
  PrometheusRule: namespaced('monitoring.coreos.com/v1'),
  ServiceMonitor: namespaced('monitoring.coreos.com/v1'),
  Ingress: namespaced('networking.k8s.io/v1'),
  NetworkPolicy: namespaced('networking.k8s.io/v1', TYPED),
  RuntimeClass: clusterScoped('node.k8s.io/v1', TYPED),
  ClusterPolicy: clusterScoped('nvidia.com/v1'),
  PodDisruptionBudget: namespaced('policy/v1', TYPED),
  ClusterRole: clusterScoped('rbac.authorization.k8s.io/v1', TYPED),
  ClusterRoleBinding: clusterScoped('rbac.authorization.k8s.io/v1', TYPED),
  Role: namespaced('rbac.authorization.k8s.io/v1', TYPED),
  RoleBinding: namespaced('rbac.authorization.k8s.io/v1', TYPED),
  DeviceClass: clusterScoped('resource.k8s.io/v1', TYPED),
  ResourceClaim: namespaced('resource.k8s.io/v1'),
  ResourceClaimTemplate: namespaced('resource.k8s.io/v1'),
  SecurityContextConstraints: clusterScoped('security.openshift.io/v1'),
};

export type KnownKind = keyof typeof KINDS;

/** Empty for the core group. */
export function groupOf(apiVersion: string): string {
  return apiVersion.slice(0, Math.max(apiVersion.lastIndexOf('/'), 0));
}

export function isKnownKind(kind: string): kind is KnownKind {
  return Object.hasOwn(KINDS, kind);
}

export function isClusterScoped(kind: string): boolean {
  return isKnownKind(kind) && KINDS[kind].isClusterScoped;
}
