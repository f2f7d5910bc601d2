import { writeYaml } from '../../yaml/write';
import type { Parameter } from './parameters';
import { closedMap, JsonSchema } from './value-schemas';

type Tree = Map<string, Tree | Parameter>;

function treeOf(parameters: readonly Parameter[]): Tree {
  const root: Tree = new Map();
  for (const parameter of parameters) {
    const names = parameter.key.split('.');
    const leaf = names.pop() ?? '';
    const parent = names.reduce(
      (tree, name) => (tree.has(name) ? tree : tree.set(name, new Map())).get(name) as Tree,
      root,
    );
    parent.set(leaf, parameter);
  }
  return root;
}

function defaultsOf(node: Tree | Parameter): unknown {
  return node instanceof Map
    ? Object.fromEntries([...node].map(([name, child]) => [name, defaultsOf(child)]))
    : node.value;
}

function schemaOf(node: Tree | Parameter): JsonSchema {
  if (!(node instanceof Map)) return node.schema;
  const properties = [...node].map(([name, child]) => [name, schemaOf(child)] as const);
  // Helm deletes a key that is set to null, so only what the templates can do without may be missing.
  const required = properties
    .filter(([, { type }]) => !(Array.isArray(type) && type.includes('null')))
    .map(([name]) => name);
  return closedMap(Object.fromEntries(properties), required);
}

export function valuesYaml(parameters: readonly Parameter[]): string {
  const header = '# All that can be set at install time. For anything else, generate the chart again.\n';
  return header + writeYaml(defaultsOf(treeOf(parameters)));
}

export function valuesSchema(parameters: readonly Parameter[]): string {
  const root = schemaOf(treeOf(parameters));
  // The switch that an umbrella chart's `condition` reads. With false, Helm does not get this far.
  const properties = { ...(root['properties'] as JsonSchema), enabled: { const: true } };
  const schema = { $schema: 'http://json-schema.org/draft-07/schema#', ...root, properties };
  return `${JSON.stringify(schema, undefined, 2)}\n`;
}
