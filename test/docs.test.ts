// The pages' shell blocks run in test/cluster/docs.test.ts.
import { existsSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import ts from 'typescript';
import { parse } from 'yaml';
import { cli } from './support/command';
import { fromValues, KUBE_VERSION } from './support/hami';
import { blocksIn, blocksOf, PAGES, readPage } from './support/pages';
import { Project, ROOT } from './support/project';

const programs = PAGES.flatMap((page) => blocksIn(page, 'ts').map((code, index) => [`${page} ${index + 1}`, code]));

test.each(programs)('the program in %s runs, without a warning', async (_, code) => {
  const project = new Project({ 'main.ts': code });
  expect(await project.synth(join(project.folder, 'main.ts'))).toMatchObject({
    code: 0,
    stderr: '',
    files: [expect.stringMatching(/\.k8s\.yaml$/)],
  });
});

test('the programs in the pages and in the examples compile', () => {
  const { folder } = new Project(Object.fromEntries(programs.map(([, code], index) => [`${index}.ts`, code])));
  const sources = [folder, join(ROOT, 'examples')].flatMap((root) =>
    readdirSync(root, { recursive: true, encoding: 'utf8' })
      .filter((name) => name.endsWith('.ts'))
      .map((name) => join(root, name)),
  );
  const { options } = ts.parseJsonConfigFileContent(JSON.parse(readPage('tsconfig.json')), ts.sys, ROOT);
  const paths = { 'cdk8s-hami': ['src'], 'cdk8s-hami/*': ['src/*'], '*': ['node_modules/*'] };
  const program = ts.createProgram(sources, {
    ...options,
    paths: Object.fromEntries(Object.entries(paths).map(([name, [path]]) => [name, [join(ROOT, path)]])),
    types: ['node', 'jest'],
    noUncheckedIndexedAccess: false,
  });
  const faults = sources.flatMap((file) => program.getSemanticDiagnostics(program.getSourceFile(file)));
  expect(
    faults.map(({ file, messageText }) => `${file?.fileName}: ${ts.flattenDiagnosticMessageText(messageText, ' ')}`),
  ).toEqual([]);
});

test('the values in the pages are taken', async () => {
  const blocks = PAGES.flatMap((page) => blocksIn(page, 'yaml')).filter(
    (code) => !parse(code).kind && !parse(code).clusters,
  );
  expect(blocks.length).toBeGreaterThan(2);
  for (const code of blocks) expect((await fromValues(code)).objects).not.toEqual([]);
});

test.each(PAGES)('%s has only blocks of known kinds, and links that lead somewhere', (page) => {
  expect(
    blocksOf(page).filter(({ language }) => !['sh', 'ts', 'yaml', 'json', 'text', 'mermaid'].includes(language)),
  ).toEqual([]);
  for (const code of blocksIn(page, 'json')) expect(() => JSON.parse(code)).not.toThrow();

  const anchors = (file: string) =>
    readPage(file)
      .match(/(?<=^#+ ).*/gm)!
      .map((title) =>
        title
          .toLowerCase()
          .replace(/[^\w -]/g, '')
          .replaceAll(' ', '-'),
      );
  const dead = [...readPage(page).matchAll(/\]\((?!https:)([^)#]*)(?:#([^)]*))?\)/g)].filter(([, path, anchor]) => {
    const file = path ? join(dirname(page), path) : page;
    return !existsSync(join(ROOT, file)) || (anchor && !anchors(file).includes(anchor));
  });
  expect(dead.map(([link]) => link)).toEqual([]);
});

test('the package holds every page, and all that they link to', () => {
  const shipped = [...JSON.parse(readPage('package.json')).files, 'README.md', 'LICENSE'];
  const linked = PAGES.flatMap((page) =>
    [...readPage(page).matchAll(/\]\((?!https:)([^)#]+)/g)].map(([, path]) => join(dirname(page), path)),
  );
  expect([...PAGES, ...linked].filter((path) => !shipped.includes(path.split('/')[0]))).toEqual([]);
});

describe('the README', () => {
  test('shows the graph of the default install', async () => {
    const { stdout } = await cli(['synth', '--kube-version', KUBE_VERSION]);
    expect(blocksIn('README.md', 'mermaid')).toEqual([(await cli(['graph', '-'], stdout)).stdout]);
  });

  test('shows the finding that its commands give', async () => {
    const { stdout } = await new Project().shell(blocksIn('README.md', 'sh').find((code) => code.includes('sed'))!);
    expect(stdout).toContain(blocksIn('README.md', 'text')[0]);
  });

  test('opens with commands that CI runs', () => {
    const commands = blocksIn('README.md', 'sh')[0].match(/npm (run )?\w+/g)!;
    expect(readPage('.ci/run').split('\n')).toEqual(expect.arrayContaining(commands));
  });
});
