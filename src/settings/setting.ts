import * as z from 'zod/mini';
import type { Json } from '../util/data';
import { memoize } from '../util/maps';
import { optional, optIn, Schema } from './schemas';

/** How a values key is read, where Helm's meaning needs more than a copy. */
export interface HelmReading {
  /** What `null` leaves, where deleting the chart's default differs from having it. */
  readonly deleted?: Json;
  /** The user's map is merged into the default one. In props it replaces it. */
  readonly merges?: boolean;
  /** Otherwise `""` means "not set", as it does throughout the chart. */
  readonly keepsEmpty?: boolean;
  readonly convert?: (value: Json) => Json;
}

/** All that is plain about one prop. Whatever needs a condition is code in the component's resolve.ts or construct. */
export interface Setting<T = unknown, Release = string> {
  readonly is: Schema<T>;
  readonly default?: T;
  /** The first release that has it. */
  readonly since?: Release;
  /** The last release that has it. */
  readonly until?: Release;
  /** What earlier releases do, if that is not the default. */
  readonly before?: T;
  /** The values key: below its section's, or from the top if it starts with `/`. The prop's name by default; null for none. */
  readonly key?: string | null;
  readonly helm?: HelmReading;
  /** The flag that carries it to the container. */
  readonly flag?: string;
  /** The environment variable that carries it to the container. */
  readonly env?: string;
  /** The settings inside it. */
  readonly rows?: AnyRows;
  /** A section that is off unless it is given, or set to `true`. */
  readonly optIn?: boolean;
}

export type AnyRows = Readonly<Record<string, Setting>>;

/** Write `{ ... } satisfies Rows<Props>`: the compiler then asks for one row of the right type for each prop. */
export type Rows<Props, Release = string> = {
  readonly [Name in keyof Props]-?: Setting<Exclude<Props[Name], undefined>, Release>;
};

export interface Section<Inner extends AnyRows = AnyRows> {
  readonly is: Schema<Given<Inner>>;
  readonly rows: Inner;
  readonly key?: string;
  readonly optIn?: boolean;
}

type ValueOf<Row> = Row extends { is: Schema<infer T> } ? T : never;

/** The settings as the user gave them, checked, and with every shorthand written out. */
export type Given<Inner> = { readonly [Name in keyof Inner]?: ValueOf<Inner[Name]> };

/** The settings with their defaults. */
export type Filled<Inner> = {
  readonly [Name in keyof Inner]: Inner[Name] extends { rows: infer Nested }
    ? Filled<Nested>
    : Inner[Name] extends { default: unknown }
      ? ValueOf<Inner[Name]>
      : ValueOf<Inner[Name]> | undefined;
};

/** A prop that holds other props. It refuses unknown keys. */
export function section<Inner extends AnyRows>(
  rows: Inner,
  options: Pick<Section, 'key' | 'optIn'> = {},
): Section<Inner> {
  const fields = Object.entries(rows).map(([name, row]) => [name, optional(row.is)]);
  const is = z.strictObject(Object.fromEntries(fields)) as Schema<Given<Inner>>;
  return { is: options.optIn ? optIn(is) : is, rows, ...options };
}

export const entriesOf = memoize((rows: AnyRows) => Object.entries(rows));

/** Fills in the defaults. `lacks` says whether the release in use does not have a row. */
export function withDefaults<Inner extends AnyRows>(
  rows: Inner,
  given: Given<Inner> | undefined,
  lacks: (row: Setting) => boolean,
): Filled<Inner> {
  const filled: Record<string, unknown> = {};
  for (const [name, row] of entriesOf(rows)) {
    const value: unknown = given?.[name];
    filled[name] = row.rows
      ? withDefaults(row.rows, value as Given<AnyRows> | undefined, lacks)
      : (value ?? (lacks(row) ? row.before : undefined) ?? row.default);
  }
  return filled as Filled<Inner>;
}

export interface PlacedSetting {
  readonly row: Setting;
  /** The prop's dotted path. */
  readonly prop: string;
  /** The dotted values key, if it has one. */
  readonly key?: string;
}

/** Every setting and section below these rows, with its full prop and key. */
export function flatten(rows: AnyRows, parentProp = '', parentKey = ''): PlacedSetting[] {
  const join = (parent: string, child: string): string => [parent, child].filter(Boolean).join('.');
  return Object.entries(rows).flatMap(([name, row]) => {
    const { key: own = name } = row;
    const prop = join(parentProp, name);
    const key = own === null ? undefined : own.startsWith('/') ? own.slice(1) : join(parentKey, own);
    return [{ row, prop, key }, ...flatten(row.rows ?? {}, prop, key)];
  });
}

type Nested<T> = T extends readonly unknown[] | ((...args: never[]) => unknown) ? never : T & object;

/** The dotted paths into a props type, so that the compiler catches a misspelt one. */
export type PathIn<Props, Depth extends unknown[] = []> = Depth['length'] extends 5
  ? never
  : Props extends object
    ? string extends keyof Props
      ? never
      : {
          [Name in keyof Props & string]-?:
            Name | `${Name}.${PathIn<Nested<Extract<Props[Name], object>>, [...Depth, unknown]>}`;
        }[keyof Props & string]
    : never;
