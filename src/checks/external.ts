import type { Resource } from '../manifest/resource';
import type { ExternalObject } from './options';

export const EXTERNAL_ANNOTATION = 'cdk8s-hami/external';

/** Reads `Kind/name` or `Kind/namespace/name`. Gives nothing for other text. */
export function parseExternal(text: string, namespace?: string): ExternalObject | undefined {
  const [, kind, ownNamespace, name] = /^([A-Z][A-Za-z0-9]*)\/(?:([^\s/]+)\/)?([^\s/]+)$/.exec(text.trim()) ?? [];
  return kind && name ? { kind, name, namespace: ownNamespace ?? namespace } : undefined;
}

export function externalEntries(resource: Resource): string[] {
  return (resource.annotation(EXTERNAL_ANNOTATION).text?.split(',') ?? []).filter((entry) => entry.trim() !== '');
}

/** The objects that annotations declare as made elsewhere. */
export function declaredExternal(resources: readonly Resource[]): ExternalObject[] {
  return resources.flatMap((resource) =>
    externalEntries(resource).flatMap((entry) => parseExternal(entry, resource.namespace) ?? []),
  );
}
