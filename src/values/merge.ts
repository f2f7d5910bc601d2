import { merge, isRecord, Json } from '../util/data';
import type { KnownNotice } from '../settings/report';
import { formatPath, Path } from '../util/path';
import { LIVE_KEYS } from './keys/live';
import { locationOf } from './layer';
import type { Entry } from './entries';

/** Merges as Helm does: maps key by key, anything else replaced, and `null` deleting the chart's default too. */
export function mergeEntries(entries: readonly Entry[], notices: KnownNotice[]): Map<string, Json> {
  const merged = new Map<string, Json>();
  for (const { key, inner, value, written, source, node } of entries) {
    const result = mergeAt(merged.get(key), inner, value);
    if (result !== undefined) merged.set(key, result);
    else {
      const place = { subject: formatPath([...written, ...inner]), location: locationOf(source, node.line) };
      notices.push({ severity: 'error', ...place, message: 'This index leaves a gap in the list. Count from 0.' });
    }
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

function mergeAt(current: Json | undefined, [step, ...rest]: Path, value: Json): Json | undefined {
  if (step === undefined) return merge(current, value);
  if (typeof step === 'string') {
    const map = isRecord(current) ? current : {};
    const child = mergeAt(Object.hasOwn(map, step) ? map[step] : undefined, rest, value);
    return child === undefined ? undefined : { ...map, [step]: child };
  }
  const list = Array.isArray(current) ? current : [];
  const item = step > list.length ? undefined : mergeAt(list[step], rest, value);
  return item === undefined ? undefined : list.toSpliced(step, 1, item);
}

function withoutNulls(value: Json): Json {
  if (!isRecord(value)) return value;
  return Object.fromEntries(
    Object.entries(value).flatMap(([key, child]) => (child === null ? [] : [[key, withoutNulls(child)]])),
  );
}
