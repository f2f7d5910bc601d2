import * as z from 'zod/mini';
import { DNS_NAME, KEY_NAME, whole } from '../manifest/syntax';
import { isRecord } from '../util/data';
import { memoize, remember } from '../util/maps';
import { parseBindAddress } from '../util/addresses';
import type { Plain } from './kubernetes-types';

/** Checks a value, and gives a `T`. */
export type Schema<T = unknown> = z.ZodMiniType<T>;

/** One schema for each prop of `T`, so that the compiler notices a prop without validation. */
export type Fields<T> = { readonly [Key in keyof T]-?: Schema<Plain<Exclude<T[Key], undefined>>> };

/** Many fields share a schema, and making one takes long enough to show in a short run. */
export const optional = memoize((schema: Schema): Schema => z.optional(schema));

/** An object that refuses unknown keys. All but the required ones may be left out. */
export function object<T>(fields: Fields<T>, required: readonly (keyof T)[] = []): Schema<Plain<T>> {
  const entries = Object.entries<Schema>(fields).map(([key, schema]) => [
    key,
    required.includes(key as keyof T) ? schema : optional(schema),
  ]);
  return z.strictObject(Object.fromEntries(entries)) as Schema as Schema<Plain<T>>;
}

/** Says what to give in place of a value of the wrong type, and leaves the schema's other messages as they are. */
export function expecting(expected: string): { error: z.core.$ZodErrorMap } {
  return { error: ({ code }) => (code === 'invalid_type' ? expected : undefined) };
}

/** Takes a shorter way to write a value. */
export function shorthand<T>(expand: (value: unknown) => unknown, schema: Schema<T>): Schema<T> {
  return z.pipe(z.transform(expand), schema);
}

/** A part that is switched on by `true`, or by being there. */
export function optIn<T>(schema: Schema<T>): Schema<T> {
  return shorthand((value) => {
    if (typeof value === 'boolean') return { enabled: value };
    return isRecord(value) ? { ...value, enabled: value['enabled'] ?? true } : value;
  }, schema);
}

/** One choice or several, which may be written with commas. */
export function choices<Choice extends string>(...options: Choice[]): Schema<readonly Choice[]> {
  return shorthand(
    (value) => (typeof value === 'string' ? value.split(',').map((item) => item.trim()) : value),
    nonEmptyList(z.enum(options)),
  );
}

export function nonEmptyList<T>(item: Schema<T>): Schema<readonly T[]> {
  return z.array(item).check(z.minLength(1, 'a list with at least one item'));
}

/** Text that passes a test. Like every message here, `expected` completes the sentence "Give ...". */
export function text(test: RegExp | ((value: string) => boolean), expected: string): Schema<string> {
  const passes = test instanceof RegExp ? (value: string): boolean => test.test(value) : test;
  return z.string(expected).check(z.refine(passes, expected));
}

const integers = new Map<string, Schema<number>>();

export function integer(min: number, max = 2 ** 31 - 1): Schema<number> {
  const expected = max >= 2 ** 31 - 1 ? `a whole number, ${min} or more` : `a whole number from ${min} to ${max}`;
  return remember(integers, `${min} ${max}`, () =>
    z.number(expected).check(z.refine((n) => Number.isInteger(n) && n >= min && n <= max, expected)),
  );
}

/** Text, or a number that is not negative. */
export function numberOr(pattern: RegExp, expected: string): Schema<number | string> {
  return z.union([z.number(), z.string()], expected).check(z.refine((value) => pattern.test(String(value)), expected));
}

const SUBDOMAIN = new RegExp(whole(DNS_NAME));
const NAME_PART = new RegExp(whole(KEY_NAME));

export const isSubdomain = (value: string): boolean => value.length <= 253 && SUBDOMAIN.test(value);

function isQualifiedName(value: string): boolean {
  const slash = value.indexOf('/');
  return NAME_PART.test(value.slice(slash + 1)) && (slash < 0 || isSubdomain(value.slice(0, slash)));
}

function isHttpsUrl(value: string): boolean {
  if (!/^https:\/\/[^\s@?#\\]+$/.test(value) || !URL.canParse(value)) return false;
  const { hostname } = new URL(value);
  return hostname.startsWith('[') || isSubdomain(hostname);
}

export const boolean = z.boolean();
export const anyText = z.string();
/** A ConfigMap holds at most 1 MiB. */
export const fileText = text((value) => Buffer.byteLength(value) < 2 ** 20, 'text of less than 1 MiB');
export const someText = text(/\S/, 'some text');
export const port = integer(1, 65535);
export const positive = z.number().check(z.gt(0, 'a number above 0'));
export const countOrPercent = shorthand(
  // Kubernetes reads any text here as a percentage.
  (value) => (typeof value === 'string' && /^\d+$/.test(value) ? Number(value) : value),
  numberOr(/^(\d+|(100|\d?\d)%)$/, 'a count, or a percentage such as "50%"').check(
    z.refine((value) => typeof value !== 'number' || value < 2 ** 31, 'a count of 32 bits'),
  ),
);

const NAME = 'a name of lower-case letters, digits, "-" and "."';
export const objectName = text(isSubdomain, NAME);
export const objectNameOrEmpty = text((value) => value === '' || isSubdomain(value), NAME);
export const dnsLabel = text(
  (value) => value.length <= 63 && !value.includes('.') && isSubdomain(value),
  'a name of at most 63 lower-case letters, digits and "-"',
);
const KEY = 'a key such as "team" or "example.com/team"';
export const labelKey = text(isQualifiedName, KEY);
export const labelValue = text(
  (value) => value === '' || NAME_PART.test(value),
  'text of at most 63 letters, digits, "-", "_" and ".", with a letter or digit at each end',
);
export const labels = z.record(labelKey, labelValue);
export const annotations = z.record(
  text((key) => isQualifiedName(key.toLowerCase()), KEY),
  anyText,
);
export const resourceName = text(
  (value) => isQualifiedName(value) && value.includes('/') && !/kubernetes\.io\/|^requests\./.test(value),
  'an extended resource name such as "example.com/gpu"',
);
export const duration = text(
  /^(0|(\d+(\.\d+)?(ns|us|\u00b5s|ms|s|m|h))+)$/,
  'a duration with a unit, such as "30s" or "5m"',
);
export const cidr = text(
  (value) => z.cidrv4().safeParse(value).success || z.cidrv6().safeParse(value).success,
  'a CIDR such as "192.0.2.0/28"',
);
export const httpsUrl = text(isHttpsUrl, 'an https URL with a host, and no user, query or fragment');
export const bindAddress = text((value) => parseBindAddress(value) !== undefined, 'an address such as ":9395"');

export const isAbsolutePath = (value: string): boolean =>
  /^\/[^\p{Cc}:]*$/u.test(value) && !value.split('/').includes('..');
export const absolutePath = text(isAbsolutePath, 'an absolute path without "..", ":" or control characters');
