// From rows to the flags and environment variables that they name.
import { AnyRows, entriesOf } from '../../settings/setting';
import { isRecord } from '../../util/data';
import { HamiRelease, lacks } from '../releases';

/** Flags or variables by name. One without a value is left out. */
export type Named = Readonly<Record<string, string | number | boolean | undefined>>;

/** The flag or the variable of each row that has one in this release, in the rows' order. */
export function emitted(kind: 'flag' | 'env', rows: AnyRows, values: object, release: HamiRelease): Named {
  const named: Record<string, string | undefined> = {};
  for (const [name, row] of entriesOf(rows)) {
    const carrier = row[kind];
    if (carrier && !lacks(release, row)) named[carrier] = asText(Reflect.get(values, name)) || undefined;
  }
  return named;
}

function asText(value: unknown): string {
  if (!isRecord(value)) return String(value ?? '');
  const pairs = Object.entries(value).map((pair) => pair.join('='));
  return pairs.sort().join(',');
}

/** The entries up to and including one, so that others can stand between. A new order would restart every pod. */
export function upTo(named: Named, last: string): Named {
  return Object.fromEntries(Object.entries(named).slice(0, Object.keys(named).indexOf(last) + 1));
}
