import type { Field } from '../../../manifest/field';
import { containersOf } from '../../hami/components';
import { configOf } from '../../hami/configs';
import type { Rule } from '../../rule';

export const managedResourceTwice: Rule = {
  id: 'managed-resource-twice',
  topic: 'HAMi',
  summary: "kube-scheduler's config lists a managed resource twice",
  why: 'kube-scheduler refuses such a config and exits.',
  severities: { error: 'always' },
  fix: 'List each name once, across all extenders.',
  *check(index) {
    for (const scheduler of containersOf(index, 'kube-scheduler')) {
      const seen = new Map<string, Field>();
      const entries = configOf(index, scheduler)
        ?.get('extenders')
        .items.flatMap((entry) => entry.get('managedResources').items);
      for (const at of (entries ?? []).map((entry) => entry.get('name'))) {
        if (at.text === undefined) continue;
        const related = seen.get(at.text);
        if (related)
          yield { severity: 'error', at, related, message: `${at.text} is listed twice among the managedResources.` };
        else seen.set(at.text, at);
      }
    }
  },
};
