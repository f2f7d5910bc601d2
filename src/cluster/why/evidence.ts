import type { CheckIndex } from '../../checks/check-index';
import { containersOf, runsHami } from '../../checks/hami/components';
import { KNOWN_MINORS } from '../../checks/hami/version';
import { ApplicationPod, applicationPodsOf } from '../../checks/hami/workloads/pods';
import { indexObjects } from '../../checks/rules/index';
import type { KubeObject } from '../../manifest/object';
import { Resource } from '../../manifest/resource';
import { formatSelector, labelSelector } from '../../manifest/selector';
import { Workload, workloadsOf } from '../../manifest/workload';
import type { Cluster } from '../cluster';
import { ClusterError, ForbiddenError, orForbidden } from '../errors';
import { KIND } from '../kinds';
import { configMapsOf } from '../verify/snapshot';

export interface WhyOptions {
  /** The pod's. */
  readonly namespace?: string;
  readonly hamiNamespace?: string;
}

/** Stands in for an install that cannot be read. */
export const DEFAULT_HAMI_VERSION = `2.${KNOWN_MINORS.newest}`;

const UNFINISHED = 'status.phase!=Succeeded,status.phase!=Failed';

/** A pod and all that bears on it. An optional list is absent if it was not needed or could not be read. */
export interface Evidence {
  readonly pod: Resource;
  /** The pod, its namespace and quotas, the Nodes and HAMi's install. */
  readonly objects: readonly KubeObject[];
  readonly index: CheckIndex;
  /** Absent for HAMi's own pods. */
  readonly application?: ApplicationPod;
  /** Every Deployment was read, and none runs HAMi. */
  readonly hasNoHami: boolean;
  readonly knowsWebhook: boolean;
  readonly events: readonly Resource[];
  /** All of them while the pod has none, else only its own. */
  readonly nodes?: readonly Resource[];
  /** The unfinished pods of all namespaces. */
  readonly allPods?: readonly Resource[];
  /** Those of the pod's own. */
  readonly neighbours?: readonly Resource[];
  readonly schedulerPods?: readonly Resource[];
  readonly unread: readonly string[];
}

/** Reads on where it is refused, and keeps what each refusal costs. */
class Reader {
  readonly unread: string[] = [];

  constructor(readonly cluster: Cluster) {}

  async attempt(read: Promise<KubeObject[] | KubeObject | undefined>, cost: string): Promise<KubeObject[] | undefined> {
    const found = await orForbidden(read);
    if (!(found instanceof ForbiddenError)) return [found ?? []].flat();
    this.unread.push(`You may not ${found.action}, so ${cost}.`);
    return undefined;
  }
}

export async function gatherEvidence(cluster: Cluster, name: string, options: WhyOptions): Promise<Evidence> {
  const namespace = options.namespace ?? cluster.defaultNamespace ?? 'default';
  const object = await cluster.get({ ...KIND.Pod, namespace, name });
  if (!object) {
    throw new ClusterError(
      `There is no pod ${name} in ${namespace}. Check -n. A pod that admission denied never exists: the reason is in the events of its ReplicaSet or Job.`,
    );
  }
  const pod = new Resource(object);
  const reader = new Reader(cluster);
  const nodeName = pod.get('spec', 'nodeName').text;
  const [install, surroundings, quotas, events, nodes, pods] = await Promise.all([
    readInstall(reader, options.hamiNamespace),
    reader.attempt(cluster.get({ ...KIND.Namespace, name: namespace }), 'an opt-out label there would not show'),
    reader.attempt(cluster.list({ ...KIND.ResourceQuota, namespace }), 'no quota was checked'),
    reader.attempt(
      cluster.list({ ...KIND.Event, namespace }, '', `involvedObject.uid=${pod.get('metadata', 'uid').text}`),
      "only the pod's status was used",
    ),
    reader.attempt(
      nodeName ? cluster.get({ ...KIND.Node, name: nodeName }) : cluster.list(KIND.Node),
      'the registered cards are unknown',
    ),
    nodeName ? undefined : readPods(reader, namespace),
  ]);
  const objects = [object, ...[install.objects, surroundings, quotas, nodes].flatMap((list) => list ?? [])];
  const index = indexObjects(objects);
  const application = applicationPodsOf(index, { hamiVersion: DEFAULT_HAMI_VERSION }).find(
    ({ workload }) => workload.resource.root.value === object,
  );
  const scheduler = nodeName ? undefined : application?.platform.install?.extender.workload;
  return {
    pod,
    objects,
    index,
    application,
    hasNoHami: install.isAbsent,
    knowsWebhook: install.knowsWebhook,
    events: resourcesOf(events) ?? [],
    nodes: nodes && index.all('Node'),
    ...pods,
    schedulerPods: scheduler && (await readPodsOf(reader, scheduler)),
    unread: reader.unread.sort(),
  };
}

