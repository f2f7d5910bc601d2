import { isClusterScoped } from '../manifest/kinds';
import type { KubeObject } from '../manifest/object';
import { Resource } from '../manifest/resource';
import type { Versions } from './compare';
import { needsNoClearing } from './status';

/** Saved manifests as they would stand in a cluster, beside the generated ones. */
export function againstSaved(
  saved: readonly KubeObject[],
  generated: readonly KubeObject[],
  namespace: string,
): Versions {
  const names = new Set(generated.map(({ kind, metadata }) => `${kind}/${metadata.name}`));
  const withoutNamespace = new Set(generated.filter(({ metadata }) => !metadata.namespace).map(({ kind }) => kind));
  const before = saved
    .filter((object) => names.has(`${object.kind}/${object.metadata.name}`) || !isPassing(new Resource(object)))
    .map((object) => {
      // Helm puts an object that names no namespace into the release's.
      const isPlaced = object.metadata.namespace || isClusterScoped(object.kind) || withoutNamespace.has(object.kind);
      return isPlaced ? object : { ...object, metadata: { ...object.metadata, namespace } };
    });
  return { before, after: generated };
}

/** `helm template` prints hooks that Helm deletes once they have run, and `kubectl get` prints pods and old Jobs. */
function isPassing(resource: Resource): boolean {
  const deletePolicy = resource.annotation('helm.sh/hook-delete-policy').text ?? '';
  return deletePolicy.includes('hook-succeeded') || needsNoClearing(resource);
}
