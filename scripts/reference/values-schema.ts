// A JSON Schema for editors. It is as lenient about types as the reader is, and leaves finer faults to `synth`.
import type { Schema } from '../../src/settings/schemas';
import { definitionOf } from '../../src/settings/walk';
import { KEY_TREE, keyNode, KeyNode, schemaOf } from '../../src/values/keys/tree';
import type { Api } from './api';
import { documentationOf } from './values';

type JsonSchema = Readonly<Record<string, unknown>>;

const TEXT = ['string', 'number', 'boolean', 'null'];

function mapValues<From, To>(entries: Iterable<[string, From]>, convert: (value: From) => To): Record<string, To> {
  return Object.fromEntries([...entries].map(([key, value]) => [key, convert(value)]));
}

function fromSchema(schema: Schema): JsonSchema {
  const definition = definitionOf(schema);
  switch (definition.type) {
    case 'string':
      return { type: TEXT };
    case 'number':
      return { type: ['number', 'string', 'null'], pattern: '^(-?\\d+(\\.\\d+)?)?$' };
    case 'boolean':
      return { enum: [true, false, 'true', 'false', '', null] };
    case 'enum':
      return { enum: [...new Set([...Object.values(definition.entries), '', null])] };
    case 'literal':
      return { enum: definition.values };
    case 'union':
      return { anyOf: definition.options.map(fromSchema) };
    case 'array':
      return { type: ['array', 'null'], items: fromSchema(definition.element) };
    case 'record':
      return { type: ['object', 'null'], additionalProperties: fromSchema(definition.valueType) };
    case 'object':
      return {
        type: ['object', 'null'],
        properties: mapValues(Object.entries(definition.shape), fromSchema),
        additionalProperties: false,
      };
    default:
      return {};
  }
}

/** The shorter or older forms that these keys take too. */
const OTHER_FORMS: readonly (readonly [RegExp, JsonSchema])[] = [
  [/gpuSchedulerPolicy$|deviceListStrategy$|hamiVnpuMode$/, { type: 'string' }],
  [/extraEnvs$|nodeConfiguration\.config$/, { type: ['object', 'array'] }],
  [/ullSecrets$/, { type: 'array', items: { type: ['object', 'string'] } }],
  [/memoryPerCard$/, { type: 'number' }],
];

function fromKey(api: Api, { key, children, definition }: KeyNode): JsonSchema {
  if (definition === undefined) {
    const type = ['object', 'null', ...(children.has('repository') ? ['string'] : [])];
    return { type, properties: mapValues(children, (child) => fromKey(api, child)), additionalProperties: false };
  }
  if ('retired' in definition) return { deprecated: true, description: `Has no effect. ${definition.retired}` };
  if ('renamedTo' in definition) {
    const current = fromKey(api, keyNode(definition.renamedTo[0] as string));
    return { ...current, deprecated: true, description: `Is now ${definition.renamedTo.join(' and ')}.` };
  }
  const { description, defaultValue } = documentationOf(api, definition);
  const own = fromSchema(schemaOf(definition) as Schema);
  const other = OTHER_FORMS.find(([pattern]) => pattern.test(key))?.[1];
  return {
    description: defaultValue ? `${description} Default: ${defaultValue.replace(/^- /, '')}.` : description,
    ...(other ? { anyOf: [own, other] } : own),
  };
}

export function valuesSchema(api: Api): string {
  const schema = {
    $schema: 'http://json-schema.org/draft-07/schema#',
    title: 'cdk8s-hami values',
    ...fromKey(api, KEY_TREE),
  };
  return `${JSON.stringify(schema, undefined, 1)}\n`;
}
