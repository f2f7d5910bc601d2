import { rulesByTopic, severityLines } from '../../src/checks/report/explain';
import type { RuleDescription } from '../../src/checks/rule';

function section(rule: RuleDescription): string {
  const facts = [...severityLines(rule), `fix: ${rule.fix}`].map((line) => line.replace(/^(\w+):/, '- **$1:**'));
  return [`### ${rule.id}`, `${rule.summary}. ${rule.why}`, facts.join('\n')].join('\n\n');
}

/** The text of docs/reference/rules.md. */
export function rulesReference(): string {
  const parts = [
    '# Check rules',
    'Generated from the rules. `cdk8s-hami explain RULE` prints the same text, and [Checks](../checks.md) says how to run\nand waive them.',
    ...rulesByTopic().flatMap(([topic, rules]) => [`## ${topic}`, ...rules.map(section)]),
  ];
  return `${parts.join('\n\n')}\n`;
}
