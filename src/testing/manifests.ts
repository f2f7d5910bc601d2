import type { KubeObject } from '../manifest/object';

/** Plain objects, such as `Testing.synth(chart)` gives, or the Chart itself. */
export type Manifests = readonly unknown[] | { toJson(): unknown[] };

export function objectsOf(manifests: Manifests): readonly KubeObject[] {
  if (Array.isArray(manifests)) return manifests;
  if (typeof manifests === 'object' && manifests !== null && 'toJson' in manifests)
    return manifests.toJson() as KubeObject[];
  throw new TypeError(
    `Expected a Chart or a list of Kubernetes objects, such as Testing.synth(chart), but got ${typeof manifests}.`,
  );
}

export interface MatchResult {
  readonly pass: boolean;
  readonly message: () => string;
}
