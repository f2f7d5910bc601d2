import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** The text of every file below a folder, by its path. An empty folder shows as its path with a slash. */
export function contentsOf(folder: string, prefix = ''): Record<string, string> {
  const entries = readdirSync(folder, { withFileTypes: true });
  if (entries.length === 0 && prefix) return { [prefix]: '' };
  return Object.fromEntries(
    entries.flatMap((entry) =>
      entry.isDirectory()
        ? Object.entries(contentsOf(join(folder, entry.name), `${prefix}${entry.name}/`))
        : [[prefix + entry.name, readFileSync(join(folder, entry.name), 'utf8')]],
    ),
  );
}
