import {
  accessSync,
  chmodSync,
  constants,
  copyFileSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmdirSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { FolderError } from './error';
import { FolderLock } from './lock';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'] as const;

interface Step {
  run(): void;
  undo(): void;
}

/**
 * Changes to a folder that happen together or not at all. All text is first written to a staging folder inside it,
 * so the commit needs no space and is only renames. The folder itself is never replaced: it may be a mount point, a
 * shell's working folder or the root of a repository.
 */
export class Transaction {
  private readonly steps: Step[] = [];
  /** Subfolders to remove at the end if they are empty then. */
  private readonly maybeEmpty = new Set<string>();
  private readonly present = new Set<string>();
  private staged = 0;

  private constructor(
    private readonly root: string,
    private readonly lock: FolderLock,
  ) {}

  /** Commits what `prepare` asks for. It waits for any other run that is writing to the folder. */
  static run<T>(folder: string, prepare: (transaction: Transaction) => T): T {
    const root = resolve(folder);
    const made = makeFolders(root);
    try {
      return new Transaction(root, new FolderLock(root)).complete(prepare);
    } finally {
      removeIfEmpty(made);
    }
  }

  create(path: string, text: string): void {
    const file = join(this.root, path);
    this.steps.push({ run: () => this.makeFolder(dirname(file)), undo: () => {} }, move(this.stage(text), file));
  }

  /** The file is never absent. This is far slower than `remove` and `create`, because ext4 flushes it first. */
  replace(path: string, text: string): void {
    const [file, draft, backup] = [join(this.root, path), this.stage(text), this.spareName()];
    copyFileSync(file, backup);
    this.steps.push({ run: () => renameSync(draft, file), undo: () => renameSync(backup, file) });
  }

  /** Replaces what an earlier step puts there. Undoing that step undoes this one too. */
  supersede(path: string, text: string): void {
    const draft = this.stage(text);
    this.steps.push({ run: () => renameSync(draft, join(this.root, path)), undo: () => {} });
  }

  remove(path: string): void {
    const [file, backup] = [join(this.root, path), this.spareName()];
    this.steps.push(move(file, backup));
    for (let folder = dirname(file); folder !== this.root; folder = dirname(folder)) this.maybeEmpty.add(folder);
  }

  /**
   * Exchanges a whole subfolder for one with these files, or for nothing. `entries` is all that the old one holds, and
   * absent if there is none.
   */
  exchange(path: string, entries: readonly string[] | undefined, files: ReadonlyMap<string, string>): void {
    const [folder, draft, backup] = [join(this.root, path), this.spareName(), this.spareName()];
    if (entries) {
      // Else the error would name the draft, which gets the same mode.
      accessSync(folder, constants.W_OK);
      const refuseNewcomers = (): void => {
        if (readdirSync(backup).every((name) => entries.includes(name))) return;
        throw new FolderError(`A file appeared in ${folder} during this run. Run the command again.`);
      };
      this.steps.push(move(folder, backup), { run: refuseNewcomers, undo: () => {} });
    }
    if (files.size === 0) return;
    mkdirSync(draft);
    if (entries) chmodSync(draft, statSync(folder).mode);
    for (const [name, text] of files) writeFileSync(`${draft}/${name}`, text);
    this.steps.push(move(draft, folder));
  }

  private complete<T>(prepare: (transaction: Transaction) => T): T {
    try {
      writeFileSync(join(this.lock.staging, '.gitignore'), '*\n');
      const result = prepare(this);
      withoutInterruption(() => this.commit());
      return result;
    } finally {
      this.close();
    }
  }

  private commit(): void {
    const done: Step[] = [];
    try {
      for (const step of this.steps) {
        this.lock.renew();
        step.run();
        done.push(step);
      }
    } catch (error) {
      for (const step of done.reverse()) step.undo();
      throw error;
    }
  }

  /** If the lock was lost, that is the cause of any other error, and the folder is no longer ours to tidy. */
  private close(): void {
    if (this.lock.isLost) {
      throw new FolderError(
        `This run stalled, and another took over ${this.root}. Run the command again if this one should win.`,
      );
    }
    removeIfEmpty(this.maybeEmpty);
    this.lock.release();
  }

  private makeFolder(folder: string): void {
    if (this.present.has(folder)) return;
    for (const made of makeFolders(folder)) this.maybeEmpty.add(made);
    this.present.add(folder);
  }

  private stage(text: string): string {
    const draft = this.spareName();
    writeFileSync(draft, text);
    return draft;
  }

  private spareName(): string {
    this.lock.renew();
    return join(this.lock.staging, String(this.staged++));
  }
}

function move(from: string, to: string): Step {
  return { run: () => renameSync(from, to), undo: () => renameSync(to, from) };
}

/** Makes a folder and those above it, and gives the ones that were missing. */
function makeFolders(folder: string): string[] {
  const first = mkdirSync(folder, { recursive: true });
  if (first === undefined) return [];
  const made: string[] = [];
  for (let path = folder; path !== dirname(first); path = dirname(path)) made.push(path);
  return made;
}

function removeIfEmpty(folders: Iterable<string>): void {
  for (const folder of [...folders].sort().reverse()) {
    if (readdirSync(folder).length === 0) rmdirSync(folder);
  }
}

/** A signal that has a listener cannot end synchronous code. One that arrives here is too late, and the run finishes. */
function withoutInterruption(work: () => void): void {
  const ignore = (): void => {};
  for (const signal of SIGNALS) process.on(signal, ignore);
  try {
    work();
  } finally {
    for (const signal of SIGNALS) process.off(signal, ignore);
  }
}
