// Pieces of CEL. They avoid optional syntax and two-variable macros, so that one text compiles from Kubernetes 1.30 on.
import { memoize } from '../util/maps';

/** The source of a CEL expression. */
export type Cel = string;

/** A string literal. JSON's escapes are a subset of CEL's. */
export function quote(text: string): Cel {
  return `'${JSON.stringify(text).slice(1, -1).replaceAll("'", "\\'")}'`;
}

export function listOf(texts: readonly string[]): Cel {
  return `[${texts.map(quote).join(', ')}]`;
}

/** A string expression from a template: the fixed text is quoted, and each `${}` is a CEL string. */
export function text(fixed: TemplateStringsArray, ...values: Cel[]): Cel {
  const operands: Cel[] = [];
  for (const [index, part] of quotedParts(fixed).entries()) operands.push(part, values[index] ?? '');
  return operands.filter(Boolean).join(' + ');
}

const quotedParts = memoize((fixed: TemplateStringsArray) => fixed.map((part) => part && quote(part)));

/** `root.path`, or the fallback where any step of the path is absent: reading an absent field is an error in CEL. */
export function fieldOr(root: Cel, path: string, fallback: Cel): Cel {
  return `(${hasPath(root, path)} ? ${root}.${path} : ${fallback})`;
}

/** The list at `root.path`, or an empty one. The server writes some empty lists as null, such as a claim's requests. */
export function listAt(root: Cel, path: string): Cel {
  return `(${hasPath(root, path)} && ${root}.${path} != null ? ${root}.${path} : [])`;
}

/** As fieldOr, for a user's field names, which need not be identifiers in CEL. A null counts as absent. */
export function keyOr(root: Cel, steps: readonly string[], fallback: Cel): Cel {
  const at = (depth: number): Cel =>
    root +
    steps
      .slice(0, depth)
      .map((step) => `[${quote(step)}]`)
      .join('');
  const present = steps.map((step, depth) => `${quote(step)} in ${at(depth)} && ${at(depth + 1)} != null`);
  return steps.length === 0 ? root : `(${present.join(' && ')} ? ${at(steps.length)} : ${fallback})`;
}

function hasPath(root: Cel, path: string): Cel {
  const steps = path.split('.');
  return steps.map((_, index) => `has(${root}.${steps.slice(0, index + 1).join('.')})`).join(' && ');
}

/** Whether a key is on an allow-list of exact keys and of prefixes that end in `*`. */
export function isListed(key: Cel, allowList: readonly string[]): Cel {
  const exact = allowList.filter((entry) => !entry.endsWith('*'));
  const prefixes = allowList.filter((entry) => entry.endsWith('*')).map((entry) => entry.slice(0, -1));
  const tests = [
    ...(exact.length > 0 ? [`${key} in ${listOf(exact)}`] : []),
    ...prefixes.map((prefix) => `${key}.startsWith(${quote(prefix)})`),
  ];
  return `(${tests.join(' || ') || 'false'})`;
}

/** Whether a value is none of the given strings. */
export function isNoneOf(value: Cel, [first = '', ...others]: readonly string[]): Cel {
  return others.length === 0 ? `${value} != ${quote(first)}` : `!(${value} in ${listOf([first, ...others])})`;
}

/** The keys that were added, changed or removed. Linear in cost, where nested loops fail at 500 labels. */
export function changedKeys(before: Cel, after: Cel): Cel {
  return `${after}.filter(k, !(k in ${before}) || ${before}[k] != ${after}[k]) + ${before}.filter(k, !(k in ${after}))`;
}

/** As changedKeys, at almost no cost where the maps are equal, however large they are. */
export function rarelyChangedKeys(before: Cel, after: Cel): Cel {
  return `${before} == ${after} ? [] : ${changedKeys(before, after)}`;
}

/** The entries that are in only one of two lists. */
export function changedEntries(before: Cel, after: Cel): Cel {
  return `${after}.filter(e, !(e in ${before})) + ${before}.filter(e, !(e in ${after}))`;
}

/** The fields of one part of the object that a request changes, including fields that Kubernetes adds in future. */
export function changedFields(part: 'metadata' | 'spec' | 'status'): Cel {
  return changedKeys(`dyn(oldObject.${part})`, `dyn(object.${part})`);
}

export function unlisted(keys: Cel, allowList: readonly string[]): Cel {
  return allowList.length === 0 ? keys : `(${keys}).filter(k, !${isListed('k', allowList)})`;
}
