// The clusters of a fleet ask for the same things again and again. These caches are bounded, for programs that run on.
import { LRUCache } from 'lru-cache';
import { remember, Store } from './maps';

export function recentByText<Value extends NonNullable<unknown>>(max = 64): Store<string, Value> {
  return new LRUCache<string, Value>({ max });
}

/** For a pure function of plain data. Callers share a result, so none may change it. */
export function cachedByJson<Input, Value extends NonNullable<unknown>>(
  make: (input: Input) => Value,
): (input: Input) => Value {
  const recent = recentByText<Value>();
  return (input) => remember(recent, JSON.stringify(input), () => make(input));
}
