import { joined } from '../util/data';
import { append } from '../util/maps';
import { isClusterScoped, KnownKind } from './kinds';
import { NamespacedMap } from './namespaced-map';
import { listItems, ObjectRef, Resource } from './resource';

/** Lists may hold Lists. The bound ends one that holds itself. */
const MAX_LIST_DEPTH = 10;

function flatten(objects: readonly unknown[], depth = 0): unknown[] {
  return objects.flatMap((object) => {
    const items = depth < MAX_LIST_DEPTH ? listItems(object) : undefined;
    return items ? flatten(items, depth + 1) : object === null || object === undefined ? [] : [object];
  });
}

function findReplaced(resources: readonly Resource[]): Map<Resource, Resource> {
  const latest = new Map<string, Resource>();
  const replaced = new Map<Resource, Resource>();
  for (const resource of resources.filter((each) => each.kind && each.get('metadata', 'name').text)) {
    const identity = [resource.group, resource.kind, resource.namespace, resource.name].join('\0');
    const earlier = latest.get(identity);
    if (earlier) replaced.set(earlier, resource);
    latest.set(identity, resource);
  }
  return replaced;
}

/** Names the objects that are made elsewhere: they exist, but what they hold is unknown. */
export type FindExternal = (resources: readonly Resource[]) => readonly ObjectRef[];

/** A set of objects, looked up by kind and name. It never changes them. */
export class ObjectIndex {
  /** Every object in its first order, with Lists opened and empty documents dropped. */
  readonly resources: readonly Resource[];
  /** Each object that a later one of the same name replaces, and that later one. Look-ups skip the former. */
  readonly replaced: ReadonlyMap<Resource, Resource>;
  private readonly byKind = new Map<string, Resource[]>();
  private readonly byName = new NamespacedMap<Resource>();
  private readonly external = new NamespacedMap<ObjectRef>();

  constructor(objects: readonly unknown[], findExternal?: FindExternal) {
    this.resources = flatten(objects).map((object) => new Resource(object));
    this.replaced = findReplaced(this.resources);
    for (const resource of this.resources.filter((each) => !this.replaced.has(each))) {
      if (resource.isKnown) append(this.byKind, resource.kind, resource);
      this.byName.add(resource.namespace, `${resource.kind}/${resource.name}`, resource);
    }
    for (const ref of findExternal?.(this.resources) ?? []) {
      this.external.add(isClusterScoped(ref.kind) ? undefined : ref.namespace, `${ref.kind}/${ref.name}`, ref);
    }
  }

  all(...kinds: KnownKind[]): readonly Resource[] {
    return joined(kinds.map((kind) => this.byKind.get(kind) ?? []));
  }

  find(kind: KnownKind, name: string | undefined, namespace?: string): Resource | undefined {
    const found =
      name === undefined ? [] : this.byName.get(namespace, `${kind}/${name}`).filter(({ isKnown }) => isKnown);
    return found.findLast((resource) => resource.namespace === namespace) ?? found.at(-1);
  }

  isExternal(kind: KnownKind, name: string | undefined, namespace?: string): boolean {
    return name !== undefined && this.external.get(namespace, `${kind}/${name}`).length > 0;
  }

  /** Like `has`, for a kind in any API group, such as a custom resource's. */
  holds({ kind, name, namespace }: ObjectRef): boolean {
    return [this.byName, this.external].some((objects) => objects.get(namespace, `${kind}/${name}`).length > 0);
  }

  /** Whether the object is here, or is declared as made elsewhere. */
  has(kind: KnownKind, name: string | undefined, namespace?: string): boolean {
    return this.find(kind, name, namespace) !== undefined || this.isExternal(kind, name, namespace);
  }
}
