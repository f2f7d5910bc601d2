import type { Json, Primitive } from '../util/data';
import type { Path } from '../util/path';

/** Parsed YAML that remembers its lines. A map entry's line is that of its key. */
export type YamlNode = YamlScalar | YamlList | YamlMap;

interface Positioned {
  readonly line: number;
  /** It is written with `&name` here. An alias's copy of it is not. */
  readonly hasAnchor?: boolean;
}

export interface YamlScalar extends Positioned {
  readonly kind: 'scalar';
  /** As written, so that a reader who expects text gets `on` and `2.10`, not `true` and `2.1`. */
  readonly text: string;
  /** As Helm and kubectl read it. */
  readonly value: Primitive;
}

export interface YamlList extends Positioned {
  readonly kind: 'list';
  readonly items: readonly YamlNode[];
}

export interface YamlMap extends Positioned {
  readonly kind: 'map';
  readonly entries: ReadonlyMap<string, YamlNode>;
  /** The entries that a later one with the same key has replaced, where duplicate keys are allowed. */
  readonly replaced?: readonly (readonly [key: string, value: YamlNode])[];
}

export function toJson(node: YamlNode): Json {
  if (node.kind === 'scalar') return node.value;
  if (node.kind === 'list') return node.items.map(toJson);
  return Object.fromEntries([...node.entries].map(([key, child]) => [key, toJson(child)]));
}

export function nodeAt(node: YamlNode | undefined, path: Path): YamlNode | undefined {
  return path.reduce<YamlNode | undefined>((parent, step) => {
    if (parent?.kind === 'map') return parent.entries.get(String(step));
    return parent?.kind === 'list' ? parent.items[Number(step)] : undefined;
  }, node);
}

/** The line of the path's deepest part that exists. */
export function lineAt(node: YamlNode, path: Path): number {
  return nodeAt(node, path)?.line ?? lineAt(node, path.slice(0, -1));
}

/** Whether a node defines an anchor, or is made of nothing but nodes that do. */
export function holdsOnlyAnchors(node: YamlNode): boolean {
  const children = node.kind === 'map' ? [...node.entries.values()] : node.kind === 'list' ? node.items : [];
  return node.hasAnchor === true || (children.length > 0 && children.every(holdsOnlyAnchors));
}
