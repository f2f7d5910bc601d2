// What a cluster should hold, from values or from manifests that something else rendered.
import { containersOf } from '../checks/hami/components';
import type { Release } from '../cluster/release';
import { isClusterScoped } from '../manifest/kinds';
import type { KubeObject } from '../manifest/object';
import { ObjectIndex } from '../manifest/object-index';
import { Resource } from '../manifest/resource';
import type { InputOptions } from './inputs';
import type { Io } from './io';
import { readObjects } from './read-objects';
import type { Rendered } from './render';

export interface Desired {
  readonly objects: readonly KubeObject[];
  readonly release: Release;
  /** The Kubernetes version that the objects are for, if that is known. */
  readonly kubeVersion?: string;
  /** The kubeconfig's context for this cluster, if it is one of a fleet. */
  readonly context?: string;
}

export function fromRendered({ installation, objects, context }: Rendered): Desired {
  const { names, namespace, kube } = installation;
  const release = { name: names.release, namespace, app: names.application };
  return { objects, release, kubeVersion: kube.tag, context };
}

/** The labels of HAMi's scheduler tell the release, by which objects that are left over in a cluster are found. */
export async function fromManifests(path: string, options: InputOptions, io: Io): Promise<Desired> {
  const objects = await readObjects([path], io);
  const scheduler = containersOf(new ObjectIndex(objects), 'extender')[0]?.workload.resource;
  const namespace = options.namespace ?? scheduler?.namespace ?? 'kube-system';
  const name = options.release ?? scheduler?.labels.get('app.kubernetes.io/instance') ?? 'hami';
  const app = scheduler?.labels.get('app.kubernetes.io/name') ?? 'hami';
  return { objects: objects.map((object) => placedIn(namespace, object)), release: { name, namespace, app } };
}

/** As `kubectl apply -n` would. Only the server knows whether a custom kind has a namespace. */
function placedIn(namespace: string, object: KubeObject): KubeObject {
  const lacksOne = !object.metadata.namespace && new Resource(object).isKnown && !isClusterScoped(object.kind);
  return lacksOne ? { ...object, metadata: { ...object.metadata, namespace } } : object;
}
