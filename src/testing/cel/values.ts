import {
  CelInput,
  CelListType,
  celMap,
  CelMap,
  CelMapType,
  CelScalar,
  CelValue,
  isCelMap,
  listType,
  mapType,
} from '@bufbuild/cel';
import { isRecord } from '../../util/data';

export const LIST: CelListType = listType(CelScalar.DYN);
export const MAP: CelMapType = mapType(CelScalar.DYN, CelScalar.DYN);

/** JSON as the API server hands it to CEL: whole numbers are ints. Maps, because a label may be named `constructor`. */
export function fromJson(value: unknown): CelInput {
  if (typeof value === 'number') return Number.isInteger(value) ? BigInt(value) : value;
  if (Array.isArray(value)) return value.map(fromJson);
  if (!isRecord(value)) return (value ?? null) as CelInput;
  const entries = Object.entries(value).filter(([, child]) => child !== undefined);
  return new Map(entries.map(([key, child]) => [key, fromJson(child)]));
}

/** One of Kubernetes' own types, such as a quantity. The CEL library has no custom types, so a map stands for each value. */
export class OpaqueType<T> {
  private readonly contents = new WeakMap<CelMap, T>();

  constructor(private readonly name: string) {}

  /** `==` compares `identity`. The keys are booleans, so that no JSON object is equal to the map. */
  wrap(content: T, identity: CelInput = null): CelMap {
    const value = celMap(new Map<boolean, CelInput>().set(true, this.name).set(false, identity));
    this.contents.set(value, content);
    return value;
  }

  is(value: CelValue): boolean {
    return isCelMap(value) && this.contents.has(value);
  }

  unwrap(value: CelValue): T {
    if (!this.is(value)) throw new Error(`expected ${this.name}`);
    return this.contents.get(value as CelMap) as T;
  }
}
