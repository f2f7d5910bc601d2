// Helm's --set flags, each as layers of values.
import type { Primitive } from '../util/data';
import type { Path } from '../util/path';
import { YamlError } from '../yaml/error';
import type { YamlNode } from '../yaml/node';
import { parseYaml } from '../yaml/parse';
import type { Layer } from './layer';

const NULL: YamlNode = { kind: 'scalar', line: 0, text: 'null', value: null };
const ASSIGNMENT = /^((?:\\[^]|[^=\\])+)=(.*)$/su;

export function stringNode(text: string): YamlNode {
  return { kind: 'scalar', line: 0, text, value: text };
}

/** Splits at a character that no backslash escapes and, for commas, that no `={...}` list encloses. */
function split(text: string, separator: string): string[] {
  const parts = [''];
  let inList = false;
  for (const [token] of text.matchAll(/\\?[^]/gu)) {
    if (token === '{' && /^(\\.|[^=\\])*=$/.test(parts.at(-1) ?? '')) inList = true;
    if (token === '}') inList = false;
    if (token === separator && !inList) parts.push('');
    else parts[parts.length - 1] += token;
  }
  return parts;
}

function unescape(text: string): string {
  return text.replace(/\\([^])/gu, '$1');
}

/** Helm types only these, so that `--set tag=2.10` stays a string. */
function typed(text: string): Primitive {
  if (/^(true|false|null)$/i.test(text)) return JSON.parse(text.toLowerCase()) as Primitive;
  return /^(0|([-+]\d|[1-9])\d{0,14})$/.test(text) ? Number(text) || 0 : text;
}

function parsePath(key: string): Path | undefined {
  const path = split(key, '.').flatMap((segment) => {
    const [, name = '', indexes = ''] = /^((?:\\[^]|[^[\]\\])+)((?:\[\d+\])*)$/u.exec(segment) ?? [];
    return [unescape(name), ...(indexes.match(/\d+/g) ?? []).map(Number)];
  });
  return path.includes('') ? undefined : path;
}

export function assignment(source: string, key: string, value: string, asString: boolean): Layer | undefined {
  const scalar = (escaped: string): YamlNode => {
    const text = unescape(escaped);
    return { kind: 'scalar', line: 0, text, value: asString ? text : typed(text) };
  };
  const [, items] = /^\{(.*)\}$/s.exec(value) ?? [];
  const node: YamlNode =
    items === undefined
      ? scalar(value)
      : { kind: 'list', line: 0, items: items === '' ? [] : split(items, ',').map(scalar) };
  const path = parsePath(key);
  return path && { source, path, node };
}

/** Reads `a.b=1,c[0].d=x,e={f,g}`. Gives nothing if the text is not of that form. */
export function parseSet(flag: '--set' | '--set-string' | '--set-file', text: string): Layer[] | undefined {
  if (text === '') return [];
  const layers = split(text.replace(/(?<!\\),$/, ''), ',').map((part) => {
    const [, key, value] = ASSIGNMENT.exec(part) ?? [];
    return key === undefined || value === undefined ? undefined : assignment(flag, key, value, flag !== '--set');
  });
  return layers.every((layer) => layer !== undefined) ? layers : undefined;
}

/** One `key=value`, in which a backslash or a comma means nothing special. */
export function parseSetLiteral(text: string): Layer[] | undefined {
  if (text === '') return [];
  const [, key = '', value = ''] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  const path = parsePath(key.replaceAll('\\', '\\\\'));
  return path && [{ source: '--set-literal', path, node: stringNode(value) }];
}

/** Reads `a.b={"c":1},d=[2]`, or a whole JSON object as Helm 4 does. */
export function parseSetJson(text: string): Layer[] | undefined {
  const source = '--set-json';
  if (text.trimStart().startsWith('{')) {
    const node = jsonNode(text);
    return node && [{ source, path: [], node }];
  }
  const layers: Layer[] = [];
  for (let rest = text; rest.trim() !== '';) {
    const [, key = '', values = ''] = ASSIGNMENT.exec(rest) ?? [];
    const end = endOfJson(values);
    const [path, node] = [parsePath(key), jsonNode(values.slice(0, end).trim() || 'null')];
    if (path === undefined || node === undefined) return undefined;
    // Unlike a file's map, this one replaces what earlier layers put there.
    if (node.kind === 'map') layers.push({ source, path, node: NULL });
    layers.push({ source, path, node });
    rest = values.slice(end + 1);
  }
  return layers;
}

/** The first comma outside any string, list or map. */
function endOfJson(text: string): number {
  let depth = 0;
  for (const { 0: token, index } of text.matchAll(/"(?:\\.|[^"\\])*"|[[\]{},]/g)) {
    if (token === '[' || token === '{') depth++;
    else if (token === ']' || token === '}') depth--;
    else if (token === ',' && depth === 0) return index;
  }
  return text.length;
}

function jsonNode(text: string): YamlNode | undefined {
  try {
    JSON.parse(text);
    return withoutLines(parseYaml(text, { allowDuplicateKeys: true })[0] ?? NULL);
  } catch (error) {
    if (error instanceof SyntaxError || error instanceof YamlError) return undefined;
    throw error;
  }
}

function withoutLines(node: YamlNode): YamlNode {
  if (node.kind === 'scalar') return { ...node, line: 0 };
  if (node.kind === 'list') return { kind: 'list', line: 0, items: node.items.map(withoutLines) };
  return { kind: 'map', line: 0, entries: new Map([...node.entries].map(([key, one]) => [key, withoutLines(one)])) };
}
