import {
  accessSync,
  chmodSync,
  constants,
  copyFileSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmdirSync,
  rmSync,
  statSync,
  unlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { FolderError } from './error';

const STAGING = '.cdk8s-hami-staging-';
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
  private readonly root: string;
  private readonly staging: string;
  private readonly steps: Step[] = [];
  /** Folders to remove at the end if they are empty then. */
  private readonly maybeEmpty = new Set<string>();
  private readonly present = new Set<string>();
  private staged = 0;

  private constructor(folder: string) {
    this.root = resolve(folder);
    this.staging = join(this.root, `${STAGING}${process.pid}`);
  }

  /** Commits what `prepare` asks for. Throws if another run is writing to the folder. */
  static run<T>(folder: string, prepare: (transaction: Transaction) => T): T {
    const transaction = new Transaction(folder);
    try {
      transaction.open();
      const result = prepare(transaction);
      withoutInterruption(() => transaction.commit());
      return result;
    } finally {
      transaction.close();
    }
  }

  create(path: string, text: string): void {
    const [file, draft] = [join(this.root, path), this.stage(text)];
    this.steps.push({
      run: () => {
        this.makeFolder(dirname(file));
        renameSync(draft, file);
      },
      undo: () => unlinkSync(file),
    });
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

  /** A staging folder is also its run's lock. That of a run that was killed is cleared away. */
  private open(): void {
    this.makeFolder(this.root);
    rmSync(this.staging, { recursive: true, force: true });
    mkdirSync(this.staging);
    this.present.add(this.staging);
    writeFileSync(join(this.staging, '.gitignore'), '*\n');
    for (const name of readdirSync(this.root)) {
      const [other, pid] = [join(this.root, name), name.slice(STAGING.length)];
      if (!name.startsWith(STAGING) || !/^[1-9]\d*$/.test(pid) || other === this.staging) continue;
      if (isRunning(Number(pid))) {
        throw new FolderError(`Process ${pid} is writing to ${this.root}. Wait for it. If it is not, delete ${other}.`);
      }
      rmSync(other, { recursive: true, force: true });
    }
  }

  private commit(): void {
    const done: Step[] = [];
    try {
      for (const step of this.steps) {
        step.run();
        done.push(step);
      }
    } catch (error) {
      for (const step of done.reverse()) step.undo();
      throw error;
    }
  }

  private close(): void {
    if (this.present.has(this.staging)) rmSync(this.staging, { recursive: true, force: true });
    for (const folder of [...this.maybeEmpty].sort().reverse()) {
      if (readdirSync(folder).length === 0) rmdirSync(folder);
    }
  }

  private makeFolder(folder: string): void {
    if (this.present.has(folder)) return;
    const first = mkdirSync(folder, { recursive: true });
    this.present.add(folder);
    if (first === undefined) return;
    for (let made = folder; made !== dirname(first); made = dirname(made)) this.maybeEmpty.add(made);
  }

  private stage(text: string): string {
    const draft = this.spareName();
    writeFileSync(draft, text);
    return draft;
  }

  private spareName(): string {
    return join(this.staging, String(this.staged++));
  }
}

function move(from: string, to: string): Step {
  return { run: () => renameSync(from, to), undo: () => renameSync(to, from) };
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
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
