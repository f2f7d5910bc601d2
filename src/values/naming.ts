import type { Naming, Notice } from '../settings/report';
import { formatPath, Path } from '../util/path';
import { lineAt, nodeAt } from '../yaml/node';
import { LIVE_KEYS } from './keys/live';
import { locationOf } from './layer';
import type { Entry } from './entries';

export type Place = Pick<Notice, 'subject' | 'location'>;

const KEYS = Object.entries(LIVE_KEYS).flatMap(([key, { prop, own }]) =>
  prop ? { key, prop: prop.split('.'), own } : [],
);

function startsWith(path: Path, prefix: Path): boolean {
  return prefix.every((step, index) => path[index] === step);
}

/** Where the user wrote a key, or a place inside its value. The last layer that has that place is the one in force. */
export function placeOfKey(entries: readonly Entry[], key: string, inner: Path = []): Place {
  const candidates = entries.filter((entry) => entry.key === key);
  const entry =
    candidates.findLast((one) => startsWith(inner, one.inner) && nodeAt(one.node, inner.slice(one.inner.length))) ??
    candidates.at(-1);
  if (entry === undefined) return { subject: formatPath([...key.split('.'), ...inner]) };
  const line = lineAt(entry.node, inner.slice(entry.inner.length));
  // A list that was written with commas has no index to name.
  const named = entry.node.kind === 'scalar' && entry.inner.length === 0 ? [] : inner;
  return { subject: formatPath([...entry.written, ...named]), location: locationOf(entry.source, line) };
}

/** Names each prop by the key that set it or, if none did, by the key that would. `outside` holds props that flags set. */
export function valuesNaming(entries: readonly Entry[], outside: Readonly<Record<string, Place | undefined>>): Naming {
  const given = new Set(entries.filter(({ value }) => value !== '').map(({ key }) => key));
  const best = (keys: typeof KEYS): (typeof KEYS)[number] | undefined =>
    keys.find(({ key, own }) => given.has(key) && !own) ??
    keys.find(({ key }) => given.has(key)) ??
    keys.find(({ own }) => !own) ??
    keys[0];
  return (path) => {
    const fromOutside = outside[path.join('.')];
    if (fromOutside) return fromOutside;
    const holder = best(KEYS.filter(({ prop }) => startsWith(path, prop)));
    const member = best(KEYS.filter(({ prop }) => prop.length > path.length && startsWith(prop, path)));
    if (holder) return placeOfKey(entries, holder.key, path.slice(holder.prop.length));
    if (member === undefined) return { subject: formatPath(path) };
    // The path is a section: name the section that its member's key is in.
    const key = member.key.split('.');
    const section = key.slice(0, Math.max(1, key.length - (member.prop.length - path.length)));
    const written = entries.findLast((entry) => entry.key === member.key)?.written ?? [];
    // An umbrella chart's values stand under a key of their own.
    const wrapper = startsWith(written.slice(-key.length), key) ? written.slice(0, -key.length) : [];
    return { subject: formatPath([...wrapper, ...section]), location: placeOfKey(entries, member.key).location };
  };
}
