import fc from 'fast-check';
import { alwaysQuoted, writeYamlByLibrary } from '../../src/yaml/quote';
import { writeYaml } from '../../src/yaml/write';

const pieces = [...'aZ01_/-.:# \n\t"\'\\[]{},&*!|>%@`?~=<é\u2028', '--', '---', '...', ': ', ' #', '\n\n'];
const words = ['on', 'null', 'True', '0x', '0o', '1e3', '.inf', '__proto__', 'constructor', 'f'.repeat(600)];
const text = fc.array(fc.constantFrom(...pieces, ...words), { maxLength: 6 }).map((parts) => parts.join(''));
const { data } = fc.letrec((tie) => ({
  data: fc.oneof(
    { maxDepth: 4 },
    text,
    text.map((middle) => `a${middle}z\n`),
    fc.oneof(fc.integer(), fc.double(), fc.constantFrom(true, false, null, undefined, -0), text.map(alwaysQuoted)),
    fc.array(tie('data'), { maxLength: 3 }),
    fc.array(fc.tuple(text, tie('data')), { maxLength: 3 }).map(Object.fromEntries),
  ),
}));

test('writeYaml gives the same bytes as the library alone', () => {
  fc.assert(
    fc.property(data, (value) => {
      for (const document of [value, { a: [{ b: value, c: 1 }] }]) {
        expect(writeYaml(document)).toBe(writeYamlByLibrary(document));
      }
    }),
    { seed: 5, numRuns: 10_000 },
  );
});
