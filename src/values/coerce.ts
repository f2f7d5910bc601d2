import type { Schema } from '../settings/schemas';
import { definitionOf, schemaAt } from '../settings/walk';
import type { Json } from '../util/data';
import type { YamlNode, YamlScalar } from '../yaml/node';
import { readPlainScalar } from '../yaml/scalar';

const NUMERIC_TEXT = /^-?\d+(\.\d+)?$/;

/**
 * Reads a node as the type that its place asks for: `gpu: on` and `tag: 2.10` are text, and the chart's own
 * `"false"` is a boolean. What does not fit is passed on unchanged, for the schema to refuse.
 */
export function coerce(node: YamlNode, schema: Schema | undefined, inList = false): Json {
  const type = schema && definitionOf(schema).type;
  if (node.kind === 'scalar') return coerceScalar(node, schema);
  if (node.kind === 'list') {
    if (node.items.length === 0 && (type === 'record' || type === 'object')) return {};
    return node.items.map((item) => coerce(item, schemaAt(schema, [0]), true));
  }
  if (node.entries.size === 0 && type === 'array') return [];
  const entries = [...node.entries].map(([key, child]): [string, Json] => {
    if (type === 'array' && child.kind === 'scalar' && child.value !== null) return [key, child.text];
    return [key, coerce(child, schemaAt(schema, [key]), inList)];
  });
  // Outside lists, a null stays until the layers are merged. In a patch's value it is data.
  const keepsNull = (key: string): boolean => !inList || !isTyped(schemaAt(schema, [key]));
  return Object.fromEntries(entries.filter(([key, value]) => value !== null || keepsNull(key)));
}

function isTyped(schema: Schema | undefined): boolean {
  return schema !== undefined && definitionOf(schema).type !== 'unknown';
}

/** The types of scalar that a schema takes. */
function scalarTypes(schema: Schema): string[] {
  const definition = definitionOf(schema);
  if (definition.type === 'union') return (definition.options as Schema[]).flatMap(scalarTypes);
  return [definition.type === 'enum' || definition.type === 'literal' ? 'string' : definition.type];
}

function coerceScalar({ text, value }: YamlScalar, schema: Schema | undefined): Json {
  if (value === null) return null;
  // With no type to go by, `on` and `no` are far more often text than booleans.
  if (schema === undefined || !isTyped(schema))
    return typeof value === 'boolean' && !/^(true|false)$/i.test(text) ? text : value;
  const types = scalarTypes(schema);
  if (types.includes('boolean') && /^(true|false)$/i.test(text)) return text.toLowerCase() === 'true';
  if (types.includes('number')) {
    // The chart prints a string bare where only a number belongs, so "010" reaches Kubernetes as the octal number 8.
    const bare = types.includes('string') ? value : readPlainScalar(text.trim());
    if (typeof bare === 'number') return bare;
    if (NUMERIC_TEXT.test(text)) return Number(text);
  }
  return types.includes('string') ? text : value;
}
