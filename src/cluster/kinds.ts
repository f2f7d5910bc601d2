import type { Kind } from './cluster';

const API_VERSIONS = {
  v1: ['ConfigMap', 'Event', 'Namespace', 'Node', 'Pod', 'Secret', 'Service', 'ServiceAccount'],
  'admissionregistration.k8s.io/v1': [
    'MutatingWebhookConfiguration',
    'ValidatingAdmissionPolicy',
    'ValidatingAdmissionPolicyBinding',
  ],
  'apps/v1': ['DaemonSet', 'Deployment'],
  'batch/v1': ['Job'],
  'cert-manager.io/v1': ['Certificate', 'ClusterIssuer', 'Issuer'],
  'discovery.k8s.io/v1': ['EndpointSlice'],
  'monitoring.coreos.com/v1': ['ServiceMonitor'],
  'networking.k8s.io/v1': ['NetworkPolicy'],
  'node.k8s.io/v1': ['RuntimeClass'],
  'nvidia.com/v1': ['ClusterPolicy'],
  'policy/v1': ['PodDisruptionBudget'],
  'rbac.authorization.k8s.io/v1': ['ClusterRole', 'ClusterRoleBinding', 'Role', 'RoleBinding'],
  'resource.k8s.io/v1': ['DeviceClass'],
  'security.openshift.io/v1': ['SecurityContextConstraints'],
} as const;

export type KindName = (typeof API_VERSIONS)[keyof typeof API_VERSIONS][number];

/** The kinds that are looked for in a cluster. */
export const KIND = Object.fromEntries(
  Object.entries(API_VERSIONS).flatMap(([apiVersion, kinds]) => kinds.map((kind) => [kind, { apiVersion, kind }])),
) as Readonly<Record<KindName, Kind>>;
