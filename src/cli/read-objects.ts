import { hasIdentity, KubeObject } from '../manifest/object';
import { EXIT, Failure, Io } from './io';
import { readManifests } from './read-manifests';

/** Reads manifests in which every document must be a whole object. */
export async function readObjects(paths: readonly string[], io: Io): Promise<KubeObject[]> {
  const documents = await readManifests(paths, io);
  const isWhole = (object: unknown): object is KubeObject =>
    hasIdentity(object) && ![object.apiVersion, object.kind, object.metadata.name].includes('');
  if (documents.objects.every(isWhole)) return documents.objects;
  const stray = documents.objects.find((object) => !isWhole(object));
  const { file = paths.join(', '), line = 1 } = documents.locate(stray, []) ?? {};
  throw new Failure(
    EXIT.unusable,
    `${file}:${line}: This document lacks an apiVersion, a kind or a name. Add it, or remove the document.`,
  );
}
