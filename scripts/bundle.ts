import { chmodSync, mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { buildSync } from 'esbuild';

const ROOT = join(__dirname, '..');
export const COMMAND = join(ROOT, 'dist/cli/cdk8s-hami.js');

/** Bundles the command into one file, because finding and reading hundreds of modules is most of a short run. */
export function bundleCommand(): void {
  const { outputFiles } = buildSync({
    absWorkingDir: ROOT,
    entryPoints: ['src/cli/main.ts'],
    outfile: COMMAND,
    bundle: true,
    platform: 'node',
    target: 'node20',
    external: ['@kubernetes/client-node', 'cdk8s-plus-28'],
    write: false,
  });
  for (const { path, contents } of outputFiles) {
    // Renamed into place, so that a running test never reads half a file.
    const draft = `${path}.${process.pid}`;
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(draft, contents);
    chmodSync(draft, 0o755);
    renameSync(draft, path);
  }
}
