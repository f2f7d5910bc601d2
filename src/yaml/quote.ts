import { Scalar, ScalarTag, stringify } from 'yaml';
import { readPlainScalar } from './scalar';

// eslint-disable-next-line no-control-regex
const UNPRINTABLE = /[\0-\t\v-\x1f\x7f-\xa0\u2028\u2029\ufeff\ufffe\uffff]/g;
/** Dates, base-60 numbers, the value and merge keys, and text that a block scalar would have to mark. */
const AMBIGUOUS = /^([-+]?[.\d][\d_:.eE+-]*|\d{4}-\d\d?-\d\d?[Tt ].*|=|<<)$|^\s/;

/** Whether some YAML 1.1 or 1.2 reader would take this text, unquoted, for something else. */
export function needsQuotes(value: unknown): boolean {
  if (typeof value !== 'string') return false;
  return readPlainScalar(value) !== value || AMBIGUOUS.test(value) || value.search(UNPRINTABLE) >= 0;
}

const QUOTED_STRING: ScalarTag = {
  tag: 'tag:yaml.org,2002:str',
  default: true,
  identify: needsQuotes,
  resolve: (text) => text,
  stringify: ({ value }) =>
    JSON.stringify(value).replace(UNPRINTABLE, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`),
};

/** Text that is written in quotes whatever it holds, so that other text can be put in its place. */
export function alwaysQuoted(text: string): unknown {
  return Object.assign(new Scalar(text), { type: Scalar.QUOTE_DOUBLE });
}

export function isAlwaysQuoted(value: unknown): value is Scalar<string> {
  return value instanceof Scalar && value.type === Scalar.QUOTE_DOUBLE;
}

/** `writeYaml` without its short cut, and with the same result. */
export function writeYamlByLibrary(value: unknown): string {
  return stringify(value, {
    customTags: (tags) => [QUOTED_STRING, ...tags],
    aliasDuplicateObjects: false,
    doubleQuotedAsJSON: true,
    lineWidth: 0,
  });
}
