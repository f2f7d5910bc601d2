import { FolderError } from '../output/folder/error';
import { EXIT, Failure } from './io';
import { describeSystemError } from './read-input';

/** Does some work on an output folder. If that fails, the command ends with one line. */
export function explainingFailure<T>(folder: string, verb: 'read' | 'write', work: () => T): T {
  try {
    return work();
  } catch (error) {
    if (error instanceof FolderError) throw new Failure(EXIT.unusable, error.message);
    const { syscall, path = folder } = error as NodeJS.ErrnoException;
    if (syscall === undefined) throw error;
    throw new Failure(
      EXIT.unusable,
      `Cannot ${verb} ${folder}: ${describeSystemError(error)} (${syscall} ${path}). Fix that, or give another folder.`,
    );
  }
}
