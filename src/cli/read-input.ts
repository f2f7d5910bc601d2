import { closeSync, openSync, readSync } from 'node:fs';
import { getSystemErrorMap } from 'node:util';
import { EXIT, Failure, Io } from './io';

export function displayName(path: string): string {
  return path === '-' ? '<stdin>' : path;
}

/** The system's words for a failed file operation, such as "no such file or directory". */
export function describeSystemError(error: unknown): string {
  const { errno, message } = error as NodeJS.ErrnoException;
  return getSystemErrorMap().get(errno ?? 0)?.[1] ?? message;
}

/** Node's file streams take longer to load than a values file takes to read and parse. */
function* chunksOf(path: string): Iterable<Uint8Array> {
  const [file, buffer] = [openSync(path, 'r'), Buffer.allocUnsafe(2 ** 16)];
  try {
    for (let size; (size = readSync(file, buffer)) > 0;) yield Buffer.from(buffer.subarray(0, size));
  } finally {
    closeSync(file);
  }
}

/** Reads a file, or standard input for `-`. It stops just past the limit, so the caller can refuse at once. */
export async function readInput(path: string, limit: number, io: Io): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  try {
    for await (const chunk of path === '-' ? io.stdin() : chunksOf(path)) {
      chunks.push(chunk);
      size += chunk.length;
      if (size > limit) break;
    }
  } catch (error) {
    if (error instanceof Failure) throw error;
    throw new Failure(
      EXIT.unusable,
      `Cannot read ${displayName(path)}: ${describeSystemError(error)}. Check the path.`,
    );
  }
  return Buffer.concat(chunks);
}
