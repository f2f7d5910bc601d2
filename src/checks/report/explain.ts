import { SEVERITIES } from '../finding';
import { RuleDescription, TOPICS } from '../rule';
import { RULE_DESCRIPTIONS } from '../rules';

export function rulesByTopic(): [string, RuleDescription[]][] {
  return TOPICS.map((topic) => [topic, RULE_DESCRIPTIONS.filter((rule) => rule.topic === topic)]);
}

/** Such as `error: always`, worst first. */
export function severityLines({ severities }: RuleDescription): string[] {
  return SEVERITIES.flatMap((severity) => (severities[severity] ? `${severity}: ${severities[severity]}` : []));
}

export function listRules(): string {
  const width = Math.max(...RULE_DESCRIPTIONS.map(({ id }) => id.length));
  const sections = rulesByTopic().map(([topic, rules]) =>
    [topic, ...rules.map(({ id, summary }) => `  ${id.padEnd(width)}  ${summary}`)].join('\n'),
  );
  return `${sections.join('\n\n')}\n`;
}

export function explainRule(rule: RuleDescription): string {
  const severities = severityLines(rule).map((line) => `  ${line}`);
  return `${[`${rule.id}: ${rule.summary}.`, rule.why, ['Severity', ...severities].join('\n'), `Fix\n  ${rule.fix}`].join('\n\n')}\n`;
}
