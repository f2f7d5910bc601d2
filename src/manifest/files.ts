import { readdirSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';

const MANIFEST = /\.(ya?ml|json)$/i;
const KUSTOMIZATION = /^kustomization\.ya?ml$/i;

/**
 * The manifest files at a path, in a stable order: the path itself, or the YAML and JSON files at any depth of a
 * folder. Dot-files and kustomization files hold no objects. Throws the system's error for what cannot be read.
 */
export function manifestFiles(path: string, visited = new Set<string>()): string[] {
  if (!statSync(path).isDirectory()) return [path];
  const real = realpathSync(path);
  // A symbolic link may lead back up.
  if (visited.has(real)) return [];
  visited.add(real);
  return readdirSync(path)
    .filter((name) => !name.startsWith('.') && !KUSTOMIZATION.test(name))
    .sort()
    .flatMap((name) => {
      const child = join(path, name);
      const stats = statSync(child, { throwIfNoEntry: MANIFEST.test(name) });
      if (stats?.isDirectory()) return manifestFiles(child, visited);
      return stats?.isFile() && MANIFEST.test(name) ? [child] : [];
    });
}
