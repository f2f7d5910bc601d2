import type { Construct } from 'constructs';
import type { Scheduler } from '../scheduler/scheduler';
import { checkPluginArgs } from './containers';
import { DevicePlugin } from './device-plugin';
import type { Installation } from './needs';
import { resolveDevicePlugin } from './resolve';
import { pluginSettings } from './settings';

export const devicePlugin = {
  settings: { devicePlugin: pluginSettings },
  nodeAgent: true,
  resolve: resolveDevicePlugin,
  check: checkPluginArgs,
  add: (scope: Construct, installation: Installation, built: { scheduler: Scheduler }): DevicePlugin | undefined =>
    installation.devicePlugin && new DevicePlugin(scope, installation, installation.devicePlugin, built.scheduler),
};
