import type { Command } from 'commander';
import { EXIT, Failure, Io } from '../io';
import { isNoticeId, NOTICES } from '../../settings/notice-ids';

export function registerExplain(program: Command, io: Io): void {
  program
    .command('explain')
    .description('List the check rules, or explain one.')
    .argument('[rule]', 'the id in a finding')
    .addHelpText('after', '\nExample:\n  cdk8s-hami explain service-target-port')
    .action((id: string | undefined) => explain(id, io));
}

async function explain(id: string | undefined, io: Io): Promise<void> {
  const [{ explainRule, listRules }, { RULE_DESCRIPTIONS }, { closest }] = await Promise.all([
    import('../../checks/report/explain'),
    import('../../checks/rules'),
    import('fastest-levenshtein'),
  ]);
  if (id === undefined) return io.out(listRules());
  if (isNoticeId(id))
    return io.out(`${id}: ${NOTICES[id]}.\n\nIt is about a setting, and is waived under checks.waivers.\n`);
  const rule = RULE_DESCRIPTIONS.find((each) => each.id === id);
  if (rule) return io.out(explainRule(rule));
  const nearest = closest(
    id,
    RULE_DESCRIPTIONS.map((each) => each.id),
  );
  throw new Failure(
    EXIT.unusable,
    `There is no rule "${id}". The nearest is "${nearest}"; \`cdk8s-hami explain\` lists them all.`,
  );
}
