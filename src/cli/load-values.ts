import type { GivenProp } from '../values/given';
import type { ValuesInput } from '../values/resolve';
import { parseSetFlag } from '../values/set-flag';
import { MAX_FILE_BYTES, readValuesFile, ValuesFile } from '../values/values-file';
import type { InputOptions } from './inputs';
import { EXIT, Failure, Io } from './io';
import { displayName, readInput } from './read-input';

const FLAGS: Readonly<Record<GivenProp, string>> = {
  kubeVersion: '--kube-version',
  hamiVersion: '--hami-version',
  release: '--release',
  namespace: '--namespace',
};

export async function loadValuesFile(path: string, io: Io): Promise<ValuesFile> {
  return readValuesFile(displayName(path), await readInput(path, MAX_FILE_BYTES, io));
}

function fromSetFlag(flag: '--set' | '--set-string', text: string): ValuesFile {
  const layers = parseSetFlag(flag, text);
  if (layers) return { layers, notices: [] };
  throw new Failure(
    EXIT.unusable,
    `${flag} ${text}: This is not key=value. Write a comma or a dot that is text as "\\," or "\\.".`,
  );
}

export function readsStandardInput({ values = [] }: InputOptions): boolean {
  return values.includes('-');
}

/** Reads the files and flags that describe an install, in Helm's order. */
export async function loadValues(options: InputOptions, io: Io): Promise<ValuesInput> {
  const { values = [], set = [], setString = [], allowUnknownKeys } = options;
  if (values.filter((path) => path === '-').length > 1) {
    throw new Failure(EXIT.unusable, 'Standard input can be read only once. Give "-f -" once.');
  }
  const files: ValuesFile[] = [];
  for (const path of values) files.push(await loadValuesFile(path, io));
  const given = Object.entries(FLAGS).flatMap(([prop, subject]) => {
    const text = options[prop as GivenProp];
    return text === undefined ? [] : [[prop, { subject, text }]];
  });
  return {
    files: [
      ...files,
      ...set.map((text) => fromSetFlag('--set', text)),
      ...setString.map((text) => fromSetFlag('--set-string', text)),
    ],
    given: Object.fromEntries(given),
    labels: FLAGS,
    allowUnknownKeys,
  };
}
