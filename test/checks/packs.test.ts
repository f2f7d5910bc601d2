import { CheckIndex, Programs } from '../../src/checks/check-index';
import { GENERIC_RULES } from '../../src/checks/rules/generic';
import { EXTENDER, render } from './renders';

const NO_PROGRAMS: Programs = {
  runIn: () => false,
  ownsWorkload: () => false,
  ownsService: () => false,
  ownsWebhook: () => false,
  listensOn: () => false,
  servedSecret: () => undefined,
  runningLabels: ({ labels }) => [labels],
  runTimeLabels: new Map(),
};

test('without the pack, the generic rules take HAMi for any other program', () => {
  const subject = render();
  subject.pod(EXTENDER).serviceAccountName = 'missing';
  const index = new CheckIndex(subject.objects, NO_PROGRAMS);
  const found = GENERIC_RULES.flatMap((rule) =>
    [...rule.check(index, {})].map(({ severity }) => `${severity} ${rule.id}`),
  );
  // Only the pack knows that the scheduler cannot do without its ServiceAccount, and that it labels its own pod.
  expect(found).toEqual(
    expect.arrayContaining(['warning service-account-missing', 'warning selector-matches-nothing']),
  );
});
