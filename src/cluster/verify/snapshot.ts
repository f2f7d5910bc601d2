import type { CheckIndex } from '../../checks/check-index';
import { containersOf } from '../../checks/hami/components';
import { Install, installsOf } from '../../checks/hami/installs';
import { indexObjects } from '../../checks/rules/index';
import { kubeMinorOf } from '../../checks/target';
import type { Field } from '../../manifest/field';
import type { KubeObject } from '../../manifest/object';
import { formatRef, ObjectRef, Resource } from '../../manifest/resource';
import { sourcesOf } from '../../manifest/volumes';
import type { Workload } from '../../manifest/workload';
import type { Cluster } from '../cluster';
import { ForbiddenError, orForbidden } from '../errors';
import { KIND, KindName } from '../kinds';

const IN_NAMESPACE: readonly KindName[] = [
  ...(['Job', 'ServiceAccount', 'NetworkPolicy', 'PodDisruptionBudget'] as const),
  ...(['Certificate', 'Issuer', 'ServiceMonitor'] as const),
];
/**
 * A plugin, a rival plugin and an account's roles may live in any namespace. The other Deployments and Services show
 * which webhooks and plugins are someone else's.
 */
const EVERYWHERE: readonly KindName[] = ['Deployment', 'Service', 'DaemonSet', 'Role', 'RoleBinding'];
const CLUSTER_SCOPED: readonly KindName[] = [
  ...(['Namespace', 'ClusterRole', 'ClusterRoleBinding', 'ClusterIssuer', 'RuntimeClass'] as const),
  // These may offer the plugin's resource too.
  ...(['DeviceClass', 'ClusterPolicy'] as const),
  ...(['MutatingWebhookConfiguration', 'ValidatingAdmissionPolicy', 'ValidatingAdmissionPolicyBinding'] as const),
];

/** One install and the objects around it, as far as the caller may read them. */
export interface Snapshot {
  readonly cluster: Cluster;
  readonly kubeMinor?: number;
  readonly objects: readonly KubeObject[];
  readonly index: CheckIndex;
  readonly install: Install;
  /** The refusal for each kind that could not be listed in full. */
  readonly unlisted: ReadonlyMap<KindName, ForbiddenError>;
  /** The ConfigMaps and Secrets that could not be read. */
  readonly unread: readonly { readonly ref: ObjectRef; readonly refusal: ForbiddenError }[];
}

export async function takeSnapshot(cluster: Cluster, scheduler: Workload): Promise<Snapshot> {
  const unlisted = new Map<KindName, ForbiddenError>();
  const unread: Snapshot['unread'][number][] = [];
  const list = async (kind: KindName, namespace?: string): Promise<KubeObject[]> => {
    const found = await orForbidden(cluster.list({ ...KIND[kind], namespace }));
    if (!(found instanceof ForbiddenError)) return found;
    if (!unlisted.has(kind)) unlisted.set(kind, found);
    return namespace === undefined && EVERYWHERE.includes(kind) ? list(kind, scheduler.namespace) : [];
  };
  const get = async (ref: FileRef): Promise<KubeObject[]> => {
    const found = await orForbidden(cluster.get({ ...KIND[ref.kind], name: ref.name, namespace: ref.namespace }));
    if (found instanceof ForbiddenError) unread.push({ ref, refusal: found });
    return found && !(found instanceof ForbiddenError) ? [found] : [];
  };
  const objects = [scheduler.resource.root.value as KubeObject];
  const add = async (reads: Promise<KubeObject[]>[]): Promise<void> => {
    const isScheduler = (object: KubeObject): boolean => String(new Resource(object)) === String(scheduler);
    for (const object of (await Promise.all(reads)).flat()) if (!isScheduler(object)) objects.push(object);
  };
  const workloads = (): Workload[] => [...installIn(indexObjects(objects), scheduler).workloads];

  await add([...EVERYWHERE, ...CLUSTER_SCOPED].map((kind) => list(kind)));
  const namespaces = [...new Set(workloads().map(({ namespace }) => namespace))];
  await add(namespaces.flatMap((namespace) => IN_NAMESPACE.map((kind) => list(kind, namespace))));
  // Another install's plugin names its resource in its config, and another kube-scheduler its profiles.
  const configs = containersOf(indexObjects(objects), 'plugin', 'kube-scheduler').flatMap(({ workload }) =>
    configMapsOf(workload),
  );
  const files = new Map([...workloads().flatMap(filesOf), ...configs].map((ref) => [formatRef(ref), ref]));
  await add([...files.values()].map(get));

  const index = indexObjects(objects, () => unread.map(({ ref }) => ref));
  return {
    cluster,
    kubeMinor: kubeMinorOf(cluster.version),
    objects,
    index,
    install: installIn(index, scheduler),
    unlisted,
    unread,
  };
}

function installIn(index: CheckIndex, scheduler: Workload): Install {
  const install = installsOf(index).find(({ extender }) => String(extender.workload) === String(scheduler));
  if (!install) throw new Error('The scheduler that was found is no longer recognised.');
  return install;
}

interface FileRef extends ObjectRef {
  readonly kind: 'ConfigMap' | 'Secret';
}

/** The ConfigMaps and Secrets that a workload mounts or takes variables from. */
export function filesOf({ spec, containers, namespace }: Workload): FileRef[] {
  const named = (kind: FileRef['kind'], source: Field): FileRef[] => {
    const name = source.get('name').text;
    return name === undefined ? [] : [{ kind, name, namespace }];
  };
  const sources = containers.flatMap(({ field }) => [
    ...field.get('envFrom').items,
    ...field.get('env').items.map((entry) => entry.get('valueFrom')),
  ]);
  return [
    ...spec
      .get('volumes')
      .items.flatMap(sourcesOf)
      .map(({ kind, name }) => ({ kind, name, namespace })),
    ...sources.flatMap((source) => [
      ...['configMapRef', 'configMapKeyRef'].flatMap((key) => named('ConfigMap', source.get(key))),
      ...['secretRef', 'secretKeyRef'].flatMap((key) => named('Secret', source.get(key))),
    ]),
  ];
}

export function configMapsOf(workload: Workload): FileRef[] {
  return filesOf(workload).filter(({ kind }) => kind === 'ConfigMap');
}

/** Ends a probe as not tried if the caller could not list a kind that it rests on. */
export function needListed({ unlisted }: Snapshot, ...kinds: KindName[]): void {
  const refusal = kinds.map((kind) => unlisted.get(kind)).find(Boolean);
  if (refusal) throw refusal;
}

/** The same for the ConfigMaps or Secrets of a workload. */
export function needRead({ unread }: Snapshot, refs: readonly ObjectRef[]): void {
  const missed = unread.find(({ ref }) => refs.some((wanted) => formatRef(wanted) === formatRef(ref)));
  if (missed) throw missed.refusal;
}

export function needConfig(snapshot: Snapshot, workload: Workload): void {
  needRead(snapshot, configMapsOf(workload));
}

export async function listLive(
  { cluster }: Snapshot,
  kind: KindName,
  namespace?: string,
  selector?: string,
): Promise<Resource[]> {
  return (await cluster.list({ ...KIND[kind], namespace }, selector)).map((object) => new Resource(object));
}
