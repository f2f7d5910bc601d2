import type { Construct } from 'constructs';
import type { Install } from '../component';
import type { Scheduler } from '../scheduler/scheduler';
import { MockDevicePlugin } from './mock-plugin';
import { MockDevicePlugin as Resolved, resolveMockPlugin } from './resolve';
import { mockSettings } from './settings';

export const mockDevicePlugin = {
  settings: { mockDevicePlugin: mockSettings },
  nodeAgent: true,
  resolve: resolveMockPlugin,
  add(
    scope: Construct,
    installation: Install & { mockDevicePlugin?: Resolved },
    { scheduler }: { scheduler: Scheduler },
  ): MockDevicePlugin | undefined {
    const { mockDevicePlugin: mock } = installation;
    return mock && new MockDevicePlugin(scope, installation, mock, scheduler);
  },
};
