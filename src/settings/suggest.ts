import { distance } from 'fastest-levenshtein';
import { nearest } from '../util/nearest';
import type { Schema } from './schemas';
import { fieldsOf } from './walk';

const MAX_SUGGESTIONS = 2;

/** The keys that someone most likely meant by an unknown one: a near spelling, or the same words one level down. */
export function suggestionsFor(key: string, fields: Readonly<Record<string, Schema>>): string[] {
  const spelt = nearest(key, Object.keys(fields)) ?? '';
  const nested = Object.entries(fields).flatMap(([outer, schema]) =>
    Object.keys(fieldsOf(schema))
      .filter((inner) => inner === key || wordsOf(`${outer}.${inner}`) === wordsOf(key))
      .map((inner) => `${outer}.${inner}`),
  );
  const isTypo = distance(key.slice(0, 200), spelt) <= 2;
  return isTypo || nested.length === 0 || nested.length > MAX_SUGGESTIONS ? [spelt] : nested;
}

/** `podAnnotations` and `pods.annotations` have the same words. */
function wordsOf(path: string): string {
  return path
    .split(/\.|(?=[A-Z])/)
    .map((word) => word.toLowerCase().replace(/s$/, ''))
    .join();
}
