import { isRecord } from '../util/data';
import { isAlwaysQuoted, needsQuotes, writeYamlByLibrary } from './quote';

/**
 * One YAML document that YAML 1.1 and 1.2 readers understand alike. The library would take half of a fleet's time,
 * so maps, lists and simple scalars are laid out here, and only the other entries go to it.
 */
export function writeYaml(value: unknown): string {
  if (!isBlock(value)) return writeYamlByLibrary(value);
  const lines: string[] = [];
  addBlock(lines, value, '', '');
  return lines.join('');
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
  return isCollection(value) && isEmpty(value) ? JSON.stringify(value) : undefined;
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

function isEmpty(collection: object): boolean {
  return (Array.isArray(collection) ? collection : Object.keys(collection)).length === 0;
}

/** Lines of printable ASCII that need no indicator as a literal block. */
function isSimpleFile(value: unknown): value is string {
  return typeof value === 'string' && /^[a-z{][\n -~]*[!-~]\n$/i.test(value);
}

function indented(text: string, indent: string): string {
  return text.replace(/\n(?=[^\n])/g, `\n${indent}`);
}

/** A list or a map of data, as opposed to an instance of a class. */
function isCollection(value: unknown): value is object {
  return Array.isArray(value) || (isRecord(value) && value.constructor?.name === 'Object');
}

/** Whether this takes lines of its own. */
function isBlock(value: unknown): value is object {
  return isCollection(value) && Object.values(value).some((child) => child !== undefined);
}

/** `lead` stands before the first line, and `indent` before the others. */
function addBlock(lines: string[], block: object, lead: string, indent: string): void {
  const deeper = `${indent}  `;
  if (Array.isArray(block)) {
    for (const item of block as unknown[]) {
      const text = inline(item);
      if (text !== undefined) lines.push(`${lead}- ${text}\n`);
      else if (isBlock(item)) addBlock(lines, item, `${lead}- `, deeper);
      else lines.push(lead + entryByLibrary([item], indent));
      lead = indent;
    }
    return;
  }
  for (const name of Object.keys(block)) {
    const value: unknown = Reflect.get(block, name);
    if (value === undefined) continue;
    const key = name.length > MAX_SIMPLE_KEY_LENGTH ? undefined : spell(name);
    const text = inline(value);
    if (key !== undefined && text !== undefined) lines.push(`${lead}${key}: ${text}\n`);
    else if (key !== undefined && isBlock(value)) addBlock(lines, value, `${lead}${key}:\n${deeper}`, deeper);
    else if (key !== undefined && isSimpleFile(value))
      lines.push(`${lead}${key}: |\n`, deeper, indented(value, deeper));
    else lines.push(lead + entryByLibrary({ [name]: value }, indent));
    lead = indent;
  }
}

/** The library takes more care in the first column, so it must see an indented entry as indented. */
function entryByLibrary(entry: object, indent: string): string {
  if (indent === '') return writeYamlByLibrary(entry);
  const text = writeYamlByLibrary({ a: entry }).slice('a:\n  '.length);
  return text.replaceAll('\n  ', `\n${indent}`);
}
