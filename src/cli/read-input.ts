import { createReadStream } from 'node:fs';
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

/** Reads a file, or standard input for `-`. It stops just past the limit, so the caller can refuse at once. */
export async function readInput(path: string, limit: number, io: Io): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  try {
    const stream: AsyncIterable<Uint8Array> = path === '-' ? io.stdin() : createReadStream(path);
    for await (const chunk of stream) {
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
