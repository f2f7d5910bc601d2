import { containerIn, containersOf } from '../../hami/components';
import { electionOf } from '../../hami/lease';
import { listenersOf } from '../../hami/listeners';
import type { Rule } from '../../rule';

export const leaderElection: Rule = {
  id: 'leader-election',
  topic: 'HAMi',
  summary: 'Leader election is on with nothing to elect, or off with several replicas',
  why: 'The extender never takes the Lease: it relies on the kube-scheduler in its own pod. With election off, every replica hands out the same GPUs.',
  severities: { error: 'when no pod can ever lead', warning: 'when all replicas lead' },
  fix: 'Turn election on in both containers, or off with one replica.',
  *check(index) {
    for (const extender of containersOf(index, 'extender')) {
      const { workload } = extender;
      const sidecar = containerIn(workload, 'kube-scheduler');
      const [watched, held] = [electionOf(index, extender), sidecar && electionOf(index, sidecar)];
      const replicas = workload.resource.get('spec', 'replicas');
      if (watched?.isOn && (!sidecar || held?.isOn === false)) {
        const lack = sidecar
          ? 'its kube-scheduler has election off'
          : 'its pod has no kube-scheduler to take the Lease';
        const severity = sidecar || listenersOf(workload).isComplete ? 'error' : 'warning';
        yield {
          severity,
          at: watched.switchedAt,
          related: held?.switchedAt,
          message: `The extender has --leader-elect, but ${lack}. No pod ever leads.`,
        };
      } else if (watched?.isOn === false && (replicas.number ?? 1) > 1) {
        yield {
          severity: 'warning',
          at: replicas,
          related: watched.switchedAt,
          message: `${workload} has ${replicas.number} replicas, but the extender has no --leader-elect.`,
        };
      }
    }
  },
};
