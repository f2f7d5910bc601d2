import { randomUUID } from 'node:crypto';
import { existsSync, lstatSync, mkdirSync, readdirSync, renameSync, rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';

const LOCK = '.cdk8s-hami-lock';
const STAGING = '.cdk8s-hami-staging-';
/** A lock that was not renewed for this long is taken to be that of a killed run. */
const LEASE_MS = 5000;
const POLL_MS = 25;

/**
 * One run's exclusive hold on a folder. The lock is a subfolder, since `mkdir` is atomic on every file system, and
 * owes nothing to process ids, which containers share.
 *
 * A run that was only paused must do no harm when it wakes after its lease. So a run changes files only by renaming
 * them into or out of its own staging folder, and whoever gets the lock first takes all other staging folders away.
 */
export class FolderLock {
  readonly staging: string;
  private readonly path: string;

  /** Waits for as long as another run renews the lock. */
  constructor(root: string) {
    this.path = join(root, LOCK);
    this.staging = join(root, STAGING + randomUUID());
    while (!this.tryLock()) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, POLL_MS);
    try {
      mkdirSync(this.staging);
      for (const name of readdirSync(root)) {
        const other = join(root, name);
        if (!name.startsWith(STAGING) || other === this.staging) continue;
        succeedsUnless('ENOENT', () => renameSync(other, join(this.staging, name)));
      }
    } catch (error) {
      this.release();
      throw error;
    }
  }

  /** Another run has taken over. */
  get isLost(): boolean {
    return !existsSync(this.staging);
  }

  renew(): void {
    const now = new Date();
    succeedsUnless('ENOENT', () => utimesSync(this.path, now, now));
  }

  release(): void {
    for (const path of [this.staging, this.path]) rmSync(path, { recursive: true, force: true });
  }

  private tryLock(): boolean {
    const renewed = lstatSync(this.path, { throwIfNoEntry: false })?.mtimeMs;
    // A time far in the future comes from a clock that was wrong.
    if (renewed !== undefined && Math.abs(Date.now() - renewed) > LEASE_MS) {
      rmSync(this.path, { recursive: true, force: true });
    }
    return succeedsUnless('EEXIST', () => mkdirSync(this.path));
  }
}

/** False if the work fails with this code, which another run can cause at any moment. */
function succeedsUnless(code: string, work: () => void): boolean {
  try {
    work();
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === code) return false;
    throw error;
  }
}
