import { lstatSync, readFileSync, Stats } from 'node:fs';
import { join } from 'node:path';
import { remember } from '../../util/maps';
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
  /** The text that the record should have. */
  readonly record: string;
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
  const record = formatRecord(command, owned);
  const compare = (text: string, path: string): void => {
    const { entry, obstacle } = tree.look(path);
    if (obstacle !== undefined) states.set(obstacle, 'foreign');
    else if (entry === undefined) states.set(path, 'missing');
    else if (!entry.isFile() || !(recorded?.has(path) || path === RECORD)) states.set(path, 'foreign');
    else if (readFileSync(join(folder, path), 'utf8') !== text) states.set(path, 'changed');
  };
  files.forEach(compare);
  compare(record, RECORD);
  for (const path of recorded ?? []) {
    if (!files.has(path) && isInScope(path) && tree.look(path).entry?.isFile()) states.set(path, 'obsolete');
  }
  return { recorded, record, differences: Array.from(states, ([path, state]) => ({ path, state })) };
}

interface Sight {
  readonly entry?: Stats;
  readonly obstacle?: string;
}

/** What is on disk. It never passes through a symbolic link. */
class Tree {
  private readonly folders = new Map<string, Sight>();

  constructor(private readonly root: string) {}

  /** What is at the path, or else the link or file that stands where one of its folders belongs. */
  look(path: string): Sight {
    const slash = path.lastIndexOf('/');
    if (slash >= 0) {
      const parent = path.slice(0, slash);
      const above = remember(this.folders, parent, () => this.look(parent));
      if (above.entry === undefined) return above;
      if (!above.entry.isDirectory()) return { obstacle: parent };
    }
    return { entry: lstatSync(join(this.root, path), { throwIfNoEntry: false }) };
  }
}
