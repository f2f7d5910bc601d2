// What docs/architecture.md says of the source.
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import ts from 'typescript';

const SRC = join(__dirname, '../src');
const SOURCES = new Map(
  (readdirSync(SRC, { recursive: true }) as string[])
    .filter((name) => name.endsWith('.ts'))
    .map((name) => [name, readFileSync(join(SRC, name), 'utf8')]),
);

test('no import leads back to its own file, type-only ones included', () => {
  const importsOf = (name: string) =>
    ts
      .preProcessFile(SOURCES.get(name)!)
      .importedFiles.filter(({ fileName }) => fileName.startsWith('.'))
      .flatMap(({ fileName }) => ['.ts', '/index.ts'].map((ending) => join(dirname(name), fileName + ending)))
      .filter((file) => SOURCES.has(file));
  const done = new Set<string>();
  const circles: string[] = [];
  const visit = (name: string, trail: string[]) => {
    if (trail.includes(name)) circles.push([...trail.slice(trail.indexOf(name)), name].join(' > '));
    else if (!done.has(name)) for (const next of importsOf(name)) visit(next, [...trail, name]);
    done.add(name);
  };
  for (const name of SOURCES.keys()) visit(name, []);
  expect(importsOf('index.ts')).toContain('hami/hami.ts');
  expect(circles).toEqual([]);
});

test('only releases.ts compares versions of HAMi in the generator', () => {
  const comparing = [...SOURCES].filter(
    ([name, text]) => /^(hami|values|output)\//.test(name) && /(minor|[vV]ersion)\s*[<>=!]=*\s*'2\.\d/.test(text),
  );
  expect(comparing.map(([name]) => name)).toEqual([]);
});

test('the compiler holds rows to their props, and paths to the props that exist', () => {
  const faults: [file: string, from: string, to: string][] = [
    ['hami/scheduler/settings.ts', 'kubeBurst: { is: integer(1)', 'kubeBurst: { is: boolean'],
    ['hami/webhook/settings.ts', 'default: 10 }', "default: '10' }"],
    ['hami/device-plugin/settings.ts', "since: '2.11'", "since: '2.111'"],
    ['hami/mock-plugin/settings.ts', '...OPT_IN,', ''],
    ['hami/webhook/resolve.ts', "'webhook.namespaceSelector'", "'webhook.namespaceSelecter'"],
  ];
  const { config } = ts.readConfigFile(join(SRC, '../tsconfig.json'), ts.sys.readFile);
  const { options } = ts.parseJsonConfigFileContent(config, ts.sys, join(SRC, '..'));
  const host = ts.createCompilerHost(options);
  host.readFile = (path) => {
    const fault = faults.find(([file]) => file === relative(SRC, path));
    return fault ? SOURCES.get(fault[0])!.replace(fault[1], fault[2]) : ts.sys.readFile(path);
  };
  const files = [...faults.map(([file]) => file), 'hami/platform/settings.ts'];
  const program = ts.createProgram(
    files.map((file) => join(SRC, file)),
    options,
    host,
  );
  const isRefused = (file: string) => program.getSemanticDiagnostics(program.getSourceFile(join(SRC, file))).length > 0;
  expect(files.filter((file) => !isRefused(file))).toEqual(['hami/platform/settings.ts']);
});
