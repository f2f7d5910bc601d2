import { compare } from '../../src/diff/compare';
import { formatMarkdown, MAX_COMMENT_BYTES } from '../../src/diff/markdown';
import { formatDiff } from '../../src/diff/text';

const configMap = (name: string, data: object) => ({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name }, data });

/** One object is left over, and the other gets this data. */
const reportOf = (data: object, leftOver = 'old') =>
  compare({ before: [configMap('a', {}), configMap(leftOver, {})], after: [configMap('a', data)] });

const outsideCode = (markdown: string) => markdown.replace(/^(`{3,})text\n[^]*?\n\1$/gm, '');

test('shows every line of the text report, with the cost in sight and the fields folded', () => {
  const report = reportOf({ key: 'value' });
  const markdown = formatMarkdown([{ report }]);
  for (const line of formatDiff(report).split('\n')) expect(markdown).toContain(line);
  expect(markdown).toMatch(/^### HAMi: 0 new[^]*Left over[^]*<details>[^]*"value"[^]*<\/details>\n$/);
});

test('puts failures first, and groups only equal changes', () => {
  const markdown = formatMarkdown([
    { name: 'same', report: compare({ before: [], after: [] }) },
    { name: 'a', report: reportOf({ key: 'one' }) },
    { name: 'b', report: reportOf({ key: 'two' }) },
    { name: 'c', report: reportOf({ key: 'one' }) },
    { name: 'down', error: 'No answer.' },
  ]);
  expect(markdown).toMatch(/^### HAMi: 3 of 5 clusters would change, and 1 could not be compared\n/);
  const rows = markdown.match(/(?<=^\| )<code>.*?(?= \|)/gm)!;
  expect(rows.map((row) => row.replace(/<\/?code>/g, ''))).toEqual(['down', 'a, c', 'b', 'same']);
  expect(markdown).toContain('No answer.');
});

test("users' text stays text", () => {
  const text = 'x\n```\n````\n</details> @team [a](b) <img> | *bold*';
  const markdown = formatMarkdown([
    { name: text, report: reportOf({ [text]: text }, text) },
    { name: 'down', error: text },
  ]);
  expect(outsideCode(markdown)).not.toMatch(/`|@team|\[a\]|<img|\*bold/);
  expect(outsideCode(markdown).match(/<\/?details>/g)).toEqual(['<details>', '</details>']);
});

test.each([
  ['many fields', 3, 3000],
  ['many clusters', 1000, 1],
])('%s are cut to the size limit, with a note and whole blocks', (_, clusters, fields) => {
  const markdown = formatMarkdown(
    Array.from({ length: clusters }, (_, cluster) => ({
      name: `cluster-${cluster}`,
      report: reportOf(Object.fromEntries(Array.from({ length: fields }, (_, at) => [`k${at}`, `é€ ${cluster}`]))),
    })),
  );
  expect(Buffer.byteLength(markdown)).toBeLessThanOrEqual(MAX_COMMENT_BYTES);
  expect(Buffer.byteLength(markdown)).toBeGreaterThan(MAX_COMMENT_BYTES / 2);
  expect(markdown).toMatch(/Cut to fit[^]*#### <code>cluster-2<\/code>\s*```text\nLeft over/);
  expect(outsideCode(markdown)).not.toContain('`'.repeat(3));
});
