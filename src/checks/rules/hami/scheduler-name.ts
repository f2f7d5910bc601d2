import type { Setting } from '../../../manifest/container';
import { configOf } from '../../hami/configs';
import { installsOf } from '../../hami/installs';
import type { Rule } from '../../rule';

const DEFAULT_SCHEDULER = 'default-scheduler';

export const schedulerName: Rule = {
  id: 'scheduler-name',
  topic: 'HAMi',
  summary: 'The webhook gives pods a scheduler name that kube-scheduler does not answer to',
  why: 'GPU pods stay Pending with no event, because no scheduler ever looks at them.',
  severities: { error: 'when no profile has the name', warning: 'when two installs share a name' },
  fix: "Make --scheduler-name equal a profile's `schedulerName`, and give each install its own.",
  *check(index) {
    const taken = new Map<string, Setting>();
    for (const { extender, schedulers, webhooks } of installsOf(index)) {
      const flag = extender.flag('scheduler-name');
      const name = flag ? flag.value : '';
      const profiles = schedulers.flatMap((scheduler) => configOf(index, scheduler)?.get('profiles') ?? []);
      const names = profiles.flatMap(({ items }) =>
        items.length > 0
          ? items.map((each) => each.get('schedulerName').text ?? DEFAULT_SCHEDULER)
          : [DEFAULT_SCHEDULER],
      );
      // Without the webhook the flag is unused, and pods name their scheduler themselves.
      const matters = name !== undefined && (name !== '' || webhooks.length > 0);
      if (matters && profiles.length > 0 && !names.includes(name || DEFAULT_SCHEDULER)) {
        yield {
          severity: 'error',
          at: flag?.at ?? extender.commandField,
          related: profiles[0],
          message: `The extender ${name ? `has --scheduler-name=${name}` : 'has no --scheduler-name'}, but kube-scheduler's profiles are: ${names.join(', ')}.`,
        };
      }
      if (!flag || !name) continue;
      const other = taken.get(name);
      if (other)
        yield {
          severity: 'warning',
          at: flag.at,
          related: other.at,
          message: `${extender.workload} and ${other.at.owner} both schedule as "${name}".`,
        };
      else taken.set(name, flag);
    }
  },
};
