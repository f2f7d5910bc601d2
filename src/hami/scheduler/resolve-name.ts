import type { Context } from '../context';
import { webhookSettings } from '../webhook/settings';
import { schedulerSettings } from './settings';

/** In kube-system, the control plane's own programs hold the Leases of these names. */
const CONTROL_PLANE_LEASES = ['kube-scheduler', 'kube-controller-manager', 'cloud-controller-manager'];

/** The name decides which pods HAMi schedules, and which Lease it takes. */
export function checkSchedulerName({ report, settings, namespace }: Context, leaderElection: boolean): void {
  const { name, forceOverwriteDefaultScheduler, kubeScheduler } = settings(schedulerSettings);
  if (leaderElection && namespace === 'kube-system' && CONTROL_PLANE_LEASES.includes(name)) {
    report.error(
      'scheduler.name',
      `This names the Lease too, so HAMi would compete with the cluster's own ${name}, and one would stop. Choose another name.`,
    );
  }
  if (name === 'default-scheduler' && kubeScheduler.enabled) {
    report.warn(
      'default-scheduler',
      'scheduler.name',
      "The cluster's own scheduler has this name, so both race for every pod, and it binds accelerator pods without HAMi. Choose another name, unless that scheduler is off.",
    );
  } else if (name !== 'default-scheduler' && !forceOverwriteDefaultScheduler && settings(webhookSettings).enabled) {
    report.warn(
      'default-scheduler',
      'scheduler.forceOverwriteDefaultScheduler',
      `The API server gives default-scheduler to every pod that names none, so the webhook routes no pod to HAMi. Remove this, or give each accelerator pod schedulerName: ${name}.`,
    );
  }
}
