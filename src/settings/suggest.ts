import { distance } from 'fastest-levenshtein';
import { near } from '../util/nearest';
import type { Schema } from './schemas';
import { fieldsOf } from './walk';

const MAX_SUGGESTIONS = 2;

/** The keys that someone most likely meant by an unknown one: a near spelling, its words in a longer key, or the same words one level down. */
export function suggestionsFor(key: string, fields: Readonly<Record<string, Schema>>): string[] {
  const names = Object.keys(fields);
  const spelt = near(key, names) ?? names.find((name) => sharesAnEnd(wordsOf(name), wordsOf(key)));
  const nested = Object.entries(fields).flatMap(([outer, schema]) =>
    Object.keys(fieldsOf(schema))
      .filter((inner) => inner === key || wordsOf(`${outer}.${inner}`) === wordsOf(key))
      .map((inner) => `${outer}.${inner}`),
  );
  const isTypo = spelt !== undefined && distance(key.slice(0, 200), spelt) <= 2;
  if (!isTypo && nested.length > 0 && nested.length <= MAX_SUGGESTIONS) return nested;
  return spelt === undefined ? [] : [spelt];
}

/** As `poolNames` ends `restrictPoolNames`, and `annotations` starts `annotationPrefixes`. */
function sharesAnEnd(known: string, written: string): boolean {
  return known.endsWith(`,${written}`) || written.startsWith(`${known},`);
}

/** `podAnnotations` and `pods.annotations` have the same words. */
function wordsOf(path: string): string {
  return path
    .split(/\.|(?=[A-Z])/)
    .map((word) => word.toLowerCase().replace(/s$/, ''))
    .join();
}
