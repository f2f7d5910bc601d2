import type { Path } from '../util/path';
import type { Primitive } from '../util/data';
import type { YamlNode } from '../yaml/node';
import type { Layer } from './layer';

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

/** Helm types only these, so that `--set tag=2.10` stays text. */
function typed(text: string): Primitive {
  if (/^(true|false|null)$/i.test(text)) return JSON.parse(text.toLowerCase()) as Primitive;
  return /^(0|-?[1-9]\d{0,14})$/.test(text) ? Number(text) : text;
}

function parsePath(key: string): Path | undefined {
  const path = split(key, '.').flatMap((segment) => {
    const [, name = '', indexes = ''] = /^((?:\\[^]|[^[\]\\])+)((?:\[\d+\])*)$/u.exec(segment) ?? [];
    return [unescape(name), ...(indexes.match(/\d+/g) ?? []).map(Number)];
  });
  return path.includes('') ? undefined : path;
}

export function assignment(source: string, key: string, value: string, asText: boolean): Layer | undefined {
  const scalar = (escaped: string): YamlNode => {
    const text = unescape(escaped);
    return { kind: 'scalar', line: 0, text, value: asText ? text : typed(text) };
  };
  const [, items] = /^\{(.*)\}$/s.exec(value) ?? [];
  const node: YamlNode =
    items === undefined
      ? scalar(value)
      : { kind: 'list', line: 0, items: items === '' ? [] : split(items, ',').map(scalar) };
  const path = parsePath(key);
  return path && { source, path, node };
}

/** Reads Helm's `a.b=1,c[0].d=x,e={f,g}`. Gives nothing if the text is not of that form. */
export function parseSetFlag(flag: '--set' | '--set-string', text: string): Layer[] | undefined {
  const layers = split(text.replace(/(?<!\\),$/, ''), ',').map((part) => {
    const [, key, value] = /^((?:\\[^]|[^=\\])+)=(.*)$/su.exec(part) ?? [];
    return key === undefined || value === undefined ? undefined : assignment(flag, key, value, flag === '--set-string');
  });
  return layers.every((layer) => layer !== undefined) ? layers : undefined;
}
