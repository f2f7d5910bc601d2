// What a Go program can decode, written compactly, and the comparison of plain data with it.
import { isRecord } from '../util/data';
import { memoize } from '../util/maps';
import type { Path } from '../util/path';
import { QUANTITY, whole } from './syntax';

/**
 * A name from `PRIMITIVES` or from the definitions; choices, as `a|b`; a list, as `[item]`; or an object's fields.
 * A field whose name ends in `!` is required, and `*` stands for any key.
 */
export type Shape = string | readonly [Shape] | Fields;
export type Fields = { readonly [field: string]: Shape };

export type Misfit = { readonly path: Path; readonly value: unknown } & (
  | { readonly fault: 'unknown'; readonly known: readonly string[] }
  | { readonly fault: 'missing' }
  /** `wanted` completes the sentence "It must be ...". */
  | { readonly fault: 'type' | 'choice'; readonly wanted: string }
);

export interface ShapeOptions {
  readonly definitions?: Readonly<Record<string, Shape>>;
  /** Go's JSON decoder matches keys in any case. The fields are then written in lower case. */
  readonly anyCase?: boolean;
}

const isString = (value: unknown): boolean => typeof value === 'string';
const isScalar = (value: unknown): boolean => typeof value !== 'object';
const isInt32 = (value: unknown): boolean => Number.isInteger(value) && Number(value) === (Number(value) | 0);
const SIGNED_QUANTITY = new RegExp(whole(`-?${QUANTITY}`));

const PRIMITIVES: Readonly<Record<string, readonly [wanted: string, fits: (value: unknown) => boolean]>> = {
  any: ['anything', () => true],
  string: ['a string', isString],
  // Go's YAML decoder reads a number or a boolean into a string.
  scalar: ['a string', isScalar],
  boolean: ['true or false', (value) => typeof value === 'boolean'],
  number: ['a number', (value) => typeof value === 'number'],
  integer: ['a whole number', Number.isInteger],
  int32: ['a whole number of 32 bits', isInt32],
  count: ['a whole number, 0 or more', (value) => Number.isInteger(value) && Number(value) >= 0],
  intOrString: ['a whole number or a string', (value) => isInt32(value) || isString(value)],
  quantity: ['a quantity such as "100m" or "1Gi"', (value) => isScalar(value) && SIGNED_QUANTITY.test(String(value))],
  base64: ['base64', (value) => isString(value) && /^[\w+/\n]*={0,2}\n?$/.test(String(value))],
};

/** Every place where a value does not fit a shape. `null` fits anywhere, since Go reads it as absent. */
export function* misfits(value: unknown, shape: Shape, options: ShapeOptions = {}, path: Path = []): Iterable<Misfit> {
  if (value === null || value === undefined) return;
  if (typeof shape === 'string') {
    const defined = options.definitions?.[shape];
    yield* defined ? misfits(value, defined, options, path) : scalarMisfits(value, shape, path);
  } else if (Array.isArray(shape)) {
    if (!Array.isArray(value)) return yield { fault: 'type', path, value, wanted: 'a list' };
    for (const [index, item] of value.entries()) yield* misfits(item, shape[0], options, [...path, index]);
  } else if (isRecord(value)) {
    yield* fieldMisfits(value, shape as Fields, options, path);
  } else {
    yield { fault: 'type', path, value, wanted: 'a map' };
  }
}

function scalarMisfits(value: unknown, shape: string, path: Path): Misfit[] {
  const primitive = PRIMITIVES[shape];
  if (primitive) return primitive[1](value) ? [] : [{ fault: 'type', path, value, wanted: primitive[0] }];
  const choices = shape.split('|');
  const wanted = `one of ${choices.join(', ')}`;
  if (!isString(value)) return [{ fault: 'type', path, value, wanted: `a string, ${wanted}` }];
  return value === '' || choices.includes(String(value)) ? [] : [{ fault: 'choice', path, value, wanted }];
}

const shapesByName = memoize(
  (fields: Fields) => new Map(Object.entries(fields).map(([name, shape]) => [name.replace(/!$/, ''), shape])),
);

function* fieldMisfits(
  map: Record<string, unknown>,
  fields: Fields,
  options: ShapeOptions,
  path: Path,
): Iterable<Misfit> {
  const shapes = shapesByName(fields);
  for (const [key, value] of Object.entries(map)) {
    const shape = shapes.get(options.anyCase ? key.toLowerCase() : key) ?? shapes.get('*');
    if (shape !== undefined) yield* misfits(value, shape, options, [...path, key]);
    else if (value !== undefined) yield { fault: 'unknown', path: [...path, key], value, known: [...shapes.keys()] };
  }
  for (const name of shapes.keys()) {
    if (`${name}!` in fields && (map[name] ?? null) === null)
      yield { fault: 'missing', path: [...path, name], value: undefined };
  }
}

/** A value in a message: short, and on one line. */
export function describeValue(value: unknown): string {
  if (typeof value === 'object' && value !== null) return Array.isArray(value) ? 'a list' : 'a map';
  return JSON.stringify(typeof value === 'string' && value.length > 60 ? `${value.slice(0, 60)}...` : value);
}
