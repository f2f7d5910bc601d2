import type { Installation } from './needs';
import { allow, Identity } from '../common/rbac';
import { when } from '../common/objects';

const LEASES = 'leases.coordination.k8s.io';
const READ = ['get', 'list', 'watch'];

export function grantSchedulerPermissions(
  identity: Identity,
  { scheduler, release, names, namespace, devices }: Installation,
): void {
  const name = names.scheduler;
  const updatesNodes = release.updatesCambriconNodes && 'cambricon' in devices.managedResources;
  const reviews = ['tokenreviews.authentication.k8s.io', 'subjectaccessreviews.authorization.k8s.io'];
  // kube-scheduler waits for these caches, and not every distribution's built-in role has them.
  const dynamicResources = ['deviceclasses', 'resourceclaims', 'resourceslices'];
  identity.grantClusterWide(name, [
    allow('pods', [...READ, 'patch']),
    allow('pods/binding', ['create']),
    // Never by name: the webhook trusts a caller only if it may patch any node.
    allow('nodes', [...READ, 'patch', ...when(updatesNodes, 'update')]),
    allow('resourcequotas', ['list', 'watch']),
    allow('events', ['create', 'patch']),
    ...(release.authenticatesCallers ? reviews.map((review) => allow(review, ['create'])) : []),
    ...(scheduler.kubeScheduler ? dynamicResources.map((resource) => allow(`${resource}.resource.k8s.io`, READ)) : []),
  ]);
  if (scheduler.leaderElection) {
    identity.grantIn(namespace, name, [
      allow(LEASES, ['create', 'list', 'watch']),
      allow(LEASES, ['get', 'update'], scheduler.name),
    ]);
  }
  if (scheduler.kubeScheduler) {
    identity.bindClusterWide(`${name}-kube`, 'system:kube-scheduler');
    identity.bindClusterWide(`${name}-volume`, 'system:volume-scheduler');
    identity.bindIn('kube-system', `${name}-auth-reader`, 'Role', 'extension-apiserver-authentication-reader');
  }
}
