import { isRecord } from '../util/data';
import { Cursor } from './cursor';
import { groupOf, isClusterScoped, isKnownKind, KINDS } from './kinds';
import { sameNamespace } from './namespaced-map';

/** Names one object. */
export interface ObjectRef {
  readonly kind: string;
  readonly name: string;
  /** Absent for a cluster-scoped object, and for one that goes wherever it is applied. */
  readonly namespace?: string;
}

/** One object, however malformed, with its identity worked out. */
export class Resource implements ObjectRef {
  readonly root: Cursor<Resource>;
  readonly group: string;
  readonly kind: string;
  readonly name: string;
  readonly namespace?: string;
  /** Whether the kind is one of `KnownKind`, in its usual API group. Another group's `Service` is a different thing. */
  readonly isKnown: boolean;

  constructor(object: unknown) {
    this.root = new Cursor(this, object);
    const metadata = this.get('metadata');
    this.group = groupOf(this.get('apiVersion').text ?? '');
    this.kind = this.get('kind').text ?? '';
    this.name = metadata.get('name').text ?? metadata.get('generateName').text ?? '';
    this.isKnown = isKnownKind(this.kind) && groupOf(KINDS[this.kind].apiVersion) === this.group;
    this.namespace = this.isKnown && isClusterScoped(this.kind) ? undefined : metadata.get('namespace').text;
  }

  get(...keys: string[]): Cursor<Resource> {
    return this.root.get(...keys);
  }

  get labels(): Map<string, string> {
    return this.get('metadata', 'labels').textMap;
  }

  annotation(key: string): Cursor<Resource> {
    return this.get('metadata', 'annotations', key);
  }

  get ref(): ObjectRef {
    const { kind, name, namespace } = this;
    return namespace === undefined ? { kind, name } : { kind, name, namespace };
  }

  toString(): string {
    return formatRef(this);
  }
}

/** Writes `Service kube-system/hami-scheduler`. */
export function formatRef({ kind, name, namespace }: ObjectRef): string {
  return `${kind || '(no kind)'} ${namespace ? `${namespace}/` : ''}${name || '(no name)'}`;
}

/** The items of a `List`, or of a typed one such as a `PodList`, whose items leave their kind out. */
export function listItems(object: unknown): unknown[] | undefined {
  if (!isRecord(object) || typeof object.kind !== 'string' || !object.kind.endsWith('List')) return undefined;
  const { apiVersion, kind, items } = object;
  if (!Array.isArray(items)) return kind === 'List' && (items ?? null) === null ? [] : undefined;
  if (kind === 'List') return items;
  return items.map((item) => (isRecord(item) ? { apiVersion, kind: kind.slice(0, -'List'.length), ...item } : item));
}

export function isSameObject(one: ObjectRef, other: ObjectRef): boolean {
  return one.kind === other.kind && one.name === other.name && sameNamespace(one.namespace, other.namespace);
}
