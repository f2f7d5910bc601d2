import { append, remember } from '../util/maps';
import type { Field } from './field';
import { NamespacedMap } from './namespaced-map';

export type Labels = ReadonlyMap<string, string>;

export interface Requirement {
  readonly key: string;
  readonly operator: string;
  readonly values: readonly string[];
}

/** Every requirement must hold, so an empty selector matches everything. */
export type Selector = readonly Requirement[];

/** Reads a plain map, as in a Service's `selector` or a pod's `nodeSelector`. */
export function mapSelector(field: Field): Selector {
  return [...field.textMap].map(([key, value]) => ({ key, operator: 'In', values: [value] }));
}

/** Reads `matchLabels` and `matchExpressions`. */
export function labelSelector(field: Field): Selector {
  const expressions = field.get('matchExpressions').items.map((expression) => ({
    key: expression.get('key').text ?? '',
    operator: expression.get('operator').text ?? '',
    values: expression.get('values').texts,
  }));
  return [...mapSelector(field.get('matchLabels')), ...expressions];
}

/** Whether a label's value, or its absence, meets a requirement. */
export function meets({ operator, values }: Requirement, value: string | undefined): boolean {
  switch (operator) {
    case 'In':
      return value !== undefined && values.includes(value);
    case 'NotIn':
      return value === undefined || !values.includes(value);
    case 'Exists':
      return value !== undefined;
    case 'DoesNotExist':
      return value === undefined;
    case 'Gt':
      return Number(value) > Number(values[0]);
    case 'Lt':
      return Number(value) < Number(values[0]);
    default:
      return false;
  }
}

export function matches(selector: Selector, labels: Labels): boolean {
  return selector.every((requirement) => meets(requirement, labels.get(requirement.key)));
}

/** Whether no set of labels can match both. */
export function excludeEachOther(one: Selector, other: Selector): boolean {
  const excludes = (narrow: Requirement, wide: Requirement): boolean =>
    (narrow.operator === 'In' && !narrow.values.some((value) => meets(wide, value))) ||
    (narrow.operator === 'DoesNotExist' && !meets(wide, undefined));
  return one.some((a) => other.some((b) => a.key === b.key && (excludes(a, b) || excludes(b, a))));
}

/** Whether some set of labels can match. Bounds such as `Gt` are taken to leave room. */
export function canMatch(selector: Selector): boolean {
  return selector.every(({ key, operator, values }) => {
    const candidates = operator === 'In' ? values : operator === 'DoesNotExist' ? [undefined] : undefined;
    const sameKey = selector.filter((other) => other.key === key);
    return candidates?.some((value) => sameKey.every((requirement) => meets(requirement, value))) ?? true;
  });
}

/** Writes a selector as `kubectl --selector` takes it. */
export function formatSelector(selector: Selector): string {
  const format = ({ key, operator, values }: Requirement): string => {
    if (operator === 'Exists' || operator === 'DoesNotExist') return operator === 'Exists' ? key : `!${key}`;
    if (operator === 'In' && values.length === 1) return `${key}=${values[0]}`;
    return `${key} ${operator.toLowerCase()} (${values.join(',')})`;
  };
  return selector.map(format).join(',') || '(everything)';
}

const EVERYTHING = '';

/** Finds what a selector matches by its rarest label, so that many selectors over many objects stay linear. */
export class LabelIndex<T> {
  private readonly entries = new NamespacedMap<{ readonly item: T; readonly labels: Labels }>();
  private readonly selected = new Map<string, readonly T[]>();

  /** An item whose labels change at run time may be added once for each set, in a row. Add all before any `select`. */
  add(namespace: string | undefined, labels: Labels, item: T): void {
    const entry = { item, labels };
    this.entries.add(namespace, EVERYTHING, entry);
    for (const [key, value] of labels) this.entries.add(namespace, `${key}=${value}`, entry);
  }

  /** Equal selectors give the very same list, so that callers can share their work on it. */
  select(namespace: string | undefined, selector: Selector): readonly T[] {
    return remember(this.selected, JSON.stringify([namespace, selector]), () => this.search(namespace, selector));
  }

  private search(namespace: string | undefined, selector: Selector): T[] {
    const candidates = selector
      .filter(({ operator, values }) => operator === 'In' && values.length === 1)
      .map(({ key, values }) => this.entries.get(namespace, `${key}=${values[0]}`))
      .reduce((fewest, next) => (next.length < fewest.length ? next : fewest), this.entries.get(namespace, EVERYTHING));
    const found: T[] = [];
    for (const { item, labels } of candidates) if (item !== found.at(-1) && matches(selector, labels)) found.push(item);
    return found;
  }
}

/** Answers which selectors match an item. Those that share a list from `LabelIndex` cost no more than one. */
export function selectorsOf<Owner, T>(
  owners: readonly Owner[],
  selected: (owner: Owner) => readonly T[],
): (item: T) => Owner[] {
  const bySelection = new Map<readonly T[], Owner[]>();
  for (const owner of owners) append(bySelection, selected(owner), owner);
  const byItem = new Map<T, Owner[][]>();
  for (const [items, group] of bySelection) for (const item of items) append(byItem, item, group);
  return (item) => byItem.get(item)?.flat() ?? [];
}
