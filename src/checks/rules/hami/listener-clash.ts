import { workloadsOf } from '../../../manifest/workload';
import { listenerOn, listenersOf } from '../../hami/listeners';
import type { Rule } from '../../rule';

export const listenerClash: Rule = {
  id: 'listener-clash',
  topic: 'Ports',
  summary: 'Two listeners in one HAMi pod take the same port',
  why: 'The containers of a pod share their ports. Whichever binds second exits.',
  severities: { error: 'always' },
  fix: 'Give each listener a port of its own.',
  *check(index) {
    for (const workload of workloadsOf(index)) {
      for (const listener of listenersOf(workload).all) {
        const first = listenerOn(workload, listener.port);
        if (!first || first === listener || listener.port === 0) continue;
        const message = `${workload} opens port ${listener.port} twice: with ${first.source} and with ${listener.source}.`;
        yield { severity: 'error', at: listener.at, related: first.at, message };
      }
    }
  },
};
