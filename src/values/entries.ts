import { isDeepStrictEqual } from 'node:util';
import type { KnownNotice } from '../settings/report';
import { schemaAt } from '../settings/walk';
import { formatPath, Path } from '../util/path';
import type { Json } from '../util/data';
import { toJson, YamlNode } from '../yaml/node';
import { coerce } from './coerce';
import type { LiveKey, RetiredKey } from './keys/key';
import { adviceFor } from './keys/advice';
import { KEY_TREE, keyNode, KeyNode, schemaOf } from './keys/tree';
import { Layer, locationOf } from './layer';
import type { NoticeId } from '../settings/notice-ids';

/** One key as one layer gives it. */
export interface Entry {
  /** Today's spelling. */
  readonly key: string;
  /** Where inside the key's value this goes. Only `--set` reaches inside. */
  readonly inner: Path;
  readonly value: Json;
  /** The key as it was spelt, without the block of an umbrella chart around it. */
  readonly spelt: Path;
  /** The key as the user wrote it. */
  readonly written: Path;
  readonly source: string;
  readonly node: YamlNode;
}

interface Place {
  readonly written: Path;
  /** The steps of a `--set` path that are still to be walked. */
  readonly rest: Path;
  readonly node: YamlNode;
}

/** Past this many, a file is not a values file, and looking for the nearest key would only cost time. */
const MAX_NOTICES = 1000;

/** Accounts for every key of the layers: each becomes an entry, a notice or an error. */
export function readEntries(layers: readonly Layer[], allowUnknownKeys: boolean, notices: KnownNotice[]): Entry[] {
  return layers.reduce<Entry[]>((earlier, layer) => {
    const reader = new LayerReader(layer, earlier, allowUnknownKeys);
    reader.visit(KEY_TREE, { written: layer.prefix ?? [], rest: layer.path, node: layer.node });
    for (const notice of reader.notices) notices.push(notice);
    return [...earlier.filter((entry) => !reader.deleted.has(entry)), ...reader.entries.values()];
  }, []);
}

class LayerReader {
  readonly entries = new Map<string, Entry>();
  readonly deleted = new Set<Entry>();
  readonly notices: KnownNotice[] = [];

  constructor(
    private readonly layer: Layer,
    private readonly earlier: readonly Entry[],
    private readonly allowUnknownKeys: boolean,
  ) {}

  visit(tree: KeyNode, place: Place): void {
    const { definition } = tree;
    if (definition === undefined) return this.visitSection(tree, place);
    if ('retired' in definition) return this.retire(definition, place);
    if (!('renamedTo' in definition)) return this.set(tree.key, definition, place);
    this.tell(
      'notice',
      'renamed-key',
      place,
      `Is read as ${definition.renamedTo.join(' and ')}, which is its name now.`,
    );
    for (const key of definition.renamedTo) this.visit(keyNode(key), place);
  }

  private visitSection(tree: KeyNode, place: Place): void {
    const { written, node } = place;
    const [step, ...rest] = place.rest;
    if (step !== undefined) return this.visitChild(tree, String(step), { written: [...written, step], rest, node });
    if (node.kind === 'map') {
      for (const [name, child] of node.entries)
        this.visitChild(tree, name, { written: [...written, name], rest, node: child });
    } else if (node.kind === 'scalar' && node.value === null) {
      this.deleteSection(place);
    } else if (node.kind === 'scalar' && tree.children.has('repository')) {
      this.splitImage(tree, place, node.text);
    } else {
      const [example] = tree.children.has('enabled') ? ['enabled'] : tree.children.keys();
      this.refuse(place, `Must be a map. Give keys such as "${example}:".`);
    }
  }

