// The record of the files that we wrote. Users commit it, so its format is kept for ever: see docs/gitops.md.
import { existsSync, lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isRecord, unique } from '../../util/data';
import { FolderError } from './error';

/** Without an extension, so that no tool takes it for a manifest. */
export const RECORD = '.cdk8s-hami-files';
const VERSION = 1;

/** Who owns a folder. One command's output must not remove another's. */
export type Command = 'synth' | 'synth --fleet' | 'chart';

export function formatRecord(command: Command, paths: Iterable<string>): string {
  return `${JSON.stringify({ version: VERSION, command, files: [...new Set(paths)].sort() }, undefined, 2)}\n`;
}

/** Whether a path stays inside its folder, and clear of Git's files and of our bookkeeping. */
export function isInside(path: unknown): path is string {
  return typeof path === 'string' && !/[\\\0]|(^|\/)(\.{0,2}|\.git|\.cdk8s-hami-[^/]*)(\/|$)/i.test(path);
}

/** The paths that an earlier run wrote, or nothing if there was none. */
export function readRecord(folder: string, command: Command): ReadonlySet<string> | undefined {
  const record = parseRecord(folder);
  if (record !== undefined && record.owner !== command) {
    throw new FolderError(
      `${folder} holds the output of "${record.owner}", which "${command}" would remove. Give another folder, or empty this one.`,
    );
  }
  return record && new Set(record.files);
}

/** The clusters that `synth --fleet` wrote to a folder. Nothing for any other path. */
export function recordedClusters(path: string): string[] | undefined {
  const record = existsSync(join(path, RECORD)) ? parseRecord(path) : undefined;
  if (record?.owner !== ('synth --fleet' satisfies Command)) return undefined;
  return unique(record.files.map((file) => file.replace(/\/.*/s, '')));
}

function parseRecord(folder: string): { owner: string; files: string[] } | undefined {
  const file = join(folder, RECORD);
  const stats = lstatSync(file, { throwIfNoEntry: false });
  if (stats === undefined) return undefined;
  const record = stats.isFile() ? parseJson(readFileSync(file, 'utf8')) : undefined;
  const { version, command: owner, files } = isRecord(record) ? record : ({} as Record<string, unknown>);
  if (typeof version === 'number' && version > VERSION) {
    throw new FolderError(`${file} was written by a later cdk8s-hami. Upgrade this one.`);
  }
  if (version !== VERSION || typeof owner !== 'string' || !Array.isArray(files) || !files.every(isInside)) {
    throw new FolderError(
      `${file} is damaged, so it is not known which files were generated. Restore it, or delete it and those files.`,
    );
  }
  return { owner, files };
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
