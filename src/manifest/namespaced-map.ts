import { append, remember } from '../util/maps';

/**
 * Charts often leave the namespace out and let `helm install -n` supply it, so no namespace stands for any.
 */
export function sameNamespace(one: string | undefined, other: string | undefined): boolean {
  return one === undefined || other === undefined || one === other;
}

/** Values by namespace and key, found by the rule of `sameNamespace` without a scan. */
export class NamespacedMap<T> {
  private readonly byKey = new Map<string, { everywhere: T[]; byNamespace: Map<string, T[]> }>();

  add(namespace: string | undefined, key: string, value: T): void {
    const values = remember(this.byKey, key, () => ({ everywhere: [], byNamespace: new Map() }));
    values.everywhere.push(value);
    append(values.byNamespace, namespace ?? '', value);
  }

  get(namespace: string | undefined, key: string): readonly T[] {
    const values = this.byKey.get(key);
    if (values === undefined || namespace === undefined) return values?.everywhere ?? [];
    const placed = values.byNamespace.get(namespace);
    const unplaced = values.byNamespace.get('');
    return placed && unplaced ? [...placed, ...unplaced] : (placed ?? unplaced ?? []);
  }
}
