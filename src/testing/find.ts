import { KubeObject, stableName } from '../manifest/object';
import { formatRef } from '../manifest/resource';
import type { Kinds, ObjectOfKind } from './kinds';
import { Manifests, objectsOf } from './manifests';

/**
 * The one object of this kind and, if given, of this name: `NAME` or `NAMESPACE/NAME`. A Job is found without its
 * hash too. Throws, with what there is, unless exactly one fits.
 */
export function findObject<Kind extends keyof Kinds | (string & {})>(
  manifests: Manifests,
  kind: Kind,
  name?: string,
): ObjectOfKind<Kind> {
  const objects = objectsOf(manifests);
  const ofKind = objects.filter((object) => object.kind === kind);
  const names = (object: KubeObject): string[] =>
    [object.metadata.name, stableName(object)].flatMap((own) => [own, `${object.metadata.namespace}/${own}`]);
  const found = ofKind.filter((object) => name === undefined || names(object).includes(name));
  if (found.length === 1) return found[0] as ObjectOfKind<Kind>;

  const wanted = name === undefined ? kind : `${kind} ${name}`;
  const shown = [found, ofKind, objects].find((list) => list.length > 0) ?? [];
  const list =
    shown.map((object) => `\n  ${formatRef({ ...object.metadata, kind: object.kind })}`).join('') || ' nothing';
  throw new Error(
    found.length === 0
      ? `There is no ${wanted}. There is:${list}`
      : `More than one object is ${wanted}. Name one of:${list}`,
  );
}
