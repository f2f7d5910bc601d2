// Checks on what an update changes, shared by Nodes, pods and claims.
import { Check, noneOf } from '../admission-policy';
import { Cel, changedEntries, changedFields, changedKeys, fieldOr, listAt, quote, text, unlisted } from '../cel';

/** The remedy for a write that only lacks an entry in the named prop. */
export type RemedyFor = (prop: string) => string;

/** The object after and before the request: one of them for a create or a delete, and both for an update. */
export const NEW_AND_OLD: Cel = '[dyn(object), dyn(oldObject)].filter(o, o != null)';

/** The API server changes these on an ordinary patch. */
export const BOOKKEEPING = ['managedFields', 'resourceVersion', 'generation'];

export const NEVER_ALLOWED = 'No node agent may: leave this to a controller with an account of its own.';

/** Variables for a map at `path`. The one called `name` lists the keys that the request changes. */
export function mapChanges(name: string, path: string): Record<string, Cel> {
  return {
    [`${name}Before`]: fieldOr('oldObject', path, '{}'),
    [`${name}After`]: fieldOr('object', path, '{}'),
    [name]: changedKeys(`variables.${name}Before`, `variables.${name}After`),
  };
}

/** Variables for a list at `path`. The one called `name` holds the entries that the request adds, alters or removes. */
export function listChanges(name: string, path: string): Record<string, Cel> {
  return {
    [`${name}Before`]: listAt('dyn(oldObject)', path),
    [`${name}After`]: listAt('dyn(object)', path),
    [name]: changedEntries(`variables.${name}Before`, `variables.${name}After`),
  };
}

/** Only listed keys are among the `changed`. `noun` says what a key is, and `target` whose it is. */
export function onlyListed(noun: string, changed: Cel, allowed: readonly string[], target: Cel, remedy: string): Check {
  const attempt = (key: Cel): Cel => text`${quote(`change the ${noun} `)}${key} of ${target}`;
  return noneOf(`${noun}Violations`, unlisted(changed, allowed), attempt, remedy);
}

/** Only the named fields of metadata or status change. */
export function onlyFields(part: 'metadata' | 'status', allowed: readonly string[], target: Cel): Check {
  const offenders =
    part === 'metadata'
      ? unlisted(changedFields(part), [...allowed, ...BOOKKEEPING])
      : `has(request.subResource) ? ${unlisted(changedFields(part), allowed)} : []`;
  const attempt = (field: Cel): Cel => text`${quote(`change ${part}.`)}${field} of ${target}`;
  return noneOf(`${part}Violations`, offenders, attempt, NEVER_ALLOWED);
}

export function sameSpec(target: Cel): Check {
  return {
    holds: 'object.spec == oldObject.spec',
    attempt: text`change the spec of ${target}`,
    remedy: NEVER_ALLOWED,
  };
}

/** Only conditions of the listed types change. */
export function onlyConditions(types: readonly string[], target: Cel, remedy: string): Check {
  const changedTypes = '(has(request.subResource) ? variables.conditions.map(c, c.type) : [])';
  const check = onlyListed('condition', changedTypes, types, target, remedy);
  return { ...check, variables: { ...listChanges('conditions', 'status.conditions'), ...check.variables } };
}
