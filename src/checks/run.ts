import type { Field } from '../manifest/field';
import { formatPath, Path } from '../util/path';
import type { CheckIndex } from './check-index';
import { adoptRules } from './custom-rules';
import { declaredExternal } from './external';
import { Finding, FindingLocation, SEVERITIES } from './finding';
import type { CheckOptions } from './options';
import type { Problem, Rule, RunnableRule, Target } from './rule';
import { RULES } from './rules';
import { indexObjects, RULE_DESCRIPTIONS } from './rules/index';
import { targetOf } from './target';
import { Waivers } from './waivers';

export type { CheckOptions, ExternalObject, Waiver } from './options';

/** Says where a field of an object was read from. */
export type Locate = (object: unknown, path: Path) => { file: string; line: number } | undefined;

/**
 * Runs every consistency rule on plain Kubernetes objects, which it leaves unchanged. Errors come first.
 * Malformed objects give findings, never an exception; a malformed entry of `options.rules` throws a `TypeError`.
 */
export function checkManifests(objects: readonly unknown[], options: CheckOptions = {}): Finding[] {
  return checkLocated(objects, options, () => undefined);
}

/** `checkManifests` for objects that came from files. */
export function checkLocated(objects: readonly unknown[], options: CheckOptions, locate: Locate): Finding[] {
  const index = indexObjects(objects, (resources) => [...(options.external ?? []), ...declaredExternal(resources)]);
  const target = { ...targetOf(index, options.kubeVersion), hamiVersion: options.hamiVersion };
  const rules = [
    ...RULES,
    ...adoptRules(
      options.rules ?? [],
      RULE_DESCRIPTIONS.map(({ id }) => id),
    ),
  ];
  const ruleIds = rules.map(({ id }) => id);
  const waivers = new Waivers(options.waivers ?? [], index.resources, ruleIds);
  const found: (readonly [RunnableRule, Problem])[] = [];
  for (const rule of rules) {
    for (const problem of problemsOf(rule, index, target)) {
      if (!waivers.waives(rule.id, problem.at?.owner)) found.push([rule, problem]);
    }
  }
  return [...found, ...waivers.problems()]
    .map(([rule, problem]) => toFinding(rule, problem, locate))
    .sort((one, other) => SEVERITIES.indexOf(one.severity) - SEVERITIES.indexOf(other.severity));
}

/** A rule that throws has checked nothing, so it must neither pass nor take the other rules down. */
function problemsOf(rule: RunnableRule, index: CheckIndex, target: Target): Problem[] {
  try {
    return [...rule.check(index, target)];
  } catch (error) {
    const remedy = RULES.some(({ id }) => id === rule.id)
      ? 'Report this bug in cdk8s-hami with the input. Until it is fixed, waive the rule.'
      : "Fix the rule's `check` function.";
    return [{ severity: 'error', message: `The rule could not run: ${String(error)}`, remedy }];
  }
}

function toFinding(rule: Pick<Rule, 'id' | 'fix'>, problem: Problem, locate: Locate): Finding {
  const place = (field: Field): FindingLocation => ({
    object: field.owner.ref,
    path: formatPath(field.path),
    ...locate(field.owner.root.value, field.path),
  });
  return {
    rule: rule.id,
    severity: problem.severity,
    message: problem.message,
    remedy: problem.remedy ?? rule.fix,
    ...(problem.at ? place(problem.at) : { path: '' }),
    ...(problem.related && { related: place(problem.related) }),
  };
}
