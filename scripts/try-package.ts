// Installs the package as a user would, from its tarball and from a git URL, in an empty folder outside the checkout.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { devDependencies, peerDependencies } from '../package.json';

const ROOT = join(__dirname, '..');
const SHIPPED =
  /^(package\.json|README\.md|LICENSE|values\.schema\.json|(docs|examples)\/.*|dist\/lib\/(src|imports)\/.*\.(js|d\.ts)|dist\/cli\/[\w.-]+)$/;
const TOOLS = ['cdk8s', 'constructs', 'typescript', 'jest', 'ts-jest', '@types/jest', '@types/node'] as const;

function run(folder: string, program: string, ...args: string[]): string {
  return execFileSync(program, args, { cwd: folder, encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] });
}

function inEmptyFolder(work: (folder: string) => void): void {
  const folder = mkdtempSync(join(tmpdir(), 'cdk8s-hami-user-'));
  try {
    writeFileSync(join(folder, 'package.json'), '{ "private": true }');
    work(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

function pack(folder: string): string {
  const [{ filename, files }] = JSON.parse(
    run(ROOT, 'npm', 'pack', '--json', '--silent', '--pack-destination', folder),
  );
  assert.deepEqual(
    files.map(({ path }: { path: string }) => path).filter((path: string) => !SHIPPED.test(path)),
    [],
  );
  return join(folder, filename);
}

function tryCommandAndRequire(folder: string): void {
  run(folder, 'npx', '--no', 'cdk8s-hami', 'synth', '--kube-version', 'v1.34.3', '-o', 'manifests');
  run(folder, 'npx', '--no', 'cdk8s-hami', 'check', '--strict', 'manifests');
  // This gets as far as reading the kubeconfig only if the cluster client loads.
  const verify = `npx --no cdk8s-hami verify --kubeconfig package.json 2>&1 || true`;
  assert.match(run(folder, 'sh', '-c', verify), /^error: .*context/i);
  const required = "[require('cdk8s-hami').Hami.name, require('cdk8s-hami/values.schema.json').title].join()";
  assert.equal(run(folder, 'node', '--print', required), 'Hami,cdk8s-hami values\n');

  const packages = readdirSync(join(folder, 'node_modules'), { recursive: true, encoding: 'utf8' });
  assert.deepEqual(packages.filter((path) => /(^|node_modules\/)(cdk8s|cdk8s-plus-28|constructs)$/.test(path)).sort(), [
    'cdk8s',
    'cdk8s-plus-28',
    'constructs',
  ]);
}

function tryTypesAndExample(folder: string): void {
  cpSync(join(ROOT, 'test/package'), folder, { recursive: true });
  cpSync(join(ROOT, 'examples/platform-repository'), folder, { recursive: true });
  const compilerOptions = {
    strict: true,
    noUncheckedIndexedAccess: true,
    module: 'node20',
    target: 'es2022',
    isolatedModules: true,
    types: ['node', 'jest'],
    outDir: 'built',
  };
  writeFileSync(join(folder, 'tsconfig.json'), JSON.stringify({ compilerOptions }));
  run(folder, 'npx', '--no', '--', 'tsc');
  run(folder, 'node', 'built/app.mjs');
  run(folder, 'npx', '--no', '--', 'jest', '--ci', '--preset=ts-jest', 'gpu-platform.test.ts');
}

inEmptyFolder((folder) => {
  const oldestPlus = `cdk8s-plus-28@${peerDependencies['cdk8s-plus-28'].slice(1)}`;
  const tools = TOOLS.map((name) => `${name}@${devDependencies[name]}`);
  run(folder, 'npm', 'install', pack(folder), oldestPlus, 'cdk8s-plus-33', ...tools);
  tryCommandAndRequire(folder);
  tryTypesAndExample(folder);
  console.log('The tarball works.');
});

inEmptyFolder((folder) => {
  run(folder, 'npm', 'install', `git+${pathToFileURL(ROOT).href}`);
  tryCommandAndRequire(folder);
  console.log('The git URL works.');
});
