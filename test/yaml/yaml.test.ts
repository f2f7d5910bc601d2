import fc from 'fast-check';
import { parse } from 'yaml';
import { decodeText } from '../../src/yaml/decode';
import { lineAt, toJson } from '../../src/yaml/node';
import { parseYaml } from '../../src/yaml/parse';
import { writeYaml } from '../../src/yaml/write';

const read = (text: string) => toJson(parseYaml(text)[0]);

describe('parseYaml', () => {
  test('reads scalars as Go does', () => {
    expect(read('[on, "on", no, 0755, 0x1F, 1_000, 1e3, 2.10, 1:30, ~, !!str 5, v1]')).toEqual([
      ...[true, 'on', false, 493, 31, 1000, 1000, 2.1, '1:30', null, '5', 'v1'],
    ]);
  });

  test.each([
    ['{x: own, <<: *a}', { x: 'a', p: 'a' }],
    ['{<<: *a, x: own}', { x: 'own', p: 'a' }],
    ['{<<: [*a, *b]}', { x: 'a', p: 'a', q: 'b' }],
    ['{<<: *a, <<: *b}', { x: 'b', p: 'a', q: 'b' }],
  ])('merges %s as Helm and kubectl do', (map, merged) => {
    expect(read(`a: &a {x: a, p: a}\nb: &b {x: b, q: b}\nmerged: ${map}`)).toHaveProperty('merged', merged);
  });

  test('keeps lines across documents and CRLF', () => {
    const [, second] = parseYaml('a: 1\r\n---\r\n---\r\nb:\r\n  c:\r\n    - 1\r\n    - 2\r\n');
    expect([lineAt(second, ['b', 'c', 1]), lineAt(second, ['b', 'missing'])]).toEqual([7, 4]);
  });

  test('takes 100 levels and refuses 101', () => {
    const nested = (depth: number) => '['.repeat(depth) + '1' + ']'.repeat(depth);
    expect(parseYaml(nested(100))).toHaveLength(1);
    for (const depth of [101, 1_000_000]) expect(() => parseYaml(nested(depth))).toThrow(/deeper than 100/);
  });

  const bomb = ['a0: &a0 [x]', ...Array.from({ length: 30 }, (_, i) => `a${i + 1}: &a${i + 1} [*a${i}, *a${i}]`)];
  test.each([
    [bomb.join('\n'), /Aliases expand/],
    ['a: &a [*a]', /deeper than 100/],
    ['a: *b', /no anchor/],
    ['a: 1\na: 2', /also on line 1/],
    ['a: !vault x', /tag !vault/],
    ['a: {{ .Values.a }}', /render the template first/],
    ['a: [', /Not valid YAML/],
  ])('refuses case %#', (text, message) => expect(() => parseYaml(text)).toThrow(message));

  test.each([
    ['```yaml\na: 1\n```\n', /code fence/, 1],
    ['a:\n  b:\u00a01\n  c: 2\n', /non-breaking space/, 2],
    ['a: 1\nb:\u00a02\n', /non-breaking space/, 2],
    ['a: 1\rb:\u00a02\r', /non-breaking space/, 2],
  ])('names what came with a paste: %j', (text, message, line) => {
    expect(() => parseYaml(text)).toThrow(expect.objectContaining({ message: expect.stringMatching(message), line }));
  });
});

describe('decodeText', () => {
  test.each(['utf8', 'utf16le'] as const)('drops the byte-order mark of %s', (encoding) => {
    expect(decodeText(Buffer.from('\ufeffa: é', encoding))).toBe('a: é');
  });

  test('names the line that is not UTF-8', () => {
    expect(() => decodeText(Buffer.from('a: 1\nb: é', 'latin1'))).toThrow(expect.objectContaining({ line: 2 }));
  });
});

describe('writeYaml', () => {
  test.each(['on', 'y', '0o755', '0X1F', '0B11', '1e1_0', '1:30', '2001-01-01', '=', '<<', '', '.inf'])(
    'quotes %j',
    (text) => expect(writeYaml({ [text]: text })).toBe(`"${text}": "${text}"\n`),
  );

  test('escapes what YAML 1.1 takes for a line break', () => {
    expect(writeYaml('a\u0085b\u2028')).toBe('"a\\u0085b\\u2028"\n');
  });

  test('any text comes back from YAML 1.1 and 1.2', () => {
    const text = fc.string({ unit: fc.constantFrom(...'01ex_:.-+#\'"\\{[&*|>%@ \n\t\r\u0085é') });
    fc.assert(
      fc.property(text, (value) => {
        const data = { key: [value] };
        const written = writeYaml(data);
        expect([read(written), parse(written), parse(written, { version: '1.1' })]).toEqual([data, data, data]);
      }),
      { seed: 1, numRuns: 3000 },
    );
  });
});
