import { YamlError } from '../yaml/error';
import { lineAt, nodeAt, toJson, YamlNode } from '../yaml/node';
import type { Path } from '../util/path';
import { parseYaml } from '../yaml/parse';
import { listItems } from './resource';
import { Piece, splitList } from './split-list';

export interface SourceLocation {
  readonly file: string;
  readonly line: number;
}

interface Origin extends Piece {
  readonly file: string;
  readonly node: YamlNode;
}

function parsePiece(file: string, piece: Piece): Origin[] {
  return parseYaml(piece.text, { allowDuplicateKeys: true }).map((node) => ({ ...piece, file, node }));
}

/** Nothing when the text is not one List that can be read an item at a time. */
function parseListItems(file: string, text: string): Origin[] | undefined {
  const list = /^[ \t]*"?kind"?: "?List"?,?\r?$/m.test(text) ? splitList(text) : undefined;
  if (!list) return undefined;
  try {
    const [shell, ...others] = parseYaml(list.shell);
    const isEmptyList = shell && others.length === 0 && listItems(toJson(shell))?.length === 0;
    const isPlain = isEmptyList && toJson(nodeAt(shell, ['kind']) ?? shell) === 'List';
    return isPlain ? list.items.flatMap((item) => parsePiece(file, item)) : undefined;
  } catch (error) {
    if (error instanceof YamlError) return undefined;
    throw error;
  }
}

/** Objects read from YAML or JSON text, which remember their files and lines. */
export class Documents {
  /** Lists are opened. A document that is no object at all is kept, wrapped so that it has a line. */
  readonly objects: unknown[] = [];
  private readonly origins = new Map<unknown, Origin>();
  private readonly splitTexts = new Map<string, string[]>();

  /** Adds the documents of one file. Throws a `YamlError`. */
  add(file: string, text: string): void {
    const origins = parseListItems(file, text) ?? parsePiece(file, { text, linesBefore: 0 });
    for (const origin of origins) this.addValue(toJson(origin.node), origin);
  }

  /** The line of the path's deepest part that exists. The path may go on into a file that a ConfigMap holds. */
  locate(object: unknown, path: Path): SourceLocation | undefined {
    const origin = this.origins.get(object);
    if (!origin) return undefined;
    return {
      file: origin.file,
      line: origin.linesBefore + lineAt(origin.node, path) + this.linesIntoText(origin, path),
    };
  }

  private addValue(value: unknown, origin: Origin): void {
    // A bare array is how `jq` and `JSON.stringify` write several objects.
    const items = Array.isArray(value) ? value : listItems(value);
    if (items) {
      const list = Array.isArray(value) ? origin.node : nodeAt(origin.node, ['items']);
      items.forEach((item, at) => this.addValue(item, { ...origin, node: nodeAt(list, [at]) ?? origin.node }));
    } else if (value !== null) {
      const object = typeof value === 'object' ? value : { value };
      this.objects.push(object);
      this.origins.set(object, origin);
    }
  }

  /** Only a literal block keeps the lines of the file that it holds. */
  private linesIntoText(origin: Origin, path: Path): number {
    const depth = path.findIndex((_, at) => nodeAt(origin.node, path.slice(0, at))?.kind === 'scalar');
    const holder = depth < 0 ? undefined : nodeAt(origin.node, path.slice(0, depth));
    if (holder?.kind !== 'scalar' || !/:\s+\|[-+\d]*\s*(#.*)?$/.test(this.lineOf(origin, holder.line))) return 0;
    try {
      const [embedded] = parseYaml(holder.text, { allowDuplicateKeys: true });
      return embedded ? lineAt(embedded, path.slice(depth)) : 0;
    } catch (error) {
      if (error instanceof YamlError) return 0;
      throw error;
    }
  }

  private lineOf({ text }: Origin, line: number): string {
    const lines = this.splitTexts.get(text) ?? text.split(/\r\n?|\n/);
    this.splitTexts.set(text, lines);
    return lines[line - 1] ?? '';
  }
}
