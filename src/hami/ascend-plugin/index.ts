import type { Construct } from 'constructs';
import { checkExtraArgs } from '../common/extra-args';
import type { Install } from '../component';
import type { HamiReport } from '../context';
import type { Scheduler } from '../scheduler/scheduler';
import { ASCEND_FLAGS, AscendPlugin } from './ascend-plugin';
import { AscendPlugin as Resolved, resolveAscendPlugin } from './resolve';

type Installation = Install & { readonly ascendPlugin?: Resolved };

export const ascendPlugin = {
  // Its section stands inside its vendor's.
  settings: {},
  nodeAgent: true,
  resolve: resolveAscendPlugin,
  check({ ascendPlugin: plugin }: Installation, report: HamiReport): void {
    if (plugin) checkExtraArgs(report, plugin.container, ASCEND_FLAGS);
  },
  add(scope: Construct, installation: Installation, { scheduler }: { scheduler: Scheduler }): AscendPlugin | undefined {
    const { ascendPlugin: plugin } = installation;
    return plugin && new AscendPlugin(scope, installation, plugin, scheduler.deviceConfig);
  },
};
