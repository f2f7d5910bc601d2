import type { Path } from '../util/path';
import { YamlError } from '../yaml/error';
import { lineAt, nodeAt, YamlNode } from '../yaml/node';
import { parseYaml } from '../yaml/parse';
import { parseQuicklyWithLines } from '../yaml/parse-quickly';

/** Text that is parsed for its lines. */
export class PositionedText {
  private readonly documents: readonly YamlNode[];
  private lines?: readonly string[];

  constructor(private readonly text: string) {
    this.documents = parseOrNothing(text);
  }

  /** The line of the path's deepest part that exists. The path may go on into a file that a ConfigMap holds. */
  lineOf(position: number, path: Path): number {
    const document = this.documents[position];
    return document ? lineAt(document, path) + this.linesIntoFile(document, path) : 1;
  }

  /** Only a literal block keeps the lines of the file that it holds. */
  private linesIntoFile(document: YamlNode, path: Path): number {
    const depth = path.findIndex((_, at) => nodeAt(document, path.slice(0, at))?.kind === 'scalar');
    const holder = depth < 0 ? undefined : nodeAt(document, path.slice(0, depth));
    if (holder?.kind !== 'scalar') return 0;
    this.lines ??= this.text.split('\n');
    if (!/:\s+\|[-+\d]*\s*(#.*)?$/.test(this.lines[holder.line - 1] ?? '')) return 0;
    const [embedded] = parseOrNothing(holder.text);
    return embedded ? lineAt(embedded, path.slice(depth)) : 0;
  }
}

function parseOrNothing(text: string): YamlNode[] {
  const quickly = parseQuicklyWithLines(text);
  if (Array.isArray(quickly)) return quickly;
  try {
    return parseYaml(text, { allowDuplicateKeys: true });
  } catch (error) {
    if (error instanceof YamlError) return [];
    throw error;
  }
}
