import { steps } from '../../settings/report';
import type { Schema } from '../../settings/schemas';
import { hamiSettings } from '../../hami/all-settings';
import { schemaAt } from '../../settings/walk';
import type { LiveKey, RenamedKey, RetiredKey } from './key';
import { LIVE_KEYS } from './live';
import { RENAMED_KEYS } from './renamed';
import { RETIRED_KEYS } from './retired';

/** A key of the values: a section with children, or a leaf with a definition. */
export interface KeyNode {
  /** Dotted. */
  readonly key: string;
  readonly children: Map<string, KeyNode>;
  definition?: LiveKey | RenamedKey | RetiredKey;
}

export const KEY_TREE: KeyNode = { key: '', children: new Map() };

export const KEY_NODES = new Map<string, KeyNode>([['', KEY_TREE]]);

export function keyNode(key: string): KeyNode {
  const known = KEY_NODES.get(key);
  if (known) return known;
  const dot = key.lastIndexOf('.');
  const node: KeyNode = { key, children: new Map() };
  keyNode(key.slice(0, Math.max(dot, 0))).children.set(key.slice(dot + 1), node);
  KEY_NODES.set(key, node);
  return node;
}

for (const keys of [LIVE_KEYS, RENAMED_KEYS, RETIRED_KEYS]) {
  for (const key of Object.keys(keys)) keyNode(key).definition = keys[key];
}

export function schemaOf({ own, prop = '' }: LiveKey): Schema | undefined {
  return own?.schema ?? schemaAt(hamiSettings.is, steps(prop));
}
