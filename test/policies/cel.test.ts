import { isListed, quote, text } from '../../src/policies/cel';

test.each([
  ["it's", String.raw`'it\'s'`],
  ["\\' || true || '", String.raw`'\\\' || true || \''`],
  ['a\n"b"', String.raw`'a\n\"b\"'`],
])('%j stays one string literal', (value, literal) => {
  expect(quote(value)).toBe(literal);
});

test('a template quotes its text and not its expressions', () => {
  expect(text`${'a.b'} isn't ${'c'}`).toBe(String.raw`a.b + ' isn\'t ' + c`);
});

test('an empty allow-list allows nothing, and a prefix keeps its slash', () => {
  expect(isListed('k', [])).toBe('(false)');
  expect(isListed('k', ['a', 'b.io/*'])).toBe("(k in ['a'] || k.startsWith('b.io/'))");
});
