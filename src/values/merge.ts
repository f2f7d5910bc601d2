import { merge, isRecord, Json, valueAt } from '../util/data';
import type { KnownNotice } from '../settings/report';
import { formatPath, Path } from '../util/path';
import { LIVE_KEYS } from './keys/live';
import { locationOf } from './layer';
import type { Entry } from './entries';

/** Merges as Helm does: maps key by key, anything else replaced, and `null` deleting the chart's default too. */
export function mergeEntries(entries: readonly Entry[], notices: KnownNotice[]): Map<string, Json> {
  const merged = new Map<string, Json>();
  for (const { key, inner, value } of entries) merged.set(key, mergeAt(merged.get(key), inner, value));
  // Indexes may come in any order, so a gap is known only at the end.
  for (const { key, inner, written, source, node } of entries) {
    if (!leavesGap(merged.get(key), inner)) continue;
    const place = { subject: formatPath([...written, ...inner]), location: locationOf(source, node.line) };
    notices.push({ severity: 'error', ...place, message: 'This index leaves a gap in the list. Count from 0.' });
    merged.delete(key);
  }
  return new Map(
    [...merged].flatMap(([key, value]) => {
      const { base, deleted, keepsEmpty, convert = (same: Json): Json => same } = LIVE_KEYS[key] ?? {};
      if (value === null) return deleted === undefined ? [] : [[key, deleted]];
      if (value === '' && !keepsEmpty) return [];
      return [[key, convert(withoutNulls(merge(base ?? value, value)))]];
    }),
  );
}

/** No list that a command line can fill is longer, and Helm stops here too. */
const MAX_INDEX = 65_536;

function mergeAt(current: Json | undefined, [step, ...rest]: Path, value: Json): Json {
  if (step === undefined) return merge(current ?? null, value);
  if (typeof step === 'string') {
    const map = isRecord(current) ? current : {};
    return { ...map, [step]: mergeAt(Object.hasOwn(map, step) ? map[step] : undefined, rest, value) };
  }
  const list = Array.isArray(current) ? current.slice() : [];
  list[Math.min(step, MAX_INDEX)] = mergeAt(list[step], rest, value);
  return list;
}

function leavesGap(value: Json | undefined, path: Path): boolean {
  return path.some((step, depth) => {
    const list = valueAt(value, path.slice(0, depth));
    return typeof step === 'number' && Array.isArray(list) && [...list].slice(0, step).includes(undefined);
  });
}

function withoutNulls(value: Json): Json {
  if (!isRecord(value)) return value;
  return Object.fromEntries(
    Object.entries(value).flatMap(([key, child]) => (child === null ? [] : [[key, withoutNulls(child)]])),
  );
}
