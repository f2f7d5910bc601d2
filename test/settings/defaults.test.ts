// Every `@default` in the props' doc comments is true: giving the documented value changes no object.
import { ApiObject, Testing } from 'cdk8s';
import ts from 'typescript';
import { parse } from 'yaml';
import { Api } from '../../scripts/reference/api';
import * as library from '../../src';
import { merge } from '../../src/util/data';
import { nested, Values } from './effect';
import { CONSTRUCTS, CONTEXTS, NOT_A_VALUE, PROSE } from './documented-defaults';

interface Documented {
  /** The construct's name, and the prop's path in it: `Hami.scheduler.port`. */
  readonly path: string;
  /** The interface that declares the prop, and its name: `SchedulerProps.port`. */
  readonly declared: string;
  readonly text: string;
}

const api = new Api();

function* documentedIn(type: ts.Type, path: string): Iterable<Documented> {
  for (const option of type.isUnion() ? type.types : [type]) {
    if (!(option.flags & ts.TypeFlags.Object) || api.checker.isArrayType(option)) continue;
    for (const prop of option.getProperties()) {
      const declaration = prop.declarations?.[0];
      if (!declaration || !/\/src\//.test(declaration.getSourceFile().fileName)) continue;
      const text = api.documentation(prop).defaultValue;
      const declared = `${(declaration.parent as ts.InterfaceDeclaration).name?.text}.${prop.name}`;
      if (text !== undefined) yield { path: `${path}.${prop.name}`, declared, text };
      yield* documentedIn(api.checker.getTypeOfSymbol(prop), `${path}.${prop.name}`);
    }
  }
}

const DOCUMENTED = api.exports[0][1]
  .filter(({ name }) => name in CONSTRUCTS)
  .flatMap((symbol) => {
    const props = api.checker.getTypeOfSymbol(symbol).getConstructSignatures()[0].parameters[2];
    return [...documentedIn(api.checker.getTypeOfSymbol(props), symbol.name)];
  });

const rendered = new Map<string, unknown>();

/** The objects without the consistency checks, which would take most of the time. */
function objectsOf(construct: string, props: object): unknown {
  const key = JSON.stringify([construct, props]);
  if (!rendered.has(key)) {
    const chart = Testing.chart();
    new (library as any)[construct](chart, 'it', props);
    const objects = chart.node.findAll().filter((child): child is ApiObject => ApiObject.isApiObject(child));
    rendered.set(
      key,
      JSON.stringify(
        objects.map((object) => object.toJson()),
        undefined,
        1,
      ),
    );
  }
  return rendered.get(key);
}

/** Prose which says that a missing prop asks for nothing or restricts nothing. No value needs to spell that. */
const ABSENCE = /^- (none|no|any|anyone|every)\b|left to RBAC$/;

/** The values that a default stands for, each with the other props under which it holds. */
function casesOf({ path, declared, text }: Documented): [value: unknown, given?: Values][] | undefined {
  const cases = PROSE[path] ?? PROSE[declared];
  if (cases ?? NOT_A_VALUE[path] ?? NOT_A_VALUE[declared] ?? ABSENCE.test(text)) return cases ?? [];
  // A literal may be followed by its reason: `false, since ...`.
  return text.startsWith('- ') ? undefined : [[parse(text.replace(/^(\w+), .*/, '$1'))]];
}

const CASES = DOCUMENTED.flatMap((one) => (casesOf(one) ?? []).map(([value, given]) => ({ ...one, value, given })));

test.each(CASES)('$path: $value', ({ path, value, given }) => {
  const [construct, ...steps] = path.split('.');
  const contexts = Object.entries(CONTEXTS).filter(([prefix]) => path.startsWith(prefix));
  const base = merge(CONSTRUCTS[construct], nested(Object.assign({}, ...contexts.map(([, props]) => props), given)));
  expect(objectsOf(construct, merge(base, nested({ [steps.join('.')]: value })))).toBe(objectsOf(construct, base));
});

test('every default in prose has a case, or a reason why it has none', () => {
  expect(
    DOCUMENTED.filter((one) => casesOf(one) === undefined).map(({ declared, text }) => `${declared} ${text}`),
  ).toEqual([]);
});

test('every case and reason is for a documented default', () => {
  const known = DOCUMENTED.flatMap(({ path, declared }) => [path, declared]);
  expect(Object.keys({ ...PROSE, ...NOT_A_VALUE }).filter((key) => !known.includes(key))).toEqual([]);
});
