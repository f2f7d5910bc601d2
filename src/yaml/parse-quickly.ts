import { Event, EVENT_ID, getScalarValue, parseEvents, SCALAR_STYLE, YAMLException } from 'js-yaml';
import type { Json } from '../util/data';
import { syntaxError, YamlError } from './error';
import { readPlainScalar } from './scalar';

/** Deeper text is left to `parseYaml`, which holds the limit. */
const MAX_DEPTH = 90;
const ABSENT = -1;
const SPECIAL_KEYS = new Set(['', '<<', '__proto__']);

class NotPlain extends Error {}

/**
 * The values that `parseYaml` and `toJson` give, several times as fast and without lines. Gives nothing for text that
 * needs more care: anchors, tags, merges, directives and repeated keys. Gives an error for text that it cannot parse,
 * which `parseYaml` may still read, or explain better. Line ends must be `\n`.
 */
export function parseQuickly(text: string): Json[] | YamlError | undefined {
  if (text.includes('\ufeff')) return undefined;
  try {
    return new EventReader(text, parseEvents(text, { maxDepth: MAX_DEPTH })).documents();
  } catch (error) {
    if (error instanceof NotPlain) return undefined;
    if (error instanceof YAMLException) return syntaxError(error.reason, (error.mark?.line ?? 0) + 1);
    throw error;
  }
}

class EventReader {
  private position = 0;

  constructor(
    private readonly text: string,
    private readonly events: readonly Event[],
  ) {}

  documents(): Json[] {
    const documents: Json[] = [];
    for (let start = this.next(); start; start = this.next()) {
      if (start.type !== EVENT_ID.DOCUMENT || start.directives.length > 0) throw new NotPlain();
      for (let event = this.next(); event; event = this.next()) {
        // The parsers differ on a document that is one scalar, unless it is empty.
        if (event.type === EVENT_ID.SCALAR && event.valueStart !== ABSENT) throw new NotPlain();
        documents.push(this.value(event));
      }
    }
    return documents.filter((document) => document !== null);
  }

  /** Nothing at the end of a list, a map, a document or the text. */
  private next(): Event | undefined {
    const event = this.events[this.position++];
    if (!event || event.type === EVENT_ID.POP) return undefined;
    if (event.type === EVENT_ID.DOCUMENT) return event;
    if (event.type === EVENT_ID.ALIAS || event.anchorStart !== ABSENT || event.tagStart !== ABSENT)
      throw new NotPlain();
    return event;
  }

  private value(event: Event | undefined): Json {
    if (event?.type === EVENT_ID.SCALAR) {
      const text = getScalarValue(this.text, event);
      return event.style === SCALAR_STYLE.PLAIN ? readPlainScalar(text) : text;
    }
    if (event?.type === EVENT_ID.MAPPING) return this.map();
    if (event?.type !== EVENT_ID.SEQUENCE) throw new NotPlain();
    const items: Json[] = [];
    for (let item = this.next(); item; item = this.next()) items.push(this.value(item));
    return items;
  }

  private map(): Json {
    const map: Record<string, Json> = {};
    for (let event = this.next(); event; event = this.next()) {
      if (event.type !== EVENT_ID.SCALAR) throw new NotPlain();
      const key = getScalarValue(this.text, event);
      if (SPECIAL_KEYS.has(key) || Object.hasOwn(map, key)) throw new NotPlain();
      map[key] = this.value(this.next());
    }
    return map;
  }
}
