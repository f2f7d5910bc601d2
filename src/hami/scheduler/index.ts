import type { Construct } from 'constructs';
import type { Installation } from './needs';
import { resolveScheduler } from './resolve';
import { Scheduler } from './scheduler';
import { schedulerSettings } from './settings';

export const scheduler = {
  settings: { scheduler: schedulerSettings },
  resolve: resolveScheduler,
  add: (scope: Construct, installation: Installation): Scheduler => new Scheduler(scope, installation),
};
