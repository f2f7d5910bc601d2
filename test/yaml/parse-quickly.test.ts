import fc from 'fast-check';
import { stringify } from 'yaml';
import { Documents } from '../../src/manifest/documents';
import { listItems } from '../../src/manifest/resource';
import { toJson } from '../../src/yaml/node';
import { parseYaml } from '../../src/yaml/parse';
import { parseQuickly, parseQuicklyWithLines } from '../../src/yaml/parse-quickly';

const RUNS = { numRuns: 1000, seed: 1 };
const WORDS = [
  'a',
  'b c',
  'on',
  'No',
  '~',
  '010',
  '0x1f',
  '1e3',
  '1_0',
  '.5',
  '2001-01-01',
  '<<',
  '__proto__',
  'é😀',
  'items',
];
const SYNTAX = [
  ...'\n\n\n  \t:-?#,[]{}|>"\'\\%@&*!',
  ': ',
  '- ',
  ' #',
  '\n  ',
  '\n---\n',
  '\n...\n',
  '|-',
  '>+',
  '|2',
  '&a ',
  '*a',
  '!!str ',
  '\u0085',
  '\u2028',
  '\ufeff',
];
const fragment = fc.constantFrom(...WORDS, ...SYNTAX);
const text = fc.oneof(fc.constantFrom(...WORDS), fc.string({ unit: fragment, maxLength: 6 }));
const { value } = fc.letrec((self) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.oneof(text, fc.integer(), fc.boolean(), fc.constant(null)),
    fc.array(self('value'), { maxLength: 3 }),
    fc.dictionary(text, self('value'), { maxKeys: 3, noNullPrototype: true }),
  ),
}));
const writer = fc.constantFrom<(value: unknown) => string>(
  (each) => JSON.stringify(each),
  (each) => JSON.stringify(each, null, 4),
  (each) => stringify(each),
  (each) => stringify(each, { indentSeq: false, lineWidth: 20, minContentWidth: 0 }),
  (each) => stringify(each, { collectionStyle: 'flow', defaultStringType: 'QUOTE_SINGLE' }),
  (each) => stringify(each, { defaultStringType: 'BLOCK_FOLDED', defaultKeyType: 'PLAIN' }),
);
const slips = fc.array(fc.tuple(fc.nat(), fc.nat(2), fc.oneof(fragment, fc.constant(''))), { maxLength: 2 });

/** Values in any layout, and the same with slips of the hand. */
function written(values: fc.Arbitrary<unknown>) {
  return fc.tuple(values, writer, slips).map(([each, write, edits]) =>
    edits.reduce((yaml, [place, removed, added]) => {
      const characters = [...yaml];
      return characters.toSpliced(place % (characters.length + 1), removed, added).join('');
    }, write(each)),
  );
}

function slowly(yaml: string) {
  try {
    return parseYaml(yaml, { allowDuplicateKeys: true }).map(toJson);
  } catch {
    return 'refused';
  }
}

test.each([
  ['values', parseQuickly, slowly, 1 / 3],
  ['lines', parseQuicklyWithLines, (yaml: string) => parseYaml(yaml), 1 / 4],
])('whatever %s the quick parser reads, the other reads alike', (_, quick, slow, leastShare) => {
  let read = 0;
  fc.assert(
    fc.property(written(value), (yaml) => {
      const quickly = quick(yaml);
      if (!Array.isArray(quickly)) return;
      read++;
      expect(quickly).toEqual(slow(yaml));
    }),
    RUNS,
  );
  expect(read).toBeGreaterThan(RUNS.numRuns * leastShare);
});

test.each([
  ['a block that holds only spaces', 'a: |2\n     \nb: 1\n'],
  ['a key on the line of a finished value', '- a:\n  - "b"  c: d\n'],
])('%s is left to the other parser', (_, yaml) => {
  expect([parseQuickly(yaml), parseQuicklyWithLines(yaml)]).toEqual([undefined, undefined]);
});

test('a List that is read an item at a time gives what the whole text does', () => {
  const items = fc.array(fc.record({ data: value }, { noNullPrototype: true }), { maxLength: 3 });
  const lists = fc.record({ before: value, items, kind: fc.constantFrom('List', 'PodList', 'Other') });
  const open = (each: unknown): unknown[] =>
    (Array.isArray(each) ? each : listItems(each))?.flatMap(open) ??
    (each === null ? [] : [typeof each === 'object' ? each : { value: each }]);
  fc.assert(
    fc.property(written(fc.oneof(lists, items)), (yaml) => {
      const [whole, documents] = [slowly(yaml), new Documents()];
      const add = () => documents.add('a.yaml', yaml);
      if (whole === 'refused') return expect(add).toThrow();
      add();
      expect(documents.objects).toEqual(whole.flatMap(open));
    }),
    RUNS,
  );
});
