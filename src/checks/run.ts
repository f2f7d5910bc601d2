import type { Field } from '../manifest/field';
import { formatPath, Path } from '../util/path';
import type { CheckIndex } from './check-index';
import { declaredExternal } from './external';
import { Finding, FindingLocation, SEVERITIES } from './finding';
import type { CheckOptions } from './options';
import type { Problem, Rule, RuleDescription, Target } from './rule';
import { RULES } from './rules';
import { indexObjects } from './rules/index';
import { targetOf } from './target';
import { Waivers } from './waivers';

export type { CheckOptions, ExternalObject, Waiver } from './options';

/** Says where a field of an object was read from. */
export type Locate = (object: unknown, path: Path) => { file: string; line: number } | undefined;

/**
 * Runs every consistency rule on plain Kubernetes objects, which it leaves unchanged. Errors come first.
 * Malformed objects give findings, never an exception.
 */
export function checkManifests(objects: readonly unknown[], options: CheckOptions = {}): Finding[] {
  return checkLocated(objects, options, () => undefined);
}

/** `checkManifests` for objects that came from files. */
export function checkLocated(objects: readonly unknown[], options: CheckOptions, locate: Locate): Finding[] {
  const index = indexObjects(objects, (resources) => [...(options.external ?? []), ...declaredExternal(resources)]);
  const target = targetOf(index, options.kubeVersion);
  const ruleIds = RULES.map(({ id }) => id);
  const waivers = new Waivers(options.waivers ?? [], index.resources, ruleIds);
  const found = RULES.flatMap((rule) =>
    problemsOf(rule, index, target)
      .filter((problem) => !waivers.waives(rule.id, problem.at?.owner))
      .map((problem): [RuleDescription, Problem] => [rule, problem]),
  );
  return [...found, ...waivers.problems()]
    .map(([rule, problem]) => toFinding(rule, problem, locate))
    .sort((one, other) => SEVERITIES.indexOf(one.severity) - SEVERITIES.indexOf(other.severity));
}

/** A rule that throws has checked nothing, so it must neither pass nor take the other rules down. */
function problemsOf(rule: Rule, index: CheckIndex, target: Target): Problem[] {
  try {
    return [...rule.check(index, target)];
  } catch (error) {
    const remedy = 'Report this fault of cdk8s-hami with the input. Until it is mended, waive the rule.';
    return [{ severity: 'error', message: `The rule could not run: ${String(error)}`, remedy }];
  }
}

function toFinding(rule: RuleDescription, problem: Problem, locate: Locate): Finding {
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
