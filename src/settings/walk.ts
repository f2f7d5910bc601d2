import type * as z from 'zod/mini';
import type { Path } from '../util/path';
import type { Schema } from './schemas';

type Definition = z.core.$ZodTypes['_zod']['def'];

/** What a schema asks for, behind `optional` and any shorthand. */
export function definitionOf(schema: z.core.$ZodType): Definition {
  const definition = schema._zod.def as Definition;
  if (definition.type === 'optional') return definitionOf(definition.innerType);
  return definition.type === 'pipe' ? definitionOf(definition.out) : definition;
}

/** The schemas of an object's fields. For a choice between objects, those of all of them. */
export function fieldsOf(schema: z.core.$ZodType | undefined): Readonly<Record<string, Schema>> {
  const definition = schema && definitionOf(schema);
  if (definition?.type === 'union') return Object.assign({}, ...definition.options.map(fieldsOf));
  return definition?.type === 'object' ? (definition.shape as Record<string, Schema>) : {};
}

export function schemaAt(root: Schema | undefined, path: Path): Schema | undefined {
  return path.reduce<Schema | undefined>((schema, step) => {
    const definition = schema && definitionOf(schema);
    if (definition?.type === 'union' && typeof step === 'number') {
      return definition.options.map((option) => schemaAt(option as Schema, [step])).find(Boolean);
    }
    if (definition?.type === 'array') return definition.element as Schema;
    if (definition?.type === 'record') return definition.valueType as Schema;
    const fields = fieldsOf(schema);
    return Object.hasOwn(fields, step) ? fields[step] : undefined;
  }, root);
}
