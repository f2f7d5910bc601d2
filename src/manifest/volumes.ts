import { posix } from 'node:path';
import { memoize } from '../util/maps';
import type { Field } from './field';
import type { Container, Workload } from './workload';

/** A ConfigMap or Secret that fills a volume, alone or as part of a projection. */
export interface VolumeSource {
  readonly kind: 'ConfigMap' | 'Secret';
  readonly name: string;
  readonly namespace?: string;
  /** The field that holds the name. */
  readonly at: Field;
  readonly isOptional: boolean;
  /** The keys that become files, each with a `key` and a `path`. None means every key. */
  readonly items: readonly Field[];
}

/** Where a path in a container leads. */
export interface MountedPath {
  readonly mount: Field;
  readonly volume?: Field;
  /** The path inside the volume. Empty for its root. */
  readonly inside: string;
}

export function volumeOf(workload: Workload, mount: Field): Field | undefined {
  const name = mount.get('name').text;
  return workload.spec.get('volumes').items.find((volume) => volume.get('name').text === name);
}

export function sourcesOf(volume: Field): VolumeSource[] {
  const read = (kind: VolumeSource['kind'], source: Field, nameKey: string): VolumeSource[] => {
    const at = source.get(nameKey);
    if (at.text === undefined) return [];
    const [isOptional, items] = [source.get('optional').isTrue, source.get('items').items];
    return [{ kind, name: at.text, namespace: volume.owner.namespace, at, isOptional, items }];
  };
  return [volume, ...volume.get('projected', 'sources').items].flatMap((holder) => [
    ...read('ConfigMap', holder.get('configMap'), 'name'),
    ...read('Secret', holder.get('secret'), holder === volume ? 'secretName' : 'name'),
  ]);
}

/** Whether all of a volume's files come from `sourcesOf`. */
export function holdsOnlyKeys(volume: Field): boolean {
  const count = sourcesOf(volume).length;
  return count > 0 && count >= volume.get('projected', 'sources').items.length;
}

/** An absolute path without `.`, `..` or a closing slash. */
export function cleanPath(...parts: string[]): string {
  return posix.resolve('/', ...parts.map((part) => `./${part}`));
}

/** Follows a path in a container to the innermost mount that holds it. */
export function mountedAt(container: Container, path: string): MountedPath | undefined {
  const wanted = cleanPath(path);
  const innermost = deepestMountsFirst(container).find(
    ({ root }) => root === '/' || `${wanted}/`.startsWith(`${root}/`),
  );
  if (!innermost) return undefined;
  const { mount, root } = innermost;
  const inside = cleanPath(mount.get('subPath').text ?? '', wanted.slice(root.length)).slice(1);
  return { mount, volume: volumeOf(container.workload, mount), inside };
}

const deepestMountsFirst = memoize(({ field }: Container) =>
  field
    .get('volumeMounts')
    .items.map((mount) => ({ mount, root: cleanPath(mount.get('mountPath').text ?? '\0') }))
    .sort((one, other) => other.root.length - one.root.length),
);

/** The path on the node that a path in a container stands for, and the field that says so. */
export function hostPathOf(container: Container, path: string): { path: string; at: Field } | undefined {
  const mounted = mountedAt(container, path);
  const at = mounted?.volume?.get('hostPath', 'path');
  return mounted && at?.text !== undefined ? { path: cleanPath(at.text, mounted.inside), at } : undefined;
}
