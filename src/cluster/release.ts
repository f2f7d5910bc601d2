import { needsNoClearing } from '../diff/status';
import type { KubeObject } from '../manifest/object';
import { Resource } from '../manifest/resource';
import type { Cluster } from './cluster';
import { ForbiddenError, orForbidden } from './errors';
import { KIND, KindName } from './kinds';

/** What marks the objects of one install. */
export interface Release {
  readonly name: string;
  readonly namespace: string;
  /** The value of the label app.kubernetes.io/name. */
  readonly app: string;
}

/** What an install can hold. Secrets are made at run time, and are never read here. */
const INSTALLED_KINDS: readonly KindName[] = [
  ...(['Deployment', 'DaemonSet', 'Job', 'Service', 'ConfigMap', 'NetworkPolicy', 'PodDisruptionBudget'] as const),
  ...(['ServiceAccount', 'Role', 'RoleBinding', 'ClusterRole', 'ClusterRoleBinding', 'ResourceQuota'] as const),
  ...(['MutatingWebhookConfiguration', 'ValidatingAdmissionPolicy', 'ValidatingAdmissionPolicyBinding'] as const),
  ...(['Certificate', 'Issuer', 'ServiceMonitor', 'PrometheusRule', 'SecurityContextConstraints'] as const),
];

export function belongsTo(resource: Resource, { name, namespace, app }: Release): boolean {
  const { labels } = resource;
  if (labels.get('app.kubernetes.io/instance') === name && labels.get('app.kubernetes.io/name') === app) return true;
  // Upstream's chart leaves these labels off some objects. The name keeps out the rest of an umbrella chart.
  return (
    resource.annotation('meta.helm.sh/release-name').text === name &&
    resource.annotation('meta.helm.sh/release-namespace').text === namespace &&
    !labels.has('app.kubernetes.io/instance') &&
    resource.name.includes(app)
  );
}

/** The live objects of a release, in any namespace, and the lists that the caller may not read. */
export async function objectsOfRelease(
  cluster: Cluster,
  release: Release,
): Promise<{ objects: KubeObject[]; unread: string[] }> {
  const unread = new Set<string>();
  const list = async (kind: KindName, selector: string): Promise<KubeObject[]> => {
    const everywhere = await orForbidden(cluster.list(KIND[kind], selector));
    if (!(everywhere instanceof ForbiddenError)) return everywhere;
    unread.add(everywhere.action);
    const nearby = await orForbidden(cluster.list({ ...KIND[kind], namespace: release.namespace }, selector));
    return nearby instanceof ForbiddenError ? [] : nearby;
  };
  const selectors = [
    `app.kubernetes.io/instance=${release.name}`,
    'app.kubernetes.io/managed-by=Helm,!app.kubernetes.io/instance',
  ];
  const lists = await Promise.all(INSTALLED_KINDS.flatMap((kind) => selectors.map((selector) => list(kind, selector))));
  const objects = lists.flat().filter((object) => {
    const resource = new Resource(object);
    return belongsTo(resource, release) && !needsNoClearing(resource);
  });
  return { objects, unread: [...unread].sort() };
}