  private visitChild(parent: KeyNode, name: string, place: Place): void {
    const child = parent.children.get(name);
    if (child) return this.visit(child, place);
    if (this.notices.length >= MAX_NOTICES && !this.allowUnknownKeys && this.notices.at(-1)?.severity === 'error')
      return;
    if (this.layer.shared)
      return this.tell('notice', 'unread-values', place, 'Is not read. It is taken to be for another chart.');
    const hint = this.notices.length < MAX_NOTICES && adviceFor(parent, name);
    const advice = hint ? ` ${hint}` : '';
    if (this.allowUnknownKeys) this.tell('warning', 'unknown-key', place, `Unknown key, not read.${advice}`);
    else this.refuse(place, `Unknown key.${advice} To go on without it, pass --allow-unknown-keys.`);
  }

  /** It takes with it what earlier layers wrote there, under whichever name they are read. */
  private deleteSection(place: Place): void {
    const section = this.spelling(place);
    const deleted = this.earlier.filter(({ spelt }) => section.every((step, index) => spelt[index] === step));
    for (const entry of deleted) this.deleted.add(entry);
    // A section that holds only comments is null too.
    if (deleted[0] && place.node.kind === 'scalar' && place.node.text === '') {
      const lost = `${formatPath(deleted[0].written)} of ${deleted[0].source}${deleted.length > 1 ? ' and the keys beside it' : ''}`;
      this.refuse(place, `Is empty, which would delete ${lost}. Remove the line, or write null if you mean that.`);
    }
  }

  private spelling({ written }: Place): Path {
    return written.slice(this.layer.prefix?.length ?? 0);
  }

  /** Charts before 2.7 took an image as one text. */
  private splitImage(tree: KeyNode, place: Place, image: string): void {
    const [, registry = 'docker.io', repository, tag] =
      /^(?:([^/]*[.:][^/]*|localhost)\/)?([^:@]*)(?::?(.+))?$/s.exec(image) ?? [];
    this.tell(
      'notice',
      'renamed-key',
      place,
      `Is read as ${tree.key}.registry, .repository and .tag, which replace it.`,
    );
    for (const [name, text] of Object.entries(image === '' ? {} : { registry, repository, tag })) {
      if (text === undefined) continue;
      this.visitChild(tree, name, { ...place, node: { kind: 'scalar', line: place.node.line, text, value: text } });
    }
  }

  private retire({ retired, asksForNothing, isHarmless }: RetiredKey, place: Place): void {
    const value = place.rest.reduceRight<Json>(
      (inner, step) => (typeof step === 'number' ? [inner] : { [step]: inner }),
      toJson(place.node),
    );
    if (asksForNothing(value)) this.tell('notice', 'retired-key', place, `Has no effect. ${retired}`);
    else if (isHarmless) this.tell('warning', 'retired-key', place, `Has no effect. ${retired}`);
    else this.refuse(place, `Cannot be honoured. ${retired}`);
  }

  private set(key: string, definition: LiveKey, place: Place): void {
    const { written, rest, node } = place;
    const value = coerce(node, schemaAt(schemaOf(definition), rest));
    const earlier = this.entries.get(key);
    if (isGiven(earlier?.value) && !isGiven(value)) return;
    if (earlier && isGiven(earlier.value) && !isDeepStrictEqual(earlier.value, value)) {
      return this.refuse(
        place,
        `Means the same as ${formatPath(earlier.written)}, but has another value. Keep one of them.`,
      );
    }
    this.entries.set(key, {
      key,
      inner: rest,
      value,
      written,
      spelt: this.spelling(place),
      source: this.layer.source,
      node,
    });
  }

  private tell(severity: 'notice' | 'warning', id: NoticeId, place: Place, message: string): void {
    this.notices.push({ severity, id, ...this.where(place), message });
  }

  private refuse(place: Place, message: string): void {
    this.notices.push({ severity: 'error', ...this.where(place), message });
  }

  private where({ written, rest, node }: Place): Pick<KnownNotice, 'subject' | 'location'> {
    return { subject: formatPath([...written, ...rest]), location: locationOf(this.layer.source, node.line) };
  }
}

/** A copy of the chart's defaults is full of empty values, which must not clash with another spelling. */
function isGiven(value: Json | undefined): boolean {
  return (
    value !== undefined &&
    value !== null &&
    value !== '' &&
    (typeof value !== 'object' || Object.keys(value).length > 0)
  );
}
