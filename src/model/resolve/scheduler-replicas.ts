import type { DisruptionBudgetProps } from '../props/scheduler';
import type { Context, ValidSchedulerProps } from './context';

export interface Replication {
  readonly replicas: number;
  readonly leaderElection: boolean;
  readonly disruptionBudget?: DisruptionBudgetProps;
}

export function resolveReplication({ report }: Context, given: ValidSchedulerProps, hasElector: boolean): Replication {
  const { replicas = 1, leaderElection = hasElector } = given;
  if (leaderElection && !hasElector) {
    report.error(
      'scheduler.leaderElection',
      `Only kube-scheduler takes the Lease, so no pod would lead and the Service would be empty. Set this to false, or ${report.name('scheduler.kubeScheduler.enabled')} to true.`,
    );
  }
  if (replicas > 1 && !leaderElection) {
    report.error(
      'scheduler.replicas',
      `Without leader election, ${replicas} replicas would hand out the same GPU twice. Set this to 1, or switch on ${report.name('scheduler.leaderElection')} and kube-scheduler.`,
    );
  }
  if (!hasElector && given.leaderElection === undefined) {
    report.note(
      'scheduler.kubeScheduler.enabled',
      'Leader election is off too, because only kube-scheduler takes the Lease.',
    );
  }
  if (replicas === 0) report.warn('scheduler.replicas', 'With no replica, accelerator pods are not scheduled.');
  if (replicas <= 1) {
    report.unused(
      'scheduler.disruptionBudget',
      given.disruptionBudget,
      'a budget for one replica would block every drain',
    );
    return { replicas, leaderElection };
  }
  const disruptionBudget = disruptionBudgetOf(given);
  const { minAvailable, maxUnavailable } = disruptionBudget;
  if (minAvailable === '100%' || Number(minAvailable) >= replicas || parseInt(String(maxUnavailable)) === 0) {
    report.warn(
      'scheduler.disruptionBudget',
      'This budget allows no eviction, so it blocks every drain. Leave room for one.',
    );
  }
  return { replicas, leaderElection, disruptionBudget };
}

/** The budget that several replicas get. */
export function disruptionBudgetOf({ disruptionBudget = {} }: ValidSchedulerProps = {}): DisruptionBudgetProps {
  return Object.keys(disruptionBudget).length > 0 ? disruptionBudget : { minAvailable: 1 };
}
