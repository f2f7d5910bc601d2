import { isPlainObject } from '../util/data';
import { isAlwaysQuoted, needsQuotes, writeYamlByLibrary } from './quote';

/**
 * One YAML document that YAML 1.1 and 1.2 readers understand alike. The library would take half of a fleet's time,
 * so maps, lists and simple scalars are laid out here, and only the other entries go to it.
 */
export function writeYaml(value: unknown): string {
  return isBlock(value) ? blockText(value, '', '') : writeYamlByLibrary(value);
}

/** A line of printable ASCII. What starts as a document marker or a rare number does is left out. */
const SIMPLE = /^(?!---|%|[-+]?\.|0[xo])[ -~]*$/;
/** What would be read as YAML's own syntax. */
const SYNTAX = /^[,[\]{}#&*!|>'"@`]|^[?-]( |$)|: | #|[: ]$/;
const MAX_SIMPLE_KEY_LENGTH = 500;
/** Manifests say the same few hundred things again and again. */
const spelt = new Map<string, string>();
const MAX_SPELT = 10_000;

function inline(value: unknown): string | undefined {
  if (typeof value === 'string') return spell(value);
  if (typeof value === 'boolean' || (Number.isSafeInteger(value) && !Object.is(value, -0))) return String(value);
  if (isAlwaysQuoted(value)) return SIMPLE.test(value.value) ? JSON.stringify(value.value) : undefined;
  return isCollection(value) && Object.keys(value).length === 0 ? JSON.stringify(value) : undefined;
}

function spell(value: string): string | undefined {
  let text = spelt.get(value);
  if (text === undefined && SIMPLE.test(value)) {
    if (needsQuotes(value)) text = JSON.stringify(value);
    else if (!SYNTAX.test(value)) text = value;
    else text = value.includes('"') && !value.includes("'") ? `'${value}'` : JSON.stringify(value);
    if (spelt.size === MAX_SPELT) spelt.clear();
    spelt.set(value, text);
  }
  return text;
}

/** Lines of printable ASCII that need no indicator as a literal block. */
function isSimpleFile(value: unknown): value is string {
  return typeof value === 'string' && value.endsWith('\n') && /^[a-z{][\n -~]*[!-~]\n$/i.test(value);
}

function indented(text: string, indent: string): string {
  return text.replace(/\n(?=[^\n])/g, `\n${indent}`);
}

/** A list or a map of data, as opposed to an instance of a class. */
function isCollection(value: unknown): value is object {
  return Array.isArray(value) || isPlainObject(value);
}

/** Whether this takes lines of its own. */
function isBlock(value: unknown): value is object {
  if (Array.isArray(value)) return value.some((item) => item !== undefined);
  if (isPlainObject(value)) for (const key in value) if (value[key] !== undefined) return true;
  return false;
}

/** `lead` stands before the first line, and `indent` before the others. */
function blockText(block: object, lead: string, indent: string): string {
  const deeper = `${indent}  `;
  let lines = '';
  if (Array.isArray(block)) {
    for (const item of block as unknown[]) {
      lines += lead + itemText(item, indent, deeper);
      lead = indent;
    }
    return lines;
  }
  for (const name of Object.keys(block)) {
    const value = (block as Record<string, unknown>)[name];
    if (value === undefined) continue;
    lines += lead + entryText(name, value, indent, deeper);
    lead = indent;
  }
  return lines;
}

function itemText(item: unknown, indent: string, deeper: string): string {
  if (isBlock(item)) return blockText(item, '- ', deeper);
  const text = inline(item);
  return text === undefined ? entryByLibrary([item], indent) : `- ${text}\n`;
}

function entryText(name: string, value: unknown, indent: string, deeper: string): string {
  const key = name.length > MAX_SIMPLE_KEY_LENGTH ? undefined : spell(name);
  if (key === undefined) return entryByLibrary({ [name]: value }, indent);
  if (isBlock(value)) return blockText(value, `${key}:\n${deeper}`, deeper);
  if (isSimpleFile(value)) return `${key}: |\n${deeper}${indented(value, deeper)}`;
  const text = inline(value);
  return text === undefined ? entryByLibrary({ [name]: value }, indent) : `${key}: ${text}\n`;
}

/** The library takes more care in the first column, so it must see an indented entry as indented. */
function entryByLibrary(entry: object, indent: string): string {
  if (indent === '') return writeYamlByLibrary(entry);
  const text = writeYamlByLibrary({ a: entry }).slice('a:\n  '.length);
  return text.replaceAll('\n  ', `\n${indent}`);
}
