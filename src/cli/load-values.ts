import { existsSync } from 'node:fs';
import type { GivenProp } from '../values/given';
import type { Layer } from '../values/layer';
import type { ValuesInput } from '../values/resolve';
import { parseSet, parseSetJson, parseSetLiteral, stringNode } from '../values/set-flag';
import { decodeFile, MAX_FILE_BYTES, readValuesFile, ValuesFile } from '../values/values-file';
import { YamlError } from '../yaml/error';
import type { YamlNode } from '../yaml/node';
import type { InputOptions } from './inputs';
import { EXIT, Failure, Io } from './io';
import { displayName, readInput } from './read-input';

const FLAGS: Readonly<Record<GivenProp, string>> = {
  kubeVersion: '--kube-version',
  hamiVersion: '--hami-version',
  release: '--release',
  namespace: '--namespace',
};

const ESCAPES = 'Write a comma or a dot that is part of a key or value as "\\," or "\\.".';

export async function loadValuesFile(path: string, io: Io): Promise<ValuesFile> {
  return readValuesFile(displayName(path), await readInput(path, MAX_FILE_BYTES, io));
}

/** `-f a,b` names two files, with CSV's quotes as in Helm, unless one file has that very name. */
function splitPaths(text: string): string[] {
  if (existsSync(text)) return [text];
  return [...text.matchAll(/(?<=^|,)(?:"((?:[^"]|"")*)"(?=,|$)|[^,]*)/g)].map(
    ([whole, quoted]) => quoted?.replaceAll('""', '"') ?? whole,
  );
}

function layersOf(
  flag: string,
  texts: readonly string[] = [],
  parse: (text: string) => Layer[] | undefined,
  form: string,
): Layer[] {
  return texts.flatMap((text) => {
    const layers = parse(text);
    if (layers === undefined) throw new Failure(EXIT.unusable, `${flag} ${text}: This is not ${form}`);
    return layers;
  });
}

/** Reads the files and flags that describe an install. */
export async function loadValues(options: InputOptions, io: Io): Promise<ValuesInput> {
  const files: ValuesFile[] = [];
  for (const path of options.values?.flatMap(splitPaths) ?? []) files.push(await loadValuesFile(path, io));
  const pairs = (flag: Parameters<typeof parseSet>[0], texts: readonly string[] | undefined): Layer[] =>
    layersOf(flag, texts, (text) => parseSet(flag, text), `key=value. ${ESCAPES}`);
  const fromFiles: Layer[] = [];
  for (const layer of pairs('--set-file', options.setFile)) {
    fromFiles.push({ ...layer, node: await withContents(layer.node, io) });
  }
  // Helm applies the kinds of flag in this order, wherever they stand on the command line.
  const layers = [
    ...layersOf('--set-json', options.setJson, parseSetJson, 'key=JSON. Put strings in double quotes.'),
    ...pairs('--set', options.set),
    ...pairs('--set-string', options.setString),
    ...fromFiles,
    ...layersOf('--set-literal', options.setLiteral, parseSetLiteral, 'key=value.'),
  ];
  const given = Object.entries(FLAGS).flatMap(([prop, subject]) => {
    const text = options[prop as GivenProp];
    return text === undefined ? [] : [[prop, { subject, text }]];
  });
  return {
    files: [...files, { layers, notices: [] }],
    given: Object.fromEntries(given),
    labels: FLAGS,
    allowUnknownKeys: options.allowUnknownKeys,
  };
}

/** Replaces each path of `--set-file` with what the file holds. */
async function withContents(node: YamlNode, io: Io): Promise<YamlNode> {
  if (node.kind === 'list') {
    return { ...node, items: await Promise.all(node.items.map((item) => withContents(item, io))) };
  }
  if (node.kind !== 'scalar' || node.text === '') return node;
  const bytes = await readInput(node.text, MAX_FILE_BYTES, io);
  try {
    return stringNode(decodeFile(bytes));
  } catch (error) {
    throw error instanceof YamlError
      ? new Failure(EXIT.unusable, `${displayName(node.text)}: ${error.message}`)
      : error;
  }
}