function resourcesOf(objects: readonly KubeObject[] | undefined): Resource[] | undefined {
  return objects?.map((object) => new Resource(object));
}

/** HAMi counts every pod that has its annotations, so no label can narrow the list. */
async function readPods(reader: Reader, namespace: string): Promise<Pick<Evidence, 'allPods' | 'neighbours'>> {
  const list = async (within: string | undefined, cost: string): Promise<Resource[] | undefined> =>
    resourcesOf(await reader.attempt(reader.cluster.list({ ...KIND.Pod, namespace: within }, '', UNFINISHED), cost));
  const allPods = await list(undefined, 'what is booked on each card is unknown');
  const own = allPods?.filter((pod) => pod.namespace === namespace);
  return { allPods, neighbours: own ?? (await list(namespace, "the quota's use is unknown")) };
}

async function readPodsOf(reader: Reader, { resource, namespace }: Workload): Promise<Resource[] | undefined> {
  const selector = formatSelector(labelSelector(resource.get('spec', 'selector')));
  const pods = reader.cluster.list({ ...KIND.Pod, namespace }, selector);
  return resourcesOf(await reader.attempt(pods, 'a scheduler that is down would not show'));
}

interface InstallObjects {
  readonly objects: KubeObject[];
  readonly isAbsent: boolean;
  readonly knowsWebhook: boolean;
}

async function readInstall(reader: Reader, given: string | undefined): Promise<InstallObjects> {
  const { cluster } = reader;
  const listIn = (namespace?: string): Promise<KubeObject[]> => cluster.list({ ...KIND.Deployment, namespace });
  const listed = await orForbidden(listIn(given));
  const found = listed instanceof ForbiddenError && !given ? await orForbidden(listIn('kube-system')) : listed;
  const schedulers = containersOf(indexObjects(found instanceof ForbiddenError ? [] : found), 'extender').map(
    ({ workload }) => workload,
  );
  if (schedulers.length === 0) {
    if (listed instanceof ForbiddenError) {
      const hint = given ? '' : " If you may read HAMi's namespace, give it with --hami-namespace.";
      reader.unread.push(`You may not ${listed.action}, so HAMi's default names and settings were assumed.${hint}`);
    } else if (given) {
      throw new ClusterError(`No Deployment in ${given} runs HAMi's scheduler. Check --hami-namespace.`);
    }
    return { objects: [], isAbsent: !(listed instanceof ForbiddenError), knowsWebhook: false };
  }
  const [configurations, ...parts] = await Promise.all([
    reader.attempt(cluster.list(KIND.MutatingWebhookConfiguration), "the webhook's default selectors were assumed"),
    ...schedulers.flatMap((scheduler) => readAround(reader, scheduler)),
  ]);
  const deployments = schedulers.map(({ resource }) => resource.root.value as KubeObject);
  return {
    objects: [...deployments, ...[configurations, ...parts].flatMap((list) => list ?? [])],
    isAbsent: false,
    knowsWebhook: configurations !== undefined,
  };
}

/** The device config, the Services that tie a webhook to this scheduler, and HAMi's plugins. */
function readAround(reader: Reader, scheduler: Workload): Promise<KubeObject[] | undefined>[] {
  const { cluster } = reader;
  const { namespace } = scheduler;
  const onlyHamis = (daemonSets: KubeObject[]): KubeObject[] =>
    workloadsOf(indexObjects(daemonSets))
      .filter(runsHami)
      .map(({ resource }) => resource.root.value as KubeObject);
  return [
    ...configMapsOf(scheduler).map((ref) =>
      reader.attempt(cluster.get({ ...KIND.ConfigMap, ...ref }), "HAMi's defaults stand in for that file"),
    ),
    reader.attempt(
      cluster.list({ ...KIND.Service, namespace }),
      "another install's webhook may be mistaken for this one's",
    ),
    reader.attempt(cluster.list({ ...KIND.DaemonSet, namespace }).then(onlyHamis), 'a mock plugin would not show'),
  ];
}
