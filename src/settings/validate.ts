import * as z from 'zod/mini';
import type { Path } from '../util/path';
import { defined, isPlainObject, valueAt, without, isRecord } from '../util/data';
import { InvalidSettingsError, Report } from './report';
import type { Schema } from './schemas';
import { suggestionsFor } from './suggest';
import { fieldsOf, schemaAt } from './walk';

type Issue = z.core.$ZodIssue;

export interface Fault {
  readonly path: Path;
  readonly message: string;
  readonly unknownKey?: boolean;
}

/** Past this many, the input is not worth repairing to look for more. */
const MAX_FAULTS = 200;
const MAX_KEYS = 1000;
const MAX_ITEMS = 10_000;

const TYPE_NAMES: Readonly<Record<string, string>> = {
  string: 'text',
  number: 'a number',
  boolean: 'true or false',
  array: 'a list',
  object: 'a map',
  record: 'a map',
};

/**
 * Checks a value, and gives what is left of it without its faulty parts, so that the caller can go on and find the
 * faults that lie between settings in the same run.
 */
export function validate<T>(schema: Schema<T>, input: unknown): { value: T | undefined; faults: Fault[] } {
  const faults = unwritable(input, []);
  let rest = faults.reduce((value, { path }) => without(value, path), input);
  for (let first = true; rest !== undefined; first = false) {
    const result = z.safeParse(schema, rest, { error: expectation, jitless: true });
    if (result.success) return { value: result.data, faults };
    const found = result.error.issues.flatMap((issue) => describe(issue, schema, rest));
    if (found.length > MAX_FAULTS) return { value: undefined, faults: [...faults, ...found.slice(0, MAX_FAULTS)] };
    if (first) faults.push(...found);
    rest = found.reduceRight<unknown>((value, { path }) => without(value, path), rest);
  }
  return { value: undefined, faults };
}

/** Gives a construct's props as the schema reads them, or throws an `InvalidSettingsError` that lists every wrong one. */
export function validProps<T>(
  kind: string,
  construct: { node: { path: string } },
  schema: Schema<T>,
  props: unknown,
): T {
  const { value, faults } = validate(schema, defined(props ?? {}));
  if (value !== undefined && faults.length === 0) return value;
  const report = new Report();
  for (const { path, message } of faults) report.error(path, message);
  const lines = report.notices.map(({ subject, message }) => `\n  ${subject}: ${message}`);
  throw new InvalidSettingsError(
    report.notices,
    `Invalid props for ${kind} "${construct.node.path}":${lines.join('')}`,
  );
}

/**
 * Finds what cdk8s cannot write: the keys `constructor` and `__proto__` (zod would drop the second in silence), and
 * huge maps, on which it takes quadratic time.
 */
function unwritable(value: unknown, path: Path): Fault[] {
  const limit = Array.isArray(value) ? MAX_ITEMS : MAX_KEYS;
  if ((Array.isArray(value) || isPlainObject(value)) && Object.keys(value).length > limit) {
    return [{ path, message: `Has too many entries. Give at most ${limit}.` }];
  }
  if (Array.isArray(value)) return value.flatMap((item, index) => unwritable(item, [...path, index]));
  if (!isPlainObject(value)) return [];
  return Object.entries(value).flatMap(([key, child]) =>
    key === 'constructor' || key === '__proto__'
      ? [{ path: [...path, key], message: 'cdk8s cannot write this key. Give it a prefix, such as "example.com/".' }]
      : unwritable(child, [...path, key]),
  );
}

function expectation(issue: z.core.$ZodRawIssue): string {
  if (issue.code === 'invalid_value') return `one of ${issue.values.map((value) => JSON.stringify(value)).join(', ')}`;
  return (issue.code === 'invalid_type' && TYPE_NAMES[issue.expected]) || 'another value';
}

function describe(issue: Issue, root: Schema, input: unknown): Fault[] {
  const path = issue.path as Path;
  if (issue.code === 'unrecognized_keys') {
    const fields = fieldsOf(schemaAt(root, path));
    return issue.keys.map((key) => ({
      path: [...path, key],
      unknownKey: true,
      message: Object.hasOwn(fields, key)
        ? 'Belongs to another source. Remove it, or change the source.'
        : `Unknown key. ${adviceFor(key, fields)}`,
    }));
  }
  if (issue.code === 'invalid_union') {
    // If only one choice takes a map or a list like this one, the faults are inside it.
    const isOtherType = ({ code, path }: Issue): boolean => path.length === 0 && /^invalid_(type|value)$/.test(code);
    const [inner, another] = issue.errors.filter((issues) => !issues.some(isOtherType));
    if (inner && !another && typeof valueAt(input, path) === 'object') {
      return inner.flatMap((each) => describe({ ...each, path: [...path, ...each.path] }, root, input));
    }
  }
  if (issue.code === 'invalid_key')
    return [{ path, message: `This key is not valid. Give ${issue.issues[0]?.message}.` }];
  if (issue.code === 'custom' && issue.params?.['sentence']) return [{ path, message: issue.message }];
  return [{ path, message: `${complaint(valueAt(input, path))} Give ${issue.message}.` }];
}

function adviceFor(key: string, fields: Readonly<Record<string, Schema>>): string {
  const suggestions = suggestionsFor(key, fields);
  if (suggestions.length > 0) return `Did you mean "${suggestions.join('" or "')}"?`;
  return `Remove it, or write one of ${Object.keys(fields).sort().join(', ')}.`;
}

function complaint(value: unknown): string {
  if (value === undefined) return 'Is missing.';
  if (Array.isArray(value)) return 'This list is not valid here.';
  if (isRecord(value)) return 'This map is not valid here.';
  if (typeof value !== 'string') return `${String(value)} is not valid.`;
  return `${JSON.stringify(value.length > 60 ? `${value.slice(0, 60)}...` : value)} is not valid.`;
}
