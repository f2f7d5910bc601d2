import type { Construct } from 'constructs';
import type { Installation } from './needs';
import { resolveScheduler } from './resolve';
import { Scheduler } from './scheduler';
import { schedulerSettings } from './settings';
import { checkExtraArgs } from '../common/extra-args';
import type { HamiReport } from '../context';
import { extenderFlags } from './extender';
import { kubeSchedulerFlagsInForce } from './kube-scheduler';

export const scheduler = {
  settings: { scheduler: schedulerSettings },
  resolve: resolveScheduler,
  check(installation: Installation, report: HamiReport): void {
    const { extender, kubeScheduler } = installation.scheduler;
    const inForce = { '--enable-ascend': false, '--enable-iluvatar': false, ...extenderFlags(installation) };
    checkExtraArgs(report, extender, inForce, schedulerSettings.rows, 'scheduler');
    if (kubeScheduler) checkExtraArgs(report, kubeScheduler, kubeSchedulerFlagsInForce(installation, kubeScheduler));
  },
  add: (scope: Construct, installation: Installation): Scheduler => new Scheduler(scope, installation),
};
