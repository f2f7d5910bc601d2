import { append } from '../util/maps';

/**
 * Charts often leave the namespace out and let `helm install -n` supply it, so no namespace stands for any.
 */
export function sameNamespace(one: string | undefined, other: string | undefined): boolean {
  return one === undefined || other === undefined || one === other;
}

/** Values by namespace and key, found by the rule of `sameNamespace` without a scan. */
export class NamespacedMap<T> {
  private readonly everywhere = new Map<string, T[]>();
  private readonly byNamespace = new Map<string, T[]>();

  add(namespace: string | undefined, key: string, value: T): void {
    append(this.everywhere, key, value);
    append(this.byNamespace, `${namespace ?? ''}\0${key}`, value);
  }

  get(namespace: string | undefined, key: string): readonly T[] {
    if (namespace === undefined) return this.everywhere.get(key) ?? [];
    const [placed, unplaced] = [this.byNamespace.get(`${namespace}\0${key}`), this.byNamespace.get(`\0${key}`)];
    return placed && unplaced ? [...placed, ...unplaced] : (placed ?? unplaced ?? []);
  }
}
