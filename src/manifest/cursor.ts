import { isRecord } from '../util/data';
import type { Path } from '../util/path';

/**
 * A place in the data of some owner, and what is there. Anyone's manifests may hold anything anywhere, so reading never throws:
 * a missing or mistyped value reads as absent.
 */
export class Cursor<Owner> {
  constructor(
    readonly owner: Owner,
    readonly value: unknown,
    private readonly parent?: Cursor<Owner>,
    private readonly step?: string | number,
  ) {}

  get path(): Path {
    return this.parent && this.step !== undefined ? [...this.parent.path, this.step] : [];
  }

  get exists(): boolean {
    return this.value !== undefined && this.value !== null;
  }

  /** The text here, unless it is empty: Kubernetes treats `""` as unset. */
  get text(): string | undefined {
    return typeof this.value === 'string' && this.value !== '' ? this.value : undefined;
  }

  get number(): number | undefined {
    return typeof this.value === 'number' ? this.value : undefined;
  }

  /** A port's number or its name. */
  get numberOrText(): number | string | undefined {
    return this.number ?? this.text;
  }

  get isTrue(): boolean {
    return this.value === true;
  }

  get items(): Cursor<Owner>[] {
    const items: Cursor<Owner>[] = [];
    if (Array.isArray(this.value))
      for (const item of this.value) items.push(new Cursor(this.owner, item, this, items.length));
    return items;
  }

  get texts(): string[] {
    return Array.isArray(this.value) ? this.value.filter((item) => typeof item === 'string') : [];
  }

  get keys(): string[] {
    const { value } = this;
    return isRecord(value) ? Object.keys(value).filter((key) => value[key] !== undefined) : [];
  }

  get entries(): [string, Cursor<Owner>][] {
    return this.keys.map((key) => [key, childOf(this, key)]);
  }

  /** The entries that hold text, as in labels and annotations. */
  get textMap(): Map<string, string> {
    const texts = new Map<string, string>();
    const { value } = this;
    if (!isRecord(value)) return texts;
    for (const key of Object.keys(value)) if (typeof value[key] === 'string') texts.set(key, value[key]);
    return texts;
  }

  /** The rules call this more than anything else, so it does without an iterator. */
  get(...keys: Path): Cursor<Owner> {
    let at: Cursor<Owner> | undefined;
    for (let index = 0; index < keys.length; index++) at = childOf(at ?? this, keys[index] as string | number);
    return at ?? this;
  }

  /** The same place with another value, such as the parsed form of a file in a ConfigMap. */
  holding(value: unknown): Cursor<Owner> {
    return new Cursor(this.owner, value, this.parent, this.step);
  }
}

function childOf<Owner>(parent: Cursor<Owner>, key: string | number): Cursor<Owner> {
  const { owner, value } = parent;
  if (typeof key === 'number') return new Cursor(owner, Array.isArray(value) ? value[key] : undefined, parent, key);
  return new Cursor(owner, isRecord(value) && Object.hasOwn(value, key) ? value[key] : undefined, parent, key);
}
