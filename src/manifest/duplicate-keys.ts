import { isDeepStrictEqual } from 'node:util';
import { isRecord, Json } from '../util/data';
import type { Path } from '../util/path';
import { nodeAt, toJson, YamlNode } from '../yaml/node';
import type { Resource } from './resource';

/** A key that stands twice in one map of an object's text. The object holds only the later value. */
export interface DuplicateKey {
  /** It ends with the key. */
  readonly path: Path;
  readonly earlierLine: number;
  readonly laterLine: number;
  /** The value that was lost. Absent when both are the same. */
  readonly lost?: Json;
}

/** Kept beside the objects, which stay plain data and are handed around as such. */
const recorded = new WeakMap<object, readonly DuplicateKey[]>();

/** None for an object that was not read from text. */
export function duplicateKeysOf({ root: { value } }: Resource): readonly DuplicateKey[] {
  return (isRecord(value) && recorded.get(value)) || [];
}

export function recordDuplicateKeys(object: object, keys: readonly DuplicateKey[]): void {
  if (keys.length > 0) recorded.set(object, [...(recorded.get(object) ?? []), ...keys]);
}

/** The duplicates among a node's own keys. */
export function ownDuplicateKeys(node: YamlNode, linesBefore: number, path: Path = []): DuplicateKey[] {
  return ((node.kind === 'map' && node.replaced) || []).map(([key, earlier]) => {
    const later = nodeAt(node, [key]) ?? earlier;
    const lost = toJson(earlier);
    return {
      path: [...path, key],
      earlierLine: linesBefore + earlier.line,
      laterLine: linesBefore + later.line,
      lost: isDeepStrictEqual(lost, toJson(later)) ? undefined : lost,
    };
  });
}

/** The duplicates at any depth. */
export function duplicateKeysIn(node: YamlNode, linesBefore: number, path: Path = []): DuplicateKey[] {
  if (node.kind === 'scalar') return [];
  const children: [string | number, YamlNode][] = node.kind === 'map' ? [...node.entries] : [...node.items.entries()];
  return [
    ...ownDuplicateKeys(node, linesBefore, path),
    ...children.flatMap(([step, child]) => duplicateKeysIn(child, linesBefore, [...path, step])),
  ];
}
