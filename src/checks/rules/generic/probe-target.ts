import { workloadsOf } from '../../../manifest/workload';
import { probesOf } from '../../links/probes';
import type { Rule } from '../../rule';

export const probeTarget: Rule = {
  id: 'probe-target',
  topic: 'Ports',
  summary: 'A probe names a port that its container does not have',
  why: 'The pod never becomes ready, or is restarted for ever, although the program is healthy.',
  severities: { error: 'always' },
  fix: 'Use a number, or the name of a port of this container.',
  *check(index) {
    for (const { container, subject, action, port } of workloadsOf(index).flatMap(probesOf)) {
      const [at, related] = [action.get('port'), container.field.get('ports')];
      if (at.text === undefined || port !== undefined) continue;
      const names = related.items.flatMap((each) => each.get('name').text ?? []).join(', ') || 'none';
      const message = `${subject} uses the port named "${at.text}", but the container's port names are: ${names}.`;
      yield { severity: 'error', at, related, message, remedy: probeTarget.fix };
    }
  },
};
