// JSON Schemas of what can be set at install time. Helm checks them before it renders.
import { DNS_NAME, KEY, KEY_NAME, QUANTITY, RESOURCE, whole } from '../../manifest/syntax';
import { IMAGE_PATTERNS } from '../../hami/common/settings';

export type JsonSchema = Readonly<Record<string, unknown>>;

export function closedMap(
  properties: Readonly<Record<string, JsonSchema>>,
  required: readonly string[] = [],
): JsonSchema {
  return { type: 'object', properties, additionalProperties: false, ...(required.length > 0 && { required }) };
}

/** `null` deletes a value. */
function nullable(schema: JsonSchema): JsonSchema {
  return { ...schema, type: [schema['type'], 'null'].flat() };
}

function text(pattern: string, rest: JsonSchema = {}): JsonSchema {
  return { type: 'string', pattern, ...rest };
}

const LABEL_VALUE = text(whole(`(${KEY_NAME})?`));
const QUANTITIES = nullable({
  type: 'object',
  propertyNames: text(whole(RESOURCE)),
  additionalProperties: nullable({ type: ['string', 'number'], pattern: whole(QUANTITY), minimum: 0 }),
});

export const SCHEMAS = {
  registry: text(IMAGE_PATTERNS.registry),
  repository: text(IMAGE_PATTERNS.repository),
  tag: text(IMAGE_PATTERNS.tag),
  tagOrEmpty: text(`^$|${IMAGE_PATTERNS.tag}`),
  pullSecrets: nullable({ type: 'array', items: text(whole(DNS_NAME)) }),
  resources: nullable(closedMap({ requests: QUANTITIES, limits: QUANTITIES })),
  nodeSelector: nullable({
    type: 'object',
    propertyNames: text(whole(KEY)),
    additionalProperties: nullable(LABEL_VALUE),
  }),
  tolerations: nullable({
    type: 'array',
    items: closedMap({
      key: { type: 'string' },
      operator: { enum: ['Exists', 'Equal'] },
      value: LABEL_VALUE,
      effect: { enum: ['NoSchedule', 'PreferNoSchedule', 'NoExecute', ''] },
      tolerationSeconds: { type: 'integer' },
    }),
  }),
} satisfies Record<string, JsonSchema>;

/** Narrows a text's schema to what matches a pattern or, with `matches` false, to what does not. */
export function narrowed(schema: JsonSchema, pattern: string, matches = true): JsonSchema {
  return { ...schema, allOf: [matches ? { pattern } : { not: { pattern } }] };
}
