import { closest, distance } from 'fastest-levenshtein';
import * as z from 'zod/mini';

/** Names the prop that a caller most likely meant: one spelt nearly so, else those that share the most words. */
export function adviceOnUnknown(key: string, schema: unknown): string {
  const shape = shapeOf(schema);
  const known = Object.keys(shape);
  const nearest = closest(key, known);
  if (nearest !== undefined && distance(key, nearest) < key.length / 3) return `Did you mean "${nearest}"?`;

  const paths = known.flatMap((name) => [
    name,
    ...Object.keys(shapeOf(shape[name])).map((inner) => `${name}.${inner}`),
  ]);
  const wanted = wordsOf(key);
  const shared = (path: string): number => wordsOf(path).filter((word) => wanted.includes(word)).length;
  const most = Math.max(...paths.map(shared));
  const likely = paths.filter((path) => most > 0 && shared(path) === most);
  if (likely.length === 0 || likely.length > 3) return `Remove it, or use one of ${known.join(', ')}.`;
  return `Did you mean ${likely.map((path) => `"${path}"`).join(' or ')}?`;
}

function shapeOf(schema: unknown): Record<string, unknown> {
  if (schema instanceof z.ZodMiniOptional) return shapeOf(schema.def.innerType);
  return schema instanceof z.ZodMiniObject ? schema.shape : {};
}

/** `podAnnotations` and `pods.annotations` have the same words. */
function wordsOf(path: string): string[] {
  return path.split(/\.|(?=[A-Z])/).map((word) => word.toLowerCase().replace(/s$/, ''));
}
