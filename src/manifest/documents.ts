import { LRUCache } from 'lru-cache';
import { isRecord, Json } from '../util/data';
import type { Path } from '../util/path';
import { MissingAnchorError, YamlError } from '../yaml/error';
import { nodeAt, toJson, YamlNode } from '../yaml/node';
import { parseYaml } from '../yaml/parse';
import { parseQuickly } from '../yaml/parse-quickly';
import { duplicateKeysIn, ownDuplicateKeys, recordDuplicateKeys } from './duplicate-keys';
import { PositionedText } from './positioned-text';
import { listItems } from './resource';
import { Piece, splitDocuments, splitList } from './split';

/** For one document, or one item of a List, since each is parsed whole. */
export const MAX_DOCUMENT_MIB = 32;
/** Past this, a second opinion on a syntax error would cost gigabytes. */
const MAX_REPARSED_LENGTH = 2 * 2 ** 20;

export interface SourceLocation {
  readonly file: string;
  readonly line: number;
}

/** Where a value stands: in which of a piece's documents, and at which path in that. */
interface Origin {
  readonly file: string;
  readonly piece: Piece;
  readonly position: number;
  readonly path: Path;
}

interface Parsed {
  readonly value: unknown;
  readonly origin: Origin;
  /** Present when the text needed the slower parser, which is also the only one to take duplicate keys. */
  readonly node?: YamlNode;
}

/** Objects read from YAML or JSON text, which remember their files and lines. */
export class Documents {
  /** Lists are opened. A document that is no object at all is kept, wrapped so that it has a line. */
  readonly objects: unknown[] = [];
  private readonly origins = new Map<unknown, Origin>();
  /** Lines are needed only where there is a finding, so a piece is parsed again for them. */
  private readonly positioned = new LRUCache<Piece, PositionedText>({
    maxSize: MAX_DOCUMENT_MIB * 2 ** 20,
    // A tree is far larger than its text, so only a few MiB of text are kept, or one large document.
    sizeCalculation: (_, { text }) => Math.min(16 * text.length + 1, MAX_DOCUMENT_MIB * 2 ** 20),
    memoMethod: ({ text }) => new PositionedText(text),
  });

  /** Adds the documents of one file. Throws a `YamlError`. */
  add(file: string, text: string): void {
    const parser = new PieceParser(file);
    for (const document of splitDocuments(text.replace(/\r\n?/g, '\n'))) {
      for (const parsed of parser.listItems(document) ?? parser.documents(document)) this.addValue(parsed);
    }
  }

  /** The line of the path's deepest part that exists. The path may go on into a file that a ConfigMap holds. */
  locate(object: unknown, path: Path): SourceLocation | undefined {
    const origin = this.origins.get(object);
    if (!origin) return undefined;
    const line = this.positioned.memo(origin.piece).lineOf(origin.position, [...origin.path, ...path]);
    return { file: origin.file, line: origin.piece.linesBefore + line };
  }

  private addValue({ value, origin, node }: Parsed): void {
    const { linesBefore } = origin.piece;
    // A bare array is how `jq` and `JSON.stringify` write several objects.
    const items = Array.isArray(value) ? value : listItems(value);
    if (items) {
      const count = this.objects.length;
      items.forEach((item, at) => {
        const steps = Array.isArray(value) ? [at] : ['items', at];
        this.addValue({
          value: item,
          origin: { ...origin, path: [...origin.path, ...steps] },
          node: nodeAt(node, steps),
        });
      });
      // The List itself is no object, so its first item answers for its keys.
      const first = this.objects[count];
      if (node && first) recordDuplicateKeys(first, ownDuplicateKeys(node, linesBefore));
    } else if (value !== null) {
      const object = typeof value === 'object' ? value : { value };
      this.objects.push(object);
      this.origins.set(object, origin);
      if (node) recordDuplicateKeys(object, duplicateKeysIn(node, linesBefore));
    }
  }
}

/** Parses the pieces of one file. */
class PieceParser {
  private readonly aliased = { weight: 0 };

  constructor(private readonly file: string) {}

  /** Throws a `YamlError` with its line in the file. */
  documents(piece: Piece): Parsed[] {
    const originOf = (position: number): Origin => ({ file: this.file, piece, position, path: [] });
    try {
      if (piece.text.length > MAX_DOCUMENT_MIB * 2 ** 20) throw tooLarge();
      const values = parseQuickly(piece.text);
      if (Array.isArray(values)) return values.map((value, at) => ({ value, origin: originOf(at) }));
      if (values && piece.text.length > MAX_REPARSED_LENGTH) throw values;
      const nodes = parseYaml(piece.text, { allowDuplicateKeys: true, aliased: this.aliased });
      return nodes.map((node, at) => ({ value: toJson(node), origin: originOf(at), node }));
    } catch (error) {
      if (error instanceof YamlError) error.line = piece.linesBefore + (error.line ?? 1);
      throw error;
    }
  }

  /** Nothing unless the document is a List that can be read an item at a time. */
  listItems(document: Piece): Parsed[] | undefined {
    const split = splitList(document);
    const shells = split && parseQuickly(split.shell);
    const shell = Array.isArray(shells) && shells.length === 1 ? shells[0] : undefined;
    if (!split || !isEmptyList(shell)) return undefined;
    // A typed list gives its kind to its items.
    const asItem = (value: unknown): unknown =>
      isRecord(shell) ? listItems({ ...shell, items: [value] })?.[0] : value;
    try {
      return split.items
        .flatMap((item) => this.documents(item))
        .map(({ value, ...rest }) => ({ ...rest, value: Array.isArray(value) ? value.map(asItem) : asItem(value) }));
    } catch (error) {
      // An item may not stand alone, as when it has an alias for an anchor in another.
      const mayParseWhole = document.text.length <= MAX_REPARSED_LENGTH || error instanceof MissingAnchorError;
      if (error instanceof YamlError && mayParseWhole) return undefined;
      throw error;
    }
  }
}

function isEmptyList(shell: Json | undefined): boolean {
  if (Array.isArray(shell)) return shell.length === 0;
  return isRecord(shell) && 'items' in shell && listItems({ ...shell, items: shell.items ?? [] })?.length === 0;
}

function tooLarge(): YamlError {
  return new YamlError(
    `This document is larger than ${MAX_DOCUMENT_MIB} MiB, and is not a whole List that can be read an item at a time. ` +
      'If it was cut short, save it again. Otherwise split it with "---".',
  );
}
