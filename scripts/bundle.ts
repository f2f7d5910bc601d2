import { isAscii } from 'node:buffer';
import { mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Readable } from 'node:stream';
import { BuildOptions, buildSync } from 'esbuild';
import { cacheFileOf, loadBundle } from '../src/cli/code-cache';
import { licencesOf } from './licences';

const ROOT = join(__dirname, '..');
export const COMMAND = join(ROOT, 'dist/cli/cdk8s-hami.js');
const PROGRAM = join(ROOT, 'dist/cli/program.js');

/** Bundles the command, because finding, reading and compiling hundreds of modules is most of a short run. */
export async function bundleCommand(): Promise<void> {
  const program = bundle('src/cli/program.ts', {
    external: ['@kubernetes/client-node', 'cdk8s-plus-28'],
    // One copy for cdk8s and for us. Unlike its build for Node, this one does not read process.env at every token.
    alias: { yaml: './node_modules/yaml/browser/index.js' },
    // lru-cache asks for this clock, which takes milliseconds to load, and none of our caches expires.
    define: { performance: 'Date' },
    // Less to read at each start. Names stay, for stack traces and profiles.
    minifyWhitespace: true,
    lineLimit: 200,
    // The shape that `loadBundle` expects.
    banner: { js: '(function (module, require, importModule) {' },
    footer: { js: '})' },
  });
  if (!isAscii(Buffer.from(program.code))) throw new Error('The bundle must be ASCII. Escape what is not.');
  install(PROGRAM, program.code.replace(/\bimport(?=\(\s*")/g, 'importModule'));
  install(COMMAND, bundle('src/cli/main.ts').code, 0o755);
  install(join(dirname(PROGRAM), 'thread.js'), bundle('src/cli/thread-main.ts').code);
  install(join(dirname(PROGRAM), 'LICENSES.txt'), licencesOf(ROOT, program.inputs));
  await cacheCode();
}

function bundle(entry: string, options: BuildOptions = {}): { code: string; inputs: string[] } {
  const { outputFiles, metafile } = buildSync({
    ...options,
    absWorkingDir: ROOT,
    entryPoints: [entry],
    bundle: true,
    platform: 'node',
    target: 'node20',
    write: false,
    metafile: true,
  });
  return { code: outputFiles.map(({ text }) => text).join(''), inputs: Object.keys(metafile.inputs) };
}

/** V8 compiles a function when it is first called, so the cache is taken after a typical run. */
async function cacheCode(): Promise<void> {
  const { program, createCache } = loadBundle(PROGRAM);
  const values = 'scheduler:\n  replicas: 2\ndevicePlugin:\n  tolerations: [{ key: "gpu", operator: Exists }]\n';
  await program.run(['synth', '-f', '-', '--kube-version', 'v1.34.3'], {
    out: () => {},
    err: () => {},
    stdin: () => Readable.from([Buffer.from(values)]),
    outIsTerminal: false,
    errIsTerminal: false,
  });
  install(cacheFileOf(PROGRAM), createCache());
}

/** Renamed into place, so that a running test never reads half a file. */
function install(path: string, content: string | Buffer, mode = 0o644): void {
  const draft = `${path}.${process.pid}`;
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(draft, content, { mode });
  renameSync(draft, path);
}
