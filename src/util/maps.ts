export function append<K, V>(map: Map<K, V[]>, key: K, value: V): void {
  const values = map.get(key);
  if (values) values.push(value);
  else map.set(key, [value]);
}

/** What a Map, a WeakMap and a cache share. */
export interface Store<K, V> {
  get(key: K): V | undefined;
  has(key: K): boolean;
  set(key: K, value: V): unknown;
}

/** The value under a key, which is made the first time that it is asked for. */
export function remember<K, V>(map: Store<K, V>, key: K, make: (key: K) => V): V {
  const known = map.get(key);
  if (known !== undefined || map.has(key)) return known as V;
  const made = make(key);
  map.set(key, made);
  return made;
}

/** Makes a view of an object, such as an index, that is worked out once however many callers ask. */
export function memoize<Key extends object, View>(build: (key: Key) => View): (key: Key) => View {
  const views = new WeakMap<Key, View>();
  return (key) => remember(views, key, build);
}

/** Puts work off until its result is first asked for. */
export function once<T>(make: () => T): () => T {
  let made: { value: T } | undefined;
  return () => (made ??= { value: make() }).value;
}
