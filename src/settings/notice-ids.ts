/** The id of every error. An error cannot be waived, because there is nothing sound to generate. */
export const INVALID_INPUT = 'invalid-input';

/** Each warning and notice about settings, by the id that a waiver names. A released id never changes. */
export const NOTICES = {
  'no-effect': 'A setting changes nothing, because of another setting or the version of HAMi',
  'repeated-flag': 'extraArgs repeats a generated flag',
  'default-hami-version': 'Nothing states the version of HAMi, so the output follows our default',
  'newer-hami': 'An image is of a newer HAMi than the flags are written for',
  'unknown-key': 'A key is not known, and --allow-unknown-keys let it pass',
  'renamed-key': 'A key has an older spelling, which still works',
  'retired-key': "A key of HAMi's chart no longer does anything",
  'unread-values': 'Part of a file is not read as values',
  'empty-values': 'A values file is empty',
  'quoted-false': 'A switch is the string "false", which Helm takes for true',
  'wrapper-target': 'The release name or the namespace comes from a HelmRelease, an Application or a HelmChart',
  'chart-version': "A wrapper's chart version is not the version of HAMi in the output",
  'chart-namespace': 'A generated Helm chart cannot create its own namespace',
  'merged-node-selector': "The plugin's node selector keeps the default label, because Helm merges maps",
  'resources-kept': "A vendor's own resource names stay managed beside a custom list",
  'partly-named-image': "Values name a mirror in part, and get another image than from HAMi's chart",
  'node-port': 'A node port is out of the usual range, or is not opened',
  'plugin-on-every-node': 'The privileged plugin is not limited to GPU nodes',
  'unprivileged-plugin': "The plugin's security context may keep it from starting",
  'matches-no-node': 'A node affinity contradicts itself or the node selector',
  'shrunken-card': 'A scaling below 1 leaves part of each card idle',
  'node-entry-twice': "Two entries of the plugin's node config name one node",
  'mock-memory-factor': 'The mock plugin cannot advertise the memory of a large node',
  'default-scheduler': "Accelerator pods may go to the cluster's own scheduler",
  'ambiguous-cidr': 'A CIDR has host bits, which Kubernetes 1.36 refuses',
  'patched-field': "A patched object has a field or a choice that the API's schema lacks, or lacks a required field",
  'gke-priority-class': 'GKE admits a system PriorityClass outside kube-system only with a ResourceQuota',
  'no-admission-policies': 'The cluster is too old for admission policies',
  'openshift-admission': 'OpenShift will not admit the scheduler as it is configured',
  'no-scheduler': 'Nothing in the install schedules accelerator pods',
  'old-kube-scheduler': 'kube-scheduler is more than one minor version behind the API server',
  'no-leader-election': 'The scheduler runs without leader election',
  'host-network': 'The host network changes how the scheduler runs',
  'drain-blocked': 'The disruption budget allows no eviction',
  'extender-timeout': 'kube-scheduler gives up before a bind does',
  'network-policy-gap': 'The NetworkPolicy may cut off a caller, or may not apply',
  'built-in-vendor': "HAMi's webhook knows a vendor's names even when the vendor is off",
  'vendor-plugin': 'A vendor is switched on whose device plugin is not in the output',
  'ascend-own-config': "Ascend's plugin gets a device config of its own, with the mode as it reads it",
  'raw-config-differs': 'A vendor setting disagrees with the raw device config, which wins',
  'refit-gap': 'NUMA refit will not work on some nodes',
  'refit-conditions': 'NUMA refit acts only on some pods and nodes',
  'leader-only-webhook': 'NUMA refit limits the webhook to the leading scheduler pod',
  'follower-metrics': "The scheduler's Service also leads to followers, which report no cards",
  'certificate-hosts': 'The names that your own certificate must cover',
  'webhook-fails-open': 'An old certgen makes the webhook fail open',
  'monitoring-gap': 'An alert or the dashboard lacks the metrics that it needs',
  'tenant-namespace': "A tenant's namespace is HAMi's own, or one that the webhook skips",
  'misprinted-string': 'cdk8s writes a string so that kubectl misreads it',
} as const;

export type NoticeId = keyof typeof NOTICES;

export function isNoticeId(id: string): id is NoticeId {
  return Object.hasOwn(NOTICES, id);
}
