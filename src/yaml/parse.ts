import { Alias, Composer, CST, isAlias, isMap, isScalar, Lexer, LineCounter, ParsedNode, Parser, YAMLMap } from 'yaml';
import { MissingAnchorError, syntaxError, YamlError } from './error';
import type { YamlMap, YamlNode } from './node';
import { readPlainScalar } from './scalar';

const MAX_DEPTH = 100;
/** How many nodes and characters aliases may add to one text. */
const MAX_ALIASED_WEIGHT = 2_000_000;
const STANDARD_TAG = 'tag:yaml.org,2002:';

export interface ParseOptions {
  /** Let the last of two equal keys win, as kubectl does, instead of refusing them. */
  readonly allowDuplicateKeys?: boolean;
  /** For the parts of one file, which share the limit on what aliases may add. */
  readonly aliased?: { weight: number };
}

/** Parses YAML or JSON into one node for each document that is not empty. Throws a `YamlError`. */
export function parseYaml(text: string, options: ParseOptions = {}): YamlNode[] {
  const source = text.replace(/\r\n?/g, '\n');
  const lines = new LineCounter();
  const reader = new NodeReader(lines, options);
  const composer = new Composer({ schema: 'failsafe', uniqueKeys: false, resolveKnownTags: false });
  const documents: YamlNode[] = [];
  for (const document of composer.compose(tokens(source, lines))) {
    const [error] = document.errors;
    if (error) throw syntaxError(error.message, lines.linePos(error.pos[0]).line, source);
    const node = reader.read(document.contents, 0);
    if (node.kind !== 'scalar' || node.value !== null) documents.push(node);
  }
  return documents;
}

function tooDeep(line: number): YamlError {
  return new YamlError(`Nesting is deeper than ${MAX_DEPTH} levels. Flatten the document.`, line);
}

/** Watches the depth while parsing, so that a deeply nested file is refused before it costs time or stack. */
function* tokens(text: string, lines: LineCounter): Generator<CST.Token> {
  const parser = new Parser(lines.addNewLine);
  lines.addNewLine(0);
  for (const lexeme of new Lexer().lex(text)) {
    yield* parser.next(lexeme);
    if (parser.stack.length > MAX_DEPTH + 2) throw tooDeep(lines.lineStarts.length);
  }
  yield* parser.end();
}

/** What `<<` brings in. Of several maps, the first that has a key wins. */
function mergedEntries(value: YamlNode): Map<string, YamlNode> {
  const entries = new Map<string, YamlNode>();
  for (const source of value.kind === 'list' ? value.items : [value]) {
    if (source.kind !== 'map') throw new YamlError('"<<" merges maps only. Point it at a map.', source.line);
    for (const [key, child] of source.entries) if (!entries.has(key)) entries.set(key, child);
  }
  return entries;
}

class NodeReader {
  private readonly anchors = new Map<string, ParsedNode>();
  private aliasLine: number | undefined;
  private readonly aliased: { weight: number };

  constructor(
    private readonly lines: LineCounter,
    private readonly options: ParseOptions,
  ) {
    this.aliased = options.aliased ?? { weight: 0 };
  }

  read(node: ParsedNode | null, depth: number, keyLine?: number): YamlNode {
    const line = keyLine ?? this.lineOf(node);
    if (node === null) return { kind: 'scalar', line, text: '', value: null };
    if (isAlias(node)) return this.readAlias(node.source, depth, line);
    if (this.aliasLine !== undefined) this.charge(node, this.aliasLine);
    else if (node.anchor) {
      this.anchors.set(node.anchor, node);
      return { ...this.readContent(node, depth, line), hasAnchor: true };
    }
    return this.readContent(node, depth, line);
  }

  private readContent(node: Exclude<ParsedNode, Alias>, depth: number, line: number): YamlNode {
    if (node.tag && node.tag !== '!' && !node.tag.startsWith(STANDARD_TAG)) {
      throw new YamlError(`The tag ${node.tag} means nothing here. Remove it, or quote the value.`, line);
    }
    if (isScalar(node)) {
      const text = String(node.value ?? '');
      const typed = node.tag ? /:(int|float|bool|null)$/.test(node.tag) : node.type === 'PLAIN';
      return { kind: 'scalar', line, text, value: typed ? readPlainScalar(text) : text };
    }
    if (depth >= MAX_DEPTH) throw tooDeep(line);
    if (isMap(node)) return { kind: 'map', line, ...this.readEntries(node, depth + 1) };
    return { kind: 'list', line, items: node.items.map((item) => this.read(item, depth + 1)) };
  }

  /** Go's YAML library, which Helm and kubectl use, merges where `<<` stands: it overrides the keys above it. */
  private readEntries(map: YAMLMap.Parsed, depth: number): Pick<YamlMap, 'entries' | 'replaced'> {
    const entries = new Map<string, YamlNode>();
    const own = new Map<string, YamlNode>();
    const replaced: [string, YamlNode][] = [];
    for (const pair of map.items) {
      const key = this.read(pair.key, depth);
      if (key.kind !== 'scalar') {
        throw new YamlError('A key must be text. Quote the value, or render the template first.', key.line);
      }
      const value = this.read(pair.value, depth, key.line);
      const earlier = own.get(key.text);
      if (key.text === '<<' && isScalar(pair.key) && pair.key.type === 'PLAIN') {
        for (const [name, merged] of mergedEntries(value)) entries.set(name, merged);
      } else if (earlier && !this.options.allowDuplicateKeys) {
        throw new YamlError(`The key "${key.text}" is also on line ${earlier.line}. Join the two.`, key.line);
      } else {
        if (earlier) replaced.push([key.text, earlier]);
        own.set(key.text, value);
        entries.set(key.text, value);
      }
    }
    return replaced.length > 0 ? { entries, replaced } : { entries };
  }

  private readAlias(name: string, depth: number, line: number): YamlNode {
    const target = this.anchors.get(name);
    if (!target)
      throw new MissingAnchorError(`The alias *${name} has no anchor. Define &${name} above it, or quote it.`, line);
    const outer = this.aliasLine;
    this.aliasLine ??= line;
    const node = this.read(target, depth, line);
    this.aliasLine = outer;
    return node;
  }

  private charge(node: ParsedNode, line: number): void {
    this.aliased.weight += 10 + (isScalar(node) ? String(node.value).length : 0);
    if (this.aliased.weight > MAX_ALIASED_WEIGHT) {
      throw new YamlError('Aliases expand to too much data. Use fewer nested aliases.', line);
    }
  }

  private lineOf(node: ParsedNode | null): number {
    return this.lines.linePos(node?.range?.[0] ?? 0).line;
  }
}
