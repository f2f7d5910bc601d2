import { lstatSync, readFileSync, Stats } from 'node:fs';
import { join, posix } from 'node:path';
import { FolderError } from './error';
import { Command, formatRecord, isInside, readRecord, RECORD } from './record';

/** Text by relative path, with `/` between folders. */
export type Files = ReadonlyMap<string, string>;

export interface Difference {
  readonly path: string;
  /** `foreign` is something that we did not write, standing where a file or its folder belongs. */
  readonly state: 'missing' | 'changed' | 'obsolete' | 'foreign';
}

export interface Survey {
  readonly recorded?: ReadonlySet<string>;
  /** The paths that the record should hold. */
  readonly owned: readonly string[];
  /** The record's own is among them. */
  readonly differences: readonly Difference[];
}

/** Compares a folder with what it should hold. With `only`, what was written outside that subfolder stays. */
export function survey(folder: string, files: Files, command: Command, only?: string): Survey {
  const outside = [...files.keys()].find((path): boolean => !isInside(path));
  if (outside !== undefined) throw new FolderError(`${JSON.stringify(outside)} is no path inside ${folder}.`);

  const recorded = readRecord(folder, command);
  const isInScope = (path: string): boolean => only === undefined || path.startsWith(`${only}/`);
  const owned = [...files.keys(), ...[...(recorded ?? [])].filter((path) => !isInScope(path))];
  const tree = new Tree(folder);
  const states = new Map<string, Difference['state']>();
  for (const [path, text] of [...files, [RECORD, formatRecord(command, owned)] as const]) {
    const obstacle = tree.obstacleAbove(path);
    const entry = tree.entry(path);
    if (obstacle !== undefined) states.set(obstacle, 'foreign');
    else if (entry === undefined) states.set(path, 'missing');
    else if (!entry.isFile() || !(recorded?.has(path) || path === RECORD)) states.set(path, 'foreign');
    else if (readFileSync(join(folder, path), 'utf8') !== text) states.set(path, 'changed');
  }
  for (const path of recorded ?? []) {
    if (!files.has(path) && isInScope(path) && tree.entry(path)?.isFile()) states.set(path, 'obsolete');
  }
  return { recorded, owned, differences: [...states].map(([path, state]) => ({ path, state })) };
}

/** What is on disk. It never passes through a symbolic link. */
class Tree {
  private readonly folders = new Map<string, Stats | undefined>();

  constructor(private readonly root: string) {}

  entry(path: string): Stats | undefined {
    const parent = posix.dirname(path);
    if (parent !== '.' && !this.folder(parent)?.isDirectory()) return undefined;
    return lstatSync(join(this.root, path), { throwIfNoEntry: false });
  }

  /** The link or file that stands where one of the path's folders belongs. */
  obstacleAbove(path: string): string | undefined {
    const parent = posix.dirname(path);
    if (parent === '.') return undefined;
    return this.folder(parent)?.isDirectory() === false ? parent : this.obstacleAbove(parent);
  }

  private folder(path: string): Stats | undefined {
    if (!this.folders.has(path)) this.folders.set(path, this.entry(path));
    return this.folders.get(path);
  }
}
