import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import type { Difference, Files } from './survey';

export interface Subfolder {
  readonly path: string;
  /** The names in it now. Absent if it does not exist. */
  readonly entries?: readonly string[];
  /** What it should hold, by name. */
  readonly wanted: Files;
}

/**
 * The stale subfolders that hold nothing but our files, such as a fleet's clusters. Exchanging those whole keeps the
 * moment in which a kill could mix old and new short, and never mixes one cluster's files.
 */
export function wholeSubfolders(
  folder: string,
  files: Files,
  recorded: ReadonlySet<string> | undefined,
  differences: readonly Difference[],
): Subfolder[] {
  const folders = new Set(differences.map(({ path }) => topFolderOf(path)));
  const stale = new Map([...folders].filter(Boolean).map((name) => [name, new Map<string, string>()]));
  files.forEach((text, path) => {
    const top = topFolderOf(path);
    const name = path.slice(top.length + 1);
    if (name.includes('/')) stale.delete(top);
    else stale.get(top)?.set(name, text);
  });
  const root = realpathSync(folder);
  return [...stale].flatMap(([path, wanted]): Subfolder[] => {
    const subfolder = join(root, path);
    if (!existsSync(subfolder)) return [{ path, wanted }];
    const entries = readdirSync(subfolder, { withFileTypes: true });
    const isOurs = entries.every((entry) => entry.isFile() && recorded?.has(`${path}/${entry.name}`));
    return isOurs && subfolder !== process.cwd() ? [{ path, entries: entries.map(({ name }) => name), wanted }] : [];
  });
}

/** Empty for a file that is in no subfolder. */
export function topFolderOf(path: string): string {
  return path.slice(0, Math.max(path.indexOf('/'), 0));
}
