import { Event, EVENT_ID, getScalarValue, parseEvents, SCALAR_STYLE, ScalarEvent, YAMLException } from 'js-yaml';
import type { Json, Primitive } from '../util/data';
import { syntaxError, YamlError } from './error';
import type { YamlNode } from './node';
import { readPlainScalar } from './scalar';

/** Deeper text is left to `parseYaml`, which holds the limit. */
const MAX_DEPTH = 90;
const ABSENT = -1;
const SPECIAL_KEYS = new Set(['', '<<', '__proto__']);
const VALUE_ENDS = `"']}`;
const BLOCK_STYLES: readonly number[] = [SCALAR_STYLE.LITERAL_BLOCK, SCALAR_STYLE.FOLDED_BLOCK];

class NotPlain extends Error {}

/**
 * The values that `parseYaml` and `toJson` give, several times as fast and without lines. Gives nothing for text that
 * needs more care: anchors, tags, merges, directives, repeated keys and `\r`. Gives an error for text that it cannot parse,
 * which `parseYaml` may still read, or explain better.
 */
export function parseQuickly(text: string): Json[] | YamlError | undefined {
  return readEvents(text, (events) => events.documents((root) => valueOf(root, events)));
}

/** The nodes that `parseYaml` gives, for the text that `parseQuickly` reads. It may give nothing for some of that. */
export function parseQuicklyWithLines(text: string): YamlNode[] | YamlError | undefined {
  return readEvents(text, (events) => events.documents((root) => nodeOf(root, events, events.lineOf(root))));
}

function readEvents<T>(text: string, read: (events: Events) => T): T | YamlError | undefined {
  if (text.includes('\ufeff') || text.includes('\r')) return undefined;
  try {
    return read(new Events(text));
  } catch (error) {
    if (error instanceof NotPlain) return undefined;
    if (error instanceof YAMLException) return syntaxError(error.reason, (error.mark?.line ?? 0) + 1, text);
    throw error;
  }
}

function valueOf(event: Event | undefined, events: Events): Json {
  if (event?.type === EVENT_ID.SCALAR) return scalarOf(event, events.textOf(event));
  if (event?.type === EVENT_ID.SEQUENCE) {
    const items: Json[] = [];
    for (let item = events.next(); item; item = events.next()) items.push(valueOf(item, events));
    return items;
  }
  if (event?.type !== EVENT_ID.MAPPING) throw new NotPlain();
  const map: Record<string, Json> = {};
  for (let key = events.next(); key; key = events.next()) {
    const name = events.keyOf(key);
    if (Object.hasOwn(map, name)) throw new NotPlain();
    map[name] = valueOf(events.next(), events);
  }
  return map;
}

function nodeOf(event: Event | undefined, events: Events, line: number): YamlNode {
  if (event?.type === EVENT_ID.SCALAR) {
    const text = events.textOf(event);
    return { kind: 'scalar', line, text, value: scalarOf(event, text) };
  }
  if (event?.type === EVENT_ID.SEQUENCE) {
    const items: YamlNode[] = [];
    for (let item = events.next(); item; item = events.next()) items.push(nodeOf(item, events, events.lineOf(item)));
    return { kind: 'list', line, items };
  }
  if (event?.type !== EVENT_ID.MAPPING) throw new NotPlain();
  const entries = new Map<string, YamlNode>();
  for (let key = events.next(); key; key = events.next()) {
    const name = events.keyOf(key);
    if (entries.has(name)) throw new NotPlain();
    entries.set(name, nodeOf(events.next(), events, events.lineOf(key)));
  }
  return { kind: 'map', line, entries };
}

function scalarOf({ style }: ScalarEvent, text: string): Primitive {
  return style === SCALAR_STYLE.PLAIN ? readPlainScalar(text) : text;
}

/** The parser's events, one at a time. What needs more care throws `NotPlain`. */
class Events {
  private readonly events: readonly Event[];
  private position = 0;
  private line = 1;
  private lineEnd: number;

  constructor(private readonly text: string) {
    this.events = parseEvents(text, { maxDepth: MAX_DEPTH });
    this.lineEnd = text.indexOf('\n');
  }

  /** Reads each document that is not empty. */
  documents<T>(read: (root: Event) => T): T[] {
    const documents: T[] = [];
    for (let start = this.next(); start; start = this.next()) {
      if (start.type !== EVENT_ID.DOCUMENT || start.directives.length > 0) throw new NotPlain();
      for (let root = this.next(); root; root = this.next()) {
        if (root.type !== EVENT_ID.SCALAR) documents.push(read(root));
        // The parsers differ on a document that is one scalar, unless it is empty.
        else if (root.valueStart !== ABSENT || root.style !== SCALAR_STYLE.PLAIN) throw new NotPlain();
      }
    }
    return documents;
  }

  /** Nothing at the end of a list, a map, a document or the text. */
  next(): Event | undefined {
    const event = this.events[this.position++];
    if (!event || event.type === EVENT_ID.POP) return undefined;
    if (event.type === EVENT_ID.DOCUMENT) return event;
    if (event.type === EVENT_ID.ALIAS || event.anchorStart !== ABSENT || event.tagStart !== ABSENT)
      throw new NotPlain();
    return event;
  }

  textOf(event: ScalarEvent): string {
    const text = getScalarValue(this.text, event);
    // The parsers differ on a block that holds only spaces.
    if (BLOCK_STYLES.includes(event.style) && text.trim() === '') throw new NotPlain();
    return text;
  }

  keyOf(event: Event): string {
    const key = event.type === EVENT_ID.SCALAR && !this.followsValue(event) ? this.textOf(event) : '';
    if (SPECIAL_KEYS.has(key)) throw new NotPlain();
    return key;
  }

  /** js-yaml can take a key on the line of a finished value, as in `- "a"  b: c`, which is not YAML. */
  private followsValue({ valueStart, style }: ScalarEvent): boolean {
    let before = valueStart - (style === SCALAR_STYLE.PLAIN ? 1 : 2);
    while (this.text[before] === ' ' || this.text[before] === '\t') before--;
    return VALUE_ENDS.includes(this.text[before] ?? '\n');
  }

  /** Ask in the order of the text. */
  lineOf(event: Event): number {
    const start = startOf(event);
    if (start === ABSENT) throw new NotPlain();
    while (this.lineEnd !== ABSENT && this.lineEnd < start) {
      this.lineEnd = this.text.indexOf('\n', this.lineEnd + 1);
      this.line++;
    }
    return this.line;
  }
}

/** The event of a block scalar says where its content starts, and not where its header is. */
function startOf(event: Event): number {
  if (event.type === EVENT_ID.MAPPING || event.type === EVENT_ID.SEQUENCE) return event.start;
  return event.type === EVENT_ID.SCALAR && !BLOCK_STYLES.includes(event.style) ? event.valueStart : ABSENT;
}
