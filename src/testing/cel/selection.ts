// Fields, indexes and optional values. `syntax.ts` turns `a.b`, `a[b]`, `a.?b` and `has(a.b)` into these calls.
import { celFunc, CelMap, celMethod, CelScalar, CelValue, isCelList, isCelMap } from '@bufbuild/cel';
import { MAP, OpaqueType } from './values';

const { BOOL, DYN, STRING } = CelScalar;
const OPTIONAL = new OpaqueType<CelValue | undefined>('an optional');

export function optional(value: CelValue | undefined): CelMap {
  return OPTIONAL.wrap(value, value === undefined ? [] : [value]);
}

function lookUp(from: CelValue | undefined, key: CelValue): CelValue | undefined {
  if (isCelMap(from)) return from.get(key as string);
  if (!isCelList(from)) return undefined;
  if (typeof key !== 'bigint') throw new Error(`a list has no field ${String(key)}`);
  return from.get(Number(key));
}

function select(from: CelValue, key: CelValue): CelValue {
  if (OPTIONAL.is(from)) return optional(lookUp(OPTIONAL.unwrap(from), key));
  return present(lookUp(from, key), `no such key: ${String(key)}`);
}

function present(value: CelValue | undefined, problem: string): CelValue {
  if (value === undefined) throw new Error(problem);
  return value;
}

function isZero(value: CelValue): boolean {
  return isCelList(value) || isCelMap(value) ? value.size === 0 : !value;
}

export const SELECTION = [
  celFunc('__select__', [DYN, DYN], DYN, select),
  celFunc('__optional__', [DYN], DYN, (value) => (OPTIONAL.is(value) ? value : optional(value))),
  // The library takes a key whose value is null for absent, and the API server does not.
  celFunc(
    '__has__',
    [DYN, STRING],
    BOOL,
    (from, key) => lookUp(OPTIONAL.is(from) ? OPTIONAL.unwrap(from) : from, key) !== undefined,
  ),
  celFunc('@in', [STRING, MAP], BOOL, (key, map) => map.get(key) !== undefined),

  celFunc('optional.of', [DYN], DYN, optional),
  celFunc('optional.none', [], DYN, () => optional(undefined)),
  celFunc('optional.ofNonZeroValue', [DYN], DYN, (value) => optional(isZero(value) ? undefined : value)),
  celMethod('hasValue', MAP, [], BOOL, function () {
    return OPTIONAL.unwrap(this) !== undefined;
  }),
  celMethod('value', MAP, [], DYN, function () {
    return present(OPTIONAL.unwrap(this), 'optional.none() has no value');
  }),
  celMethod('or', MAP, [MAP], DYN, function (other) {
    return OPTIONAL.unwrap(this) === undefined ? other : this;
  }),
  celMethod('orValue', MAP, [DYN], DYN, function (fallback) {
    const value = OPTIONAL.unwrap(this);
    return value === undefined ? fallback : value;
  }),
];
