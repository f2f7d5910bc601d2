import type { Schema } from '../../src/settings/schemas';
import { definitionOf } from '../../src/settings/walk';
import type { LiveKey } from '../../src/values/keys/key';
import { LIVE_KEYS } from '../../src/values/keys/live';
import { RENAMED_KEYS } from '../../src/values/keys/renamed';
import { RETIRED_KEYS } from '../../src/values/keys/retired';
import { schemaOf } from '../../src/values/keys/tree';
import type { Api, Documentation } from './api';
import { code, defaultCell, page, table } from './markdown';

export function documentationOf(api: Api, { own, prop = '' }: LiveKey): Documentation {
  return own ?? api.documentation(api.hamiProp(prop));
}

const TYPE_NAMES: Readonly<Record<string, string>> = { string: 'text', object: 'map', record: 'map', array: 'list' };

function typeOf(schema: Schema): string {
  const definition = definitionOf(schema);
  if (definition.type === 'enum')
    return Object.values(definition.entries)
      .map((value) => code(String(value)))
      .join(', ');
  if (definition.type === 'literal') return definition.values.map((value) => code(String(value))).join(', ');
  if (definition.type === 'union') return definition.options.map(typeOf).join(' or ');
  const isChoices = definition.type === 'array' && definitionOf(definition.element).type === 'enum';
  return isChoices ? typeOf(definition.element) : (TYPE_NAMES[definition.type] ?? definition.type);
}

export function valuesReference(api: Api): string {
  const sorted = <T>(keys: Readonly<Record<string, T>>): [string, T][] =>
    Object.entries(keys).sort(([one], [other]) => (one < other ? -1 : 1));
  const live = sorted(LIVE_KEYS).map(([key, definition]) => {
    const { description, defaultValue } = documentationOf(api, definition);
    return [
      code(key),
      typeOf(schemaOf(definition) as Schema),
      defaultCell(defaultValue),
      description,
      definition.own ? '' : code(definition.prop ?? ''),
    ];
  });
  return page(
    '# Values reference',
    '[Values](../values.md) says how files are read and merged. The last column is the prop of `Hami` that a key sets.',
    table(['Key', 'Type', 'Default', 'Description', 'Prop'], live),
    '## Older spellings',
    'These work, with a notice. So does an image that is given as one text.',
    table(
      ['Key', 'Is read as'],
      sorted(RENAMED_KEYS).map(([key, { renamedTo }]) => [code(key), renamedTo.map(code).join(', ')]),
    ),
    '## Keys without effect',
    'These get a notice at their old default, and an error when they ask for something (`global.managedNodeSelectorEnable` only a warning).',
    table(
      ['Key', 'Why'],
      sorted(RETIRED_KEYS).map(([key, { retired }]) => [code(key), retired]),
    ),
  );
}
