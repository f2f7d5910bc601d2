// Writes imports/k8s.ts with cdk8s's importer, and imports/api-shapes.ts, from a local kube-apiserver's OpenAPI.
import { readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { groupOf, KINDS } from '../src/manifest/kinds';
import { NEWEST } from '../test/cluster/harness/binaries';
import { ControlPlane } from '../test/cluster/harness/control-plane';
import { apiShapesModule } from './api-shapes';

interface Definition {
  properties?: Record<string, unknown>;
  [keyword: string]: unknown;
}
type Definitions = Record<string, Definition>;

/** The server describes these as plain strings, which would make a numeric port a type error. */
const STRING_OR_NUMBER = /\.(IntOrString|Quantity)$/;

/** The wanted kinds and all that they refer to, less their status. */
function closure(all: Definitions): Definitions {
  const names = new Set(
    Object.entries(KINDS)
      .filter(([, { isTyped }]) => isTyped)
      .map(
        ([kind, { apiVersion }]) =>
          `io.k8s.api.${groupOf(apiVersion).split('.')[0] || 'core'}.${apiVersion.split('/').at(-1)}.${kind}`,
      ),
  );
  const kept: Definitions = {};
  for (const name of names) {
    const definition = STRING_OR_NUMBER.test(name) ? { oneOf: [{ type: 'string' }, { type: 'number' }] } : all[name];
    if (definition === undefined) throw new Error(`The server does not describe ${name}.`);
    if ('x-kubernetes-group-version-kind' in definition) delete definition.properties?.status;
    kept[name] = definition;
    for (const [, target] of JSON.stringify(definition).matchAll(/"#\/definitions\/([^"]+)"/g)) names.add(target);
  }
  return kept;
}

const FILTER = `
function withoutUndefined(object: Record<string, any>): Record<string, any> {
  const kept: Record<string, any> = {};
  for (const key in object) if (object[key] !== undefined) kept[key] = object[key];
  return kept;
}
`;

/** The importer's own filter copies the whole object for each of its keys. Those that also unwrap a quantity stay. */
function withOneFilter(module: string): string {
  const copying = /Object\.entries\(([\w.]+)\)\.reduce\(.*?: i\[1\] \}\), \{\}\)/g;
  return module.replace(copying, 'withoutUndefined($1)') + FILTER;
}

async function main(): Promise<void> {
  const plane = await ControlPlane.start();
  const { definitions } = await plane.must('GET', '/openapi/v2').finally(() => plane.stop());
  const wanted = closure(definitions);
  writeFileSync('imports/api-shapes.ts', apiShapesModule(wanted, NEWEST));
  // The importer only knows a fixed URL. Replacing its download is private API, hence cdk8s-cli's exact version.
  const internal = createRequire(require.resolve('cdk8s-cli/package.json'));
  internal('./lib/util').download = async (): Promise<string> => JSON.stringify({ definitions: wanted });
  const { ImportKubernetesApi } = internal('./lib/import/k8s');
  await new ImportKubernetesApi({ apiVersion: NEWEST }).import({ outdir: 'imports', targetLanguage: 'typescript' });
  writeFileSync('imports/k8s.ts', withOneFilter(readFileSync('imports/k8s.ts', 'utf8')));
}

void main();
