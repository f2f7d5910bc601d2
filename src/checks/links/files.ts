import type { Field } from '../../manifest/field';
import type { ObjectIndex } from '../../manifest/object-index';
import { formatRef } from '../../manifest/resource';
import { holdsOnlyKeys, mountedAt, sourcesOf, VolumeSource } from '../../manifest/volumes';
import type { Container } from '../../manifest/workload';
import { memoize, remember } from '../../util/maps';
import { Supply, supplyOf } from './supplies';

/** What a container finds at a path. */
export type MountedFile =
  | { readonly state: 'unmounted' }
  /** In a volume whose files cannot be seen from here, such as a host path. */
  | { readonly state: 'unknown' }
  /** The volume lacks it. `holds` says what it has instead. */
  | { readonly state: 'absent'; readonly mount: Field; readonly source: VolumeSource; readonly holds: string }
  /** A key of a ConfigMap or Secret. Without `supply`, nothing makes that object. */
  | { readonly state: 'key'; readonly source: VolumeSource; readonly key: string; readonly supply?: Supply };

const filesSeenBy = memoize<Container, Map<string, MountedFile>>(() => new Map());

export function fileAt(index: ObjectIndex, container: Container, path: string): MountedFile {
  return remember(filesSeenBy(container), path, () => findFile(index, container, path));
}

function findFile(index: ObjectIndex, container: Container, path: string): MountedFile {
  const mounted = mountedAt(container, path);
  if (!mounted) return { state: 'unmounted' };
  const { mount, volume, inside } = mounted;
  if (!volume || mount.get('subPathExpr').exists) return { state: 'unknown' };
  const sources = sourcesOf(volume);
  const candidates = sources.flatMap((source) => {
    const supply = supplyOf(index, source);
    const item = source.items.find((each) => each.get('path').text === inside);
    const key = source.items.length > 0 ? item?.get('key').text : inside;
    return key && supply?.keys?.includes(key) !== false ? [{ state: 'key' as const, source, key, supply }] : [];
  });
  const found = candidates.find(({ supply }) => supply?.keys) ?? candidates[0];
  const [source] = sources;
  if (found || !source || !holdsOnlyKeys(volume)) return found ?? { state: 'unknown' };
  const isFolder = sources.some(({ items }) => items.some((item) => item.get('path').text?.startsWith(`${inside}/`)));
  if (isFolder) return { state: 'unknown' };
  return { state: 'absent', mount, source, holds: sources.map((each) => describeFiles(index, each)).join('; ') };
}

function describeFiles(index: ObjectIndex, source: VolumeSource): string {
  const keys = supplyOf(index, source)?.keys;
  const has = keys ? ` has the keys ${keys.join(', ')}` : '';
  const items = source.items.map((item) => `${item.get('key').text} as ${item.get('path').text}`).join(', ');
  return `${formatRef(source)}${has}${items && `${has && ' and'} is mounted with only ${items}`}`;
}

/** Why a container will not find a file, to follow its path in a sentence. Nothing if it may well find it. */
export function whyMissing(file: MountedFile): { reason: string; related?: Field } | undefined {
  if (file.state === 'unmounted') return { reason: 'no volume is mounted there' };
  if (file.state === 'absent') return { reason: file.holds, related: file.source.at };
  if (file.state === 'unknown' || file.supply) return undefined;
  return { reason: `nothing supplies ${formatRef(file.source)}`, related: file.source.at };
}
