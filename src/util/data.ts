import type { Path } from './path';

export type Primitive = string | number | boolean | null;
export type Json = Primitive | Json[] | { [key: string]: Json };

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** A map of data, as opposed to an instance of a class such as a construct. */
export function isPlainObject(value: unknown): value is Record<string, unknown> {
  if (!isRecord(value)) return false;
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

/** The value at a path. A path that goes on past a scalar, as it may through a shorthand, gives that scalar. */
export function valueAt(root: unknown, path: Path): unknown {
  return path.reduce<unknown>(
    (value, step) => (typeof value === 'object' && value !== null ? Reflect.get(value, step) : value),
    root,
  );
}

/** A copy without the value at the path or, if there is none, without the deepest map or item on the way to it. */
export function without(root: unknown, [step, ...rest]: Path): unknown {
  if (step === undefined || typeof root !== 'object' || root === null) return undefined;
  if (!Object.hasOwn(root, step)) return undefined;
  const child = without(Reflect.get(root, step), rest);
  if (Array.isArray(root)) return root.toSpliced(Number(step), 1, ...(child === undefined ? [] : [child]));
  return Object.fromEntries(
    Object.entries(root).flatMap(([key, value]) =>
      key !== step ? [[key, value]] : child === undefined ? [] : [[key, child]],
    ),
  );
}

/** A deep copy of plain data without its undefined fields, so that spreading it over defaults is safe. */
export function defined<T>(value: T): T {
  if (Array.isArray(value)) return value.map(defined) as T;
  if (!isPlainObject(value)) return value;
  const entries = Object.entries(value).filter(([, child]) => child !== undefined);
  return Object.fromEntries(entries.map(([key, child]) => [key, defined(child)])) as T;
}

/** Merges maps deeply. Anything else in `over` replaces what is in `under`. */
export function merge<T>(under: T, over: T): T {
  if (!isPlainObject(under) || !isPlainObject(over)) return over === undefined ? under : over;
  const keys = new Set([...Object.keys(under), ...Object.keys(over)]);
  return Object.fromEntries([...keys].map((key) => [key, merge(under[key], over[key])])) as T;
}

/** `lists.flat()`, which V8 runs far more slowly. */
export function joined<T>(lists: readonly (readonly T[])[]): T[] {
  return ([] as T[]).concat(...lists);
}

export function unique<T>(items: Iterable<T>): T[] {
  return [...new Set(items)];
}
