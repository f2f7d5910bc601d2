import { ObjectIndex } from './object-index';
import { workloadsOf } from './workload';

/** Every image that the objects' pods pull, once each and sorted. */
export function imagesOf(objects: readonly unknown[]): string[] {
  const references = workloadsOf(new ObjectIndex(objects)).flatMap(({ containers, spec }) => [
    ...containers.map(({ field }) => field.get('image')),
    ...spec.get('volumes').items.map((volume) => volume.get('image', 'reference')),
  ]);
  return [...new Set(references.flatMap(({ text }) => text ?? []))].sort();
}
