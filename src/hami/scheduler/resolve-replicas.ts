import type { UpdateStrategy } from '../../settings/kubernetes-types';
import type { DisruptionBudgetProps, SchedulerProps } from './props';
import type { Context } from '../context';
import { resolveStrategy } from '../common/resolve';
import { schedulerSettings } from './settings';

export interface Replication {
  readonly strategy: UpdateStrategy<'Recreate'>;
  readonly replicas: number;
  readonly leaderElection: boolean;
  readonly disruptionBudget: DisruptionBudgetProps | undefined;
}

export function resolveReplication(context: Context, hasElector: boolean): Replication {
  const { report } = context;
  const given = context.given(schedulerSettings);
  const { replicas, leaderElection = hasElector } = context.settings(schedulerSettings);
  const strategy = resolveRollout(context, leaderElection);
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
      'no-leader-election',
      'scheduler.kubeScheduler.enabled',
      'Leader election is off too, because only kube-scheduler takes the Lease.',
    );
  }
  if (replicas === 0)
    report.warn('no-scheduler', 'scheduler.replicas', 'With no replica, accelerator pods are not scheduled.');
  if (replicas <= 1) {
    report.unused(
      'scheduler.disruptionBudget',
      given.disruptionBudget,
      'a budget for one replica would block every drain',
    );
    return { replicas, leaderElection, strategy, disruptionBudget: undefined };
  }
  if (given.hostNetwork) {
    report.warn(
      'host-network',
      'scheduler.hostNetwork',
      "A replica leads if the Lease's holder starts with its host name, which is now the node's. Keep replicas off nodes such as node-1 and node-10 together.",
    );
  }
  const disruptionBudget = disruptionBudgetOf(given);
  const { minAvailable, maxUnavailable } = disruptionBudget;
  if (minAvailable === '100%' || Number(minAvailable) >= replicas || parseInt(String(maxUnavailable)) === 0) {
    report.warn(
      'drain-blocked',
      'scheduler.disruptionBudget',
      'This budget allows no eviction, so it blocks every drain. Leave room for one.',
    );
  }
  return { replicas, leaderElection, strategy, disruptionBudget };
}

function resolveRollout(context: Context, elects: boolean): Replication['strategy'] {
  const { strategy: given, hostNetwork } = context.settings(schedulerSettings);
  // Without an election a second pod would lead too, and on the host network it could not bind its ports.
  const oldPodFirst = hostNetwork || !elects;
  const defaults = oldPodFirst ? { maxSurge: 0, maxUnavailable: 1 } : { maxSurge: '25%', maxUnavailable: '25%' };
  const strategy = resolveStrategy(context, 'scheduler.strategy', given, defaults);
  if (!elects && parseInt(String(strategy.rollingUpdate?.maxSurge)) > 0) {
    context.report.warn(
      'no-leader-election',
      'scheduler.strategy.rollingUpdate.maxSurge',
      'Without leader election, both pods of a rollout hand out GPUs. Set this to 0.',
    );
  }
  return strategy;
}

/** The budget that several replicas get. */
export function disruptionBudgetOf({
  disruptionBudget = {},
}: Pick<SchedulerProps, 'disruptionBudget'> = {}): DisruptionBudgetProps {
  return Object.keys(disruptionBudget).length > 0 ? disruptionBudget : { minAvailable: 1 };
}
