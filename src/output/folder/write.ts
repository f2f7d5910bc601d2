import { statSync } from 'node:fs';
import { join } from 'node:path';
import { nameSome } from '../../checks/report/text';
import { FolderError } from './error';
import { Command, formatRecord, RECORD } from './record';
import { topFolderOf, wholeSubfolders } from './subfolders';
import { Difference, Files, survey } from './survey';
import { Transaction } from './transaction';

const MAX_NAMED = 5;

/** How a folder differs from what `writeFolder` would leave. It writes nothing. */
export function checkFolder(folder: string, files: Files, command: Command, only?: string): readonly Difference[] {
  requireFolder(folder);
  return survey(folder, files, command, only).differences;
}

/**
 * Makes a folder hold these files, and tells what differed. It replaces and removes only files that it wrote earlier,
 * and a failure leaves the folder as it was. With `only`, it leaves what it wrote outside that subfolder too. Throws a
 * `FolderError`, or the system's error.
 */
export function writeFolder(folder: string, files: Files, command: Command, only?: string): readonly Difference[] {
  requireFolder(folder);
  return Transaction.run(folder, (transaction) => {
    const { recorded, record, differences } = survey(folder, files, command, only);
    refuseForeign(folder, differences);
    const recordChanges = differences.some(({ path }) => path === RECORD);
    if (recordChanges) {
      // Old and new together, so that whenever this run dies, the next knows every file that is ours.
      if (recorded) transaction.replace(RECORD, formatRecord(command, [...recorded, ...files.keys()]));
      else transaction.create(RECORD, record);
    }
    const exchanged = new Set<string>();
    for (const { path, entries, wanted } of wholeSubfolders(folder, files, recorded, differences)) {
      transaction.exchange(path, entries, wanted);
      exchanged.add(path);
    }
    for (const { path, state } of differences) {
      if (path === RECORD || exchanged.has(topFolderOf(path))) continue;
      const text = files.get(path);
      if (state !== 'missing') transaction.remove(path);
      if (text !== undefined) transaction.create(path, text);
    }
    if (recordChanges && recorded) transaction.supersede(RECORD, record);
    return differences;
  });
}

function requireFolder(folder: string): void {
  if (folder === '') throw new FolderError("The folder's name is empty. Give one, or . for the working folder.");
  if (statSync(folder, { throwIfNoEntry: false })?.isDirectory() === false) {
    throw new FolderError(`${folder} is not a folder. Give a folder, or a new name.`);
  }
}

function refuseForeign(folder: string, differences: readonly Difference[]): void {
  const foreign = differences.filter(({ state }) => state === 'foreign').map(({ path }) => join(folder, path));
  if (foreign.length === 0) return;
  const them = foreign.length > 1 ? 'them' : 'it';
  throw new FolderError(
    `cdk8s-hami did not write ${nameSome(foreign, MAX_NAMED)}, and will not overwrite ${them}. ` +
      `Move ${them} away, or give another folder.`,
  );
}
