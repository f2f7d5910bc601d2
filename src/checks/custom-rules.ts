import { hasIdentity } from '../manifest/object';
import type { CheckIndex } from './check-index';
import { SEVERITIES } from './finding';
import type { CustomRule } from './options';
import type { Problem, RunnableRule, Target } from './rule';

/** It must fit into the key of a waiver annotation, after `waive.`. */
const RULE_ID = /^[a-z]([-.a-z0-9]{0,55}[a-z0-9])?$/;

/** Users' rules in the runner's own form. Throws for one that could not be run, reported or waived. */
export function adoptRules(rules: readonly CustomRule[], builtInIds: readonly string[]): RunnableRule[] {
  const taken = new Set(builtInIds);
  return rules.map((rule, at) => {
    const fault = definitionFault(rule, taken);
    if (fault) throw new TypeError(`rules[${at}]: ${fault}`);
    taken.add(rule.id);
    return { id: rule.id, fix: rule.fix, check: (index, target) => problemsOf(rule, index, target) };
  });
}

function definitionFault(rule: CustomRule, taken: ReadonlySet<string>): string | undefined {
  if (typeof rule?.check !== 'function' || typeof rule.fix !== 'string') {
    return 'A rule is an object with an `id`, a `fix` and a `check` function.';
  }
  if (typeof rule.id !== 'string' || !RULE_ID.test(rule.id)) {
    return `The id "${rule.id}" is not valid. Use up to 57 lower-case letters, digits, "-" and ".", as in "acme.team-label".`;
  }
  return taken.has(rule.id) ? `Another rule has the id "${rule.id}". Rename this one.` : undefined;
}

function problemsOf(rule: CustomRule, index: CheckIndex, { kubeMinor }: Target): Problem[] {
  const resources = new Map(
    index.resources.filter((each) => !index.replaced.has(each)).map((each) => [each.root.value, each]),
  );
  const found = rule.check([...resources.keys()].filter(hasIdentity), { kubeMinor, exists: (ref) => index.holds(ref) });
  if (typeof found?.[Symbol.iterator] !== 'function') {
    throw new TypeError('`check` must return a list of problems, or be a generator. It cannot be async.');
  }
  return [...found].map(({ message, severity = 'error', object, path = [], remedy }) => {
    const resource = resources.get(object);
    if (typeof message !== 'string') throw new TypeError('A problem needs a `message`.');
    if (!SEVERITIES.includes(severity)) throw new TypeError(`"${severity}" is not one of ${SEVERITIES.join(', ')}.`);
    if (object && !resource)
      throw new TypeError("A problem's `object` must be one that the rule was given, not a copy.");
    return { severity, message, remedy, at: resource?.root.get(...path) };
  });
}
