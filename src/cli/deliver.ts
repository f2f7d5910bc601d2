import { join } from 'node:path';
import { Command, RECORD } from '../output/folder/record';
import type { Difference, Files } from '../output/folder/survey';
import { checkFolder, writeFolder } from '../output/folder/write';
import { explainingFailure } from './folder-failure';
import { EXIT, Failure, Io } from './io';

export interface Destination {
  readonly output: string;
  readonly check?: boolean;
  /** The one subfolder that the files are for. Earlier output outside it stays. */
  readonly only?: string;
}

/** Writes files to the folder of `-o`. With `--check` it lists what is stale instead, and then ends the command. */
export function deliver(files: Files, command: Command, { output, check, only }: Destination, io: Io): void {
  const differences = explainingFailure(output, check ? 'read' : 'write', () =>
    (check ? checkFolder : writeFolder)(output, files, command, only),
  );
  if (differences.length === 0) return io.err(`${output} is up to date.\n`);
  if (!check) return io.err(`${output}: ${summary(differences)}.\n`);
  io.out(differences.map(({ path, state }) => `${state}: ${join(output, path)}\n`).join(''));
  throw new Failure(EXIT.wrong, `${output} is stale. Run the same command without --check.`);
}

function summary(differences: readonly Difference[]): string {
  const count = (wanted: Difference['state']): number =>
    differences.filter(({ path, state }) => state === wanted && path !== RECORD).length;
  return `${count('missing')} added, ${count('changed')} changed, ${count('obsolete')} removed`;
}
