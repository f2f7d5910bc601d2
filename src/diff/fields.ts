import { amountOf } from '../manifest/quantity';
import { formatPath } from '../util/path';
import { isRecord } from '../util/data';
import { defaultAt } from './defaults';
import type { FieldChange } from './report';

/** The fields that tell a list's items apart. The first that every item has, with values that differ, is used. */
const ITEM_KEYS = ['mountPath', 'name', 'containerPort', 'port', 'commonWord', 'schedulerName', 'key'];

/** Lists whose order means nothing, besides those with keys. */
const SETS = new Set([
  ...['verbs', 'apiGroups', 'apiVersions', 'resources', 'operations', 'subjects', 'validationActions'],
  ...['rules', 'resourceRules', 'excludeResourceRules', 'matchExpressions', 'values', 'tolerations', 'add', 'drop'],
  ...['ingress', 'egress', 'from', 'to', 'ports', 'policyTypes', 'dnsNames', 'ipAddresses', 'finalizers'],
  ...['nodeSelectorTerms', 'models'],
]);

const QUANTITY_PATH = /\.resources\.(limits|requests)[.[]|\.sizeLimit$/;

/** Where two values are: as it is shown, and as `defaultAt` takes it. */
interface Position {
  readonly path: string;
  readonly place: string;
}

/** The fields in which two normalised objects of one kind differ by meaning. */
export function changedFields(kind: string, before: unknown, after: unknown): FieldChange[] {
  return changedValues(before, after, { path: '', place: kind });
}

function changedValues(before: unknown, after: unknown, at: Position): FieldChange[] {
  const { path } = at;
  // So that each new label or key is a change of its own.
  const isOpenMap = /(^|\.)(labels|annotations|data)$/.test(path);
  const [older, newer] = isOpenMap ? [before ?? {}, after ?? {}] : [before, after];
  if (isRecord(older) && isRecord(newer)) return changedEntries(older, newer, at);
  if (Array.isArray(before) && Array.isArray(after)) return changedItems(before, after, at);
  const isSame = QUANTITY_PATH.test(path) ? quantity(before) === quantity(after) : before === after;
  return isSame ? [] : [{ path, before, after }];
}

function changedEntries(
  before: Record<string, unknown>,
  after: Record<string, unknown>,
  { path, place }: Position,
): FieldChange[] {
  return [...new Set([...Object.keys(before), ...Object.keys(after)])].flatMap((key) => {
    // "Ignore becomes Fail" says more than "Ignore goes".
    const valueIn = (map: Record<string, unknown>): unknown => {
      if (Object.hasOwn(map, key)) return map[key];
      const usual = defaultAt(place, key, map);
      return usual === '' || typeof usual === 'object' ? undefined : usual;
    };
    const step = formatPath([key]);
    const inner = { path: path && !step.startsWith('[') ? `${path}.${step}` : path + step, place: `${place}.${key}` };
    return changedValues(valueIn(before), valueIn(after), inner);
  });
}

function changedItems(before: readonly unknown[], after: readonly unknown[], position: Position): FieldChange[] {
  const { path, place } = position;
  const name = /\w*$/.exec(path)?.[0] ?? '';
  const key = ITEM_KEYS.find((candidate) => [before, after].every((list) => isKeyedBy(list, candidate)));
  if (key !== undefined) return changedKeyedItems(before, after, position, key, orderMatters(name, after));
  if (!SETS.has(name) && before.length === after.length && before.every(isRecord)) {
    return before.flatMap((item, at) => changedValues(item, after[at], { path: `${path}[${at}]`, place }));
  }
  const [older, newer] = [match(before, after), match(after, before)];
  if (!SETS.has(name) && fingerprint(older.shared) !== fingerprint(newer.shared)) return [{ path, before, after }];
  return pairUp(older.own, newer.own).map((change) => ({ path: `${path}[]`, ...change }));
}

/** Init containers run in turn, and a variable sees only those before it. */
function orderMatters(name: string, items: readonly unknown[]): boolean {
  return name === 'initContainers' || name === 'variables' || (name === 'env' && JSON.stringify(items).includes('$('));
}

function keyOf(item: unknown, key: string): string | undefined {
  const value = isRecord(item) ? item[key] : undefined;
  return typeof value === 'string' || typeof value === 'number' ? String(value) : undefined;
}

function isKeyedBy(list: readonly unknown[], key: string): boolean {
  const keys = new Set(list.map((item) => keyOf(item, key)));
  return keys.size === list.length && !keys.has(undefined);
}

function changedKeyedItems(
  before: readonly unknown[],
  after: readonly unknown[],
  { path, place }: Position,
  key: string,
  isOrdered: boolean,
): FieldChange[] {
  const byKey = (list: readonly unknown[]): Map<unknown, unknown> =>
    new Map(list.map((item) => [keyOf(item, key), item]));
  const [older, newer] = [byKey(before), byKey(after)];
  const changes = [...new Set([...older.keys(), ...newer.keys()])].flatMap((value) =>
    changedValues(older.get(value), newer.get(value), { path: `${path}[${key}=${value}]`, place }),
  );
  const order = {
    before: [...older.keys()].filter((value) => newer.has(value)),
    after: [...newer.keys()].filter((value) => older.has(value)),
  };
  return isOrdered && fingerprint(order.before) !== fingerprint(order.after)
    ? [{ path, ...order }, ...changes]
    : changes;
}

/** Splits a list into the items that the other has too, and the rest. */
function match(list: readonly unknown[], other: readonly unknown[]): { shared: unknown[]; own: unknown[] } {
  const counts = new Map<string, number>();
  for (const print of other.map((item) => fingerprint(item))) counts.set(print, (counts.get(print) ?? 0) + 1);
  const parts = { shared: [] as unknown[], own: [] as unknown[] };
  for (const item of list) {
    const print = fingerprint(item);
    const left = counts.get(print) ?? 0;
    counts.set(print, left - 1);
    (left > 0 ? parts.shared : parts.own).push(item);
  }
  return parts;
}

/** Shows a flag whose value changes as one change. */
function pairUp(gone: readonly unknown[], fresh: readonly unknown[]): Omit<FieldChange, 'path'>[] {
  const flagOf = (item: unknown): string | undefined =>
    typeof item === 'string' ? /^-[^=]+=/.exec(item)?.[0] : undefined;
  const rest = [...fresh];
  const pairs = gone.map((before) => {
    const at = flagOf(before) ? rest.findIndex((item) => flagOf(item) === flagOf(before)) : -1;
    return { before, after: at < 0 ? undefined : rest.splice(at, 1)[0] };
  });
  return [...pairs, ...rest.map((after) => ({ after }))];
}

/** Equal for values that differ only in the order of keys and of sets. */
function fingerprint(value: unknown, name = ''): string {
  if (Array.isArray(value)) {
    const items = value.map((item) => fingerprint(item));
    return `[${SETS.has(name) ? items.sort() : items}]`;
  }
  if (!isRecord(value)) return JSON.stringify(value);
  const keys = Object.keys(value).sort();
  return `{${keys.map((key) => `${JSON.stringify(key)}:${fingerprint(value[key], key)}`)}}`;
}

/** The server rewrites `0.5` as `500m`, and `1024Mi` as `1Gi`. */
function quantity(value: unknown): unknown {
  return amountOf(value) ?? value;
}

/** Whether a change is at this path or below it. */
export function isWithin({ path }: FieldChange, parent: string): boolean {
  return path.startsWith(parent) && /^($|[.[])/.test(path.slice(parent.length));
}
