export interface PolicyRule {
  readonly apiGroups: readonly string[];
  readonly resources: readonly string[];
  readonly verbs: readonly string[];
  /** Empty for every name. */
  readonly resourceNames: readonly string[];
}

function rule(group: string, resources: string, verbs: string, ...resourceNames: string[]): PolicyRule {
  return { apiGroups: [group], resources: resources.split(' '), verbs: verbs.split(' '), resourceNames };
}

const READ = 'get list watch';
const REVIEWS = [
  rule('authentication.k8s.io', 'tokenreviews', 'create'),
  rule('authorization.k8s.io', 'subjectaccessreviews', 'create'),
];

/** The built-in roles that a scheduler or a node agent is commonly bound to, as Kubernetes 1.34 has them. */
export const BUILT_IN_RULES: ReadonlyMap<string, readonly PolicyRule[]> = new Map([
  ['ClusterRole/cluster-admin', [rule('*', '*', '*')]],
  ['ClusterRole/system:auth-delegator', REVIEWS],
  [
    'ClusterRole/system:kube-scheduler',
    [
      ...REVIEWS,
      rule('', 'events', 'create patch update'),
      rule('', 'namespaces nodes persistentvolumeclaims persistentvolumes pods replicationcontrollers services', READ),
      rule('', 'bindings pods/binding', 'create'),
      rule('', 'pods', 'delete'),
      rule('', 'pods/finalizers', 'update'),
      rule('', 'pods/status', 'patch update'),
      rule('apps', 'replicasets statefulsets', READ),
      rule('coordination.k8s.io', 'leasecandidates', `${READ} create delete deletecollection patch update`),
      rule('coordination.k8s.io', 'leases', 'create'),
      rule('coordination.k8s.io', 'leases', `${READ} update`, 'kube-scheduler'),
      rule('events.k8s.io', 'events', 'create patch update'),
      rule('extensions', 'replicasets', READ),
      rule('policy', 'poddisruptionbudgets', READ),
      rule('resource.k8s.io', 'deviceclasses resourceslices', READ),
      rule('resource.k8s.io', 'resourceclaims resourceclaims/status', `${READ} patch update`),
      rule('storage.k8s.io', 'csidrivers csinodes csistoragecapacities volumeattachments', READ),
    ],
  ],
  [
    'ClusterRole/system:volume-scheduler',
    [
      rule('', 'persistentvolumeclaims persistentvolumes', `${READ} patch update`),
      rule('storage.k8s.io', 'storageclasses', READ),
    ],
  ],
  [
    'Role/extension-apiserver-authentication-reader',
    [rule('', 'configmaps', READ, 'extension-apiserver-authentication')],
  ],
]);

/** The other built-in ClusterRoles. They exist, and what they grant counts as unknown. */
const OTHER_CLUSTER_ROLES = new Set([
  'admin',
  'edit',
  'view',
  ...[
    'aggregate-to-admin aggregate-to-edit aggregate-to-view basic-user discovery heapster kube-aggregator',
    'kube-controller-manager kube-dns kubelet-api-admin monitoring node node-bootstrapper node-problem-detector',
    'node-proxier persistent-volume-provisioner public-info-viewer service-account-issuer-discovery',
  ].flatMap((names) => names.split(' ').map((name) => `system:${name}`)),
]);

/** Whether every cluster has this role. `namespace` is where a Role is looked for. */
export function isBuiltInRole(kind: string, name: string, namespace?: string): boolean {
  const isListed = BUILT_IN_RULES.has(`${kind}/${name}`);
  if (kind === 'Role') {
    return (namespace ?? 'kube-system') === 'kube-system' && (isListed || /^system:(:leader-|controller:)/.test(name));
  }
  return (
    isListed || OTHER_CLUSTER_ROLES.has(name) || /^system:(controller|certificates\.k8s\.io|openshift):/.test(name)
  );
}
