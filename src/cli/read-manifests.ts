import { Documents } from '../manifest/documents';
import { manifestFiles } from '../manifest/files';
import { decodeText } from '../yaml/decode';
import { YamlError } from '../yaml/error';
import { EXIT, Failure, Io } from './io';
import { describeSystemError, displayName, readInput } from './read-input';

/** For all the files of one run together. */
export const MAX_MANIFEST_MIB = 128;

/** Reads files, folders and `-`. No objects at all is a failure, so that a render that failed cannot pass. */
export async function readManifests(paths: readonly string[], io: Io): Promise<Documents> {
  const documents = new Documents();
  let room = MAX_MANIFEST_MIB * 2 ** 20;
  for (const path of new Set(paths.flatMap(filesAt))) {
    const bytes = await readInput(path, room, io);
    room -= bytes.length;
    if (room < 0) {
      const message = `${displayName(path)} takes the input past ${MAX_MANIFEST_MIB} MiB. Check less in one run: fewer files, or fewer kinds or namespaces of a cluster.`;
      throw new Failure(EXIT.unusable, message);
    }
    const before = documents.objects.length;
    parseInto(documents, displayName(path), bytes);
    if (path === '-' && !holdsObjects(documents.objects.slice(before))) throw noObjects([path]);
  }
  if (!holdsObjects(documents.objects)) throw noObjects(paths);
  return documents;
}

export function filesAt(path: string): string[] {
  try {
    return path === '-' ? [path] : manifestFiles(path);
  } catch (error) {
    const culprit = (error as NodeJS.ErrnoException).path ?? path;
    throw new Failure(EXIT.unusable, `Cannot read ${culprit}: ${describeSystemError(error)}. Check the path.`);
  }
}

function parseInto(documents: Documents, file: string, bytes: Uint8Array): void {
  let text = '';
  try {
    text = decodeText(bytes);
    documents.add(file, text);
  } catch (error) {
    if (!(error instanceof YamlError)) throw error;
    const { line, message } = error;
    if (!line) throw new Failure(EXIT.unusable, `${file}: ${message}`);
    // A parser's words may quote a password.
    const cause = /\bkind["']?:\s*["']?Secret\b/.test(documentAround(text, line))
      ? 'This document holds a Secret and is not valid YAML. Check the indentation and quotes.'
      : message;
    throw new Failure(EXIT.unusable, `${file}:${line}: ${cause}`);
  }
}

function documentAround(text: string, line: number): string {
  let linesSeen = 0;
  for (const document of text.split(/\n(?=---)/)) {
    linesSeen += document.split('\n').length;
    if (linesSeen >= line) return document;
  }
  return text;
}

function holdsObjects(objects: readonly unknown[]): boolean {
  return objects.some((object) => typeof (object as { kind?: unknown }).kind === 'string');
}

function noObjects(paths: readonly string[]): Failure {
  const names = paths.map(displayName).join(', ');
  return new Failure(
    EXIT.unusable,
    `No Kubernetes objects in ${names}. Look for an error in the step that renders them.`,
  );
}
