// JSON Schemas of what can be set at install time. Helm checks them before it renders.
import { RESOURCE_PATTERNS } from '../../model/schema/kubernetes';
import { IMAGE_PATTERNS } from '../../model/schema/workload';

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

const LABEL_VALUE = text('^([A-Za-z0-9]([-\\w.]{0,61}[A-Za-z0-9])?)?$');
const LABEL_KEY = text('^([a-z0-9]([-a-z0-9.]*[a-z0-9])?/)?[A-Za-z0-9]([-\\w.]{0,61}[A-Za-z0-9])?$');
const QUANTITIES = nullable({
  type: 'object',
  propertyNames: text(RESOURCE_PATTERNS.name),
  additionalProperties: nullable({ type: ['string', 'number'], pattern: RESOURCE_PATTERNS.quantity, minimum: 0 }),
});

export const SCHEMAS = {
  registry: text(IMAGE_PATTERNS.registry),
  repository: text(IMAGE_PATTERNS.repository),
  tag: text(IMAGE_PATTERNS.tag),
  tagOrEmpty: text(`^$|${IMAGE_PATTERNS.tag}`),
  pullSecrets: nullable({ type: 'array', items: text('^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$') }),
  resources: nullable(closedMap({ requests: QUANTITIES, limits: QUANTITIES })),
  nodeSelector: nullable({ type: 'object', propertyNames: LABEL_KEY, additionalProperties: nullable(LABEL_VALUE) }),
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
