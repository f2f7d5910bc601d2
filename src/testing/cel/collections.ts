// Kubernetes' libraries for lists, sets and regular expressions.
import { celEnv, CelFunc, celFunc, CelInput, CelList, celMethod, CelScalar, CelValue, isCelError } from '@bufbuild/cel';
import { optional } from './selection';
import { LIST, MAP } from './values';

const { BOOL, DYN, INT, STRING } = CelScalar;
const STANDARD = celEnv().funcs;

function operate(operator: '==' | '<' | '+', left: CelValue, right: CelValue): CelValue {
  const result = STANDARD.find(`_${operator}_`)?.call(0, undefined, [left, right]);
  if (result === undefined || isCelError(result)) throw new Error(`${operator} does not apply to these items`);
  return result;
}

function equalTo(value: CelValue): (item: CelValue) => boolean {
  return (item) => operate('==', item, value) === true;
}

function order(one: CelValue, other: CelValue): number {
  return Number(operate('<', other, one)) - Number(operate('<', one, other));
}

function contains(list: CelList, items: CelList): boolean {
  return [...items].every((item) => [...list].some(equalTo(item)));
}

/** A method of lists that takes no argument. */
function ofItems(name: string, result: (items: CelValue[]) => CelInput): CelFunc {
  return celMethod(name, LIST, [], DYN, function () {
    return result([...this]);
  });
}

function findAll(text: string, pattern: string): string[] {
  return text.match(new RegExp(pattern, 'gu')) ?? [];
}

export const COLLECTIONS = [
  // The library nests the lists that it adds, which overflows the stack when a macro builds a long one.
  celFunc('_+_', [LIST, LIST], LIST, (one, other) => [...one, ...other]),
  celFunc('__keys__', [MAP], LIST, (map) => [...map.keys()]),
  celFunc('__keys__', [LIST], LIST, (list) => [...list].map((_, index) => BigInt(index))),
  celFunc(
    '__toMap__',
    [LIST],
    DYN,
    (pairs) => new Map([...pairs].map((pair) => [...(pair as CelList)] as [string, CelValue])),
  ),

  ofItems('isSorted', (items) => items.every((item, at) => order(items[at - 1] ?? item, item) <= 0)),
  ofItems('sum', ([first = 0n, ...rest]) => rest.reduce((sum, item) => operate('+', sum, item), first)),
  ofItems('min', (items) => items.reduce((least, item) => (order(item, least) < 0 ? item : least))),
  ofItems('max', (items) => items.reduce((most, item) => (order(item, most) > 0 ? item : most))),
  ofItems('first', (items) => optional(items.at(0))),
  ofItems('last', (items) => optional(items.at(-1))),
  celMethod('indexOf', LIST, [DYN], INT, function (value) {
    return BigInt([...this].findIndex(equalTo(value)));
  }),
  celMethod('lastIndexOf', LIST, [DYN], INT, function (value) {
    return BigInt([...this].findLastIndex(equalTo(value)));
  }),

  celFunc('sets.contains', [LIST, LIST], BOOL, contains),
  celFunc('sets.equivalent', [LIST, LIST], BOOL, (one, other) => contains(one, other) && contains(other, one)),
  celFunc('sets.intersects', [LIST, LIST], BOOL, (one, other) =>
    [...one].some((item) => [...other].some(equalTo(item))),
  ),

  celMethod('find', STRING, [STRING], STRING, function (pattern) {
    return findAll(this, pattern)[0] ?? '';
  }),
  celMethod('findAll', STRING, [STRING], LIST, function (pattern) {
    return findAll(this, pattern);
  }),
  celMethod('findAll', STRING, [STRING, INT], LIST, function (pattern, limit) {
    return findAll(this, pattern).slice(0, limit < 0n ? undefined : Number(limit));
  }),
];
