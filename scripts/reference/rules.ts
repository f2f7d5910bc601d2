import { rulesByTopic, severityLines } from '../../src/checks/report/explain';
import type { RuleDescription } from '../../src/checks/rule';
import { NOTICES } from '../../src/settings/notice-ids';
import { code, table } from './markdown';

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
    '## Notices',
    'These ids end the warnings and notices about settings. They are [waived](../library.md#notices) like rules.',
    table(
      ['Id', 'Meaning'],
      Object.entries(NOTICES).map(([id, meaning]) => [code(id), meaning]),
    ),
  ];
  return `${parts.join('\n\n')}\n`;
}
