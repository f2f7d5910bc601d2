import type { FindExternal } from '../../manifest/object-index';
import { CheckIndex } from '../check-index';
import { Rule, RuleDescription, TOPICS } from '../rule';
import { invalidWaiver, unusedWaiver } from '../waivers';
import { GENERIC_RULES } from './generic';
import { HAMI_PACK } from './hami';

const BY_ID = new Map([...GENERIC_RULES, ...HAMI_PACK.rules].map((rule) => [rule.id, rule]));

/** In the order of their topics. */
export const RULES: readonly Rule[] = TOPICS.flatMap((topic) =>
  [...BY_ID.values()].filter((rule) => rule.topic === topic),
);

/** Every id that a finding can have. The runner itself reports on waivers. */
export const RULE_DESCRIPTIONS: readonly RuleDescription[] = [...RULES, invalidWaiver, unusedWaiver];

/** Indexes objects for the rules and the links, with the pack plugged in. */
export function indexObjects(objects: readonly unknown[], findExternal?: FindExternal): CheckIndex {
  return new CheckIndex(objects, HAMI_PACK.programs, findExternal);
}
