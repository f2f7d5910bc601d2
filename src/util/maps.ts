export function append<K, V>(map: Map<K, V[]>, key: K, value: V): void {
  const values = map.get(key);
  if (values) values.push(value);
  else map.set(key, [value]);
}

/** The value under a key, which is made the first time that it is asked for. */
export function remember<K, V>(map: Map<K, V>, key: K, make: () => V): V {
  const known = map.get(key);
  if (known !== undefined || map.has(key)) return known as V;
  const made = make();
  map.set(key, made);
  return made;
}

/** Makes a view of an object, such as an index, that is worked out once however many callers ask. */
export function memoize<Key extends object, View>(build: (key: Key) => View): (key: Key) => View {
  const views = new WeakMap<Key, View>();
  return (key) => {
    const known = views.get(key);
    if (known !== undefined || views.has(key)) return known as View;
    const view = build(key);
    views.set(key, view);
    return view;
  };
}
