import { Construct } from 'constructs';

import * as z from 'zod/mini';
import { toDotPath } from 'zod/v4/core';
import { DNS_LABEL, DNS_NAME, KEY, KEY_NAME } from '../manifest/syntax';
import { HOW_TO_FIND_KUBE_VERSION, parseKubeVersion } from '../manifest/kube-version';
import { SubjectProvider } from './types';
import { adviceOnUnknown } from './unknown-prop';

/** Gives the props as the schema reads them, or throws one error that lists every wrong prop. */
export function validate<T>(kind: string, construct: Construct, schema: z.ZodMiniType<T>, props: unknown): T {
  const result = schema.safeParse(props, { error: describe, jitless: true });
  if (result.success) return result.data;
  const lines = result.error.issues.flatMap((issue) => {
    const message = (issue.code === 'invalid_key' && issue.issues[0]?.message) || issue.message;
    return message.split('\n').map((line) => `\n  ${toDotPath(issue.path) || 'props'}: ${line}`);
  });
  throw new Error(`Invalid props for ${kind} "${construct.node.path}":${lines.join('')}`);
}

const TYPE_NAMES: Record<string, string> = {
  string: 'a string',
  boolean: 'true or false',
  array: 'an array',
  object: 'an object',
  record: 'an object',
  number: 'a number',
  int: 'a whole number',
};

function describeInput(input: unknown): string {
  return input === undefined ? 'is missing' : `is ${show(input)}`;
}

/** For a schema whose type alone would not tell a caller what to write. `wanted` completes "Give ...". */
export function expecting(wanted: string): { error: z.core.$ZodErrorMap } {
  return {
    error: ({ code, input }) => (code === 'invalid_type' ? `${describeInput(input)}. Give ${wanted}.` : undefined),
  };
}

function describe(issue: z.core.$ZodRawIssue): string {
  const found = describeInput(issue.input);
  switch (issue.code) {
    case 'invalid_type':
      return `${found}. Give ${TYPE_NAMES[issue.expected] ?? issue.expected}.`;
    case 'invalid_value':
      return `${found}. Give one of ${issue.values.map(show).join(', ')}.`;
    case 'unrecognized_keys':
      return issue.keys.map((key) => `has no prop ${show(key)}. ${adviceOnUnknown(key, issue.inst)}`).join('\n');
    default:
      return `${found}. Give another value.`;
  }
}

function show(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value);
  if (typeof value === 'function') return 'a function';
  if (typeof value !== 'object' || value === null) return String(value);
  return Array.isArray(value) ? 'an array' : 'an object';
}

/** A string that matches a pattern as a whole. `wanted` completes "Give ...". */
export function matching(pattern: string, wanted: string, maxLength = Infinity): z.ZodMiniString {
  const whole = new RegExp(`^(${pattern})$`);
  const limit = maxLength === Infinity ? '' : `, of at most ${maxLength} characters`;
  return z.string().check(
    z.refine((value) => value.length <= maxLength && whole.test(value), {
      error: ({ input }) => `is ${show(input)}. Give ${wanted}${limit}.`,
      abort: true,
    }),
  );
}

export function dnsName(maxLength = 253): z.ZodMiniString {
  return matching(DNS_NAME, 'a name of lower-case letters, digits, "-" and "."', maxLength);
}

export const dnsLabel = matching(DNS_LABEL, 'a name of lower-case letters, digits and "-"', 63);
/** Half of a surrogate pair has no spelling in CEL. */
export const oneLine = matching('.*\\S.*', 'one line of text', 1000).check(
  z.refine((value) => !/\p{Cs}/u.test(value), 'holds half of a character. Give whole ones.'),
);
export const labelKey = matching(KEY, 'a key such as "example.com/name"', 317);
export const labelValue = matching(`(${KEY_NAME})?`, 'a label value of letters, digits, "-", "_" and "."', 63);
export const labels = z.record(labelKey, labelValue);

export function nonEmpty<T extends z.ZodMiniType>(item: T, fix: string): z.ZodMiniArray<T> {
  return z.array(item).check(z.minLength(1, `is empty. ${fix}`));
}

/** Reads a version as its minor number. `feature` is what needs at least the minor version `since`. */
export function kubeMinor(since: number, feature: string): z.ZodMiniType<number> {
  return z.pipe(
    z.string(expecting(`a version in quotes, such as "1.34": ${HOW_TO_FIND_KUBE_VERSION}`)),
    z.transform((input, context) => {
      const minor = parseKubeVersion(input)?.minor;
      if (minor !== undefined && minor >= since) return minor;
      const message =
        minor === undefined
          ? `is ${show(input)}. Give a version such as "1.34": ${HOW_TO_FIND_KUBE_VERSION}.`
          : `is ${show(input)}, but ${feature} Kubernetes 1.${since} or later. Upgrade, or leave this construct out.`;
      context.issues.push({ code: 'custom', input, message });
      return z.NEVER;
    }),
  );
}

/** Turns a subject of cdk8s-plus into plain data, and leaves anything else as it is. */
function plain(value: unknown): unknown {
  if (typeof (value as Partial<SubjectProvider> | null)?.toSubjectConfiguration !== 'function') return value;
  const { kind, name, namespace } = (value as SubjectProvider).toSubjectConfiguration();
  return { kind, name, namespace };
}

export const serviceAccount = z.pipe(
  z.pipe(
    z.transform(plain),
    z.strictObject(
      { kind: z.optional(z.literal('ServiceAccount')), name: dnsName(), namespace: dnsLabel },
      expecting('{ name, namespace }, or a ServiceAccount of cdk8s-plus'),
    ),
  ),
  z.transform(({ name, namespace }) => ({ name, namespace })),
);

export const subject = z.pipe(
  z.transform(plain),
  z.discriminatedUnion(
    'kind',
    [
      z.strictObject({ kind: z.literal('ServiceAccount'), name: dnsName(), namespace: dnsLabel }),
      z.strictObject({
        kind: z.enum(['User', 'Group']),
        name: oneLine,
        namespace: z.optional(z.undefined('is set, but only a ServiceAccount has a namespace. Remove it.')),
      }),
    ],
    'is not understood. Give { kind, name } with the kind "User", "Group" or "ServiceAccount", or a subject of cdk8s-plus.',
  ),
);

/** The name leaves room for a suffix within Kubernetes' 253 characters. */
export const NAMED_PROPS = { name: dnsName(220), labels: z.optional(labels) };
const oneDriver = matching(DNS_NAME, 'a driver name such as "gpu.example.com"', 63);
export const driverName = z.pipe(
  z.transform((value) => (Array.isArray(value) ? [...new Set(value)] : [value])),
  nonEmpty(oneDriver, 'Name a driver.'),
);
export const mode = z.optional(z.enum(['deny', 'warn', 'audit']));
