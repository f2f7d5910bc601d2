import { isRecord, valueAt } from '../../util/data';
import { onDockerHub } from '../common/images';
import * as workload from '../common/resolve';
import { resolveImage } from '../common/resolve-image';
import type { Context } from '../context';
import { pluginSettings } from '../device-plugin/settings';
import type { Devices } from '../devices/resolve';
import { mockSettings } from './settings';

export interface MockDevicePlugin extends workload.NodeAgent {
  readonly container: workload.Container;
  readonly kubeletPluginPath: string;
  /** A device config of its own, if it cannot read the scheduler's. */
  readonly ownConfig?: Readonly<Record<string, unknown>>;
}

const PATH = 'mockDevicePlugin';
/** These expect Ascend's section to be a list of chips, and crash on the map that HAMi has had since 2.9. */
const READS_OLD_CONFIG = /^v?(0\.|1\.0\.[01](@|$))/;

export function resolveMockPlugin(context: Context, { devices }: { devices: Devices }): MockDevicePlugin | undefined {
  const settings = context.settings(mockSettings);
  if (!settings.enabled)
    return void context.report.unused(PATH, context.given(mockSettings), 'the mock plugin is not enabled');
  const image = {
    ...resolveImage(
      context,
      PATH,
      onDockerHub('projecthami/mock-device-plugin'),
      settings.image,
      context.release.mockPluginTag,
    ),
    decisive: { tag: READS_OLD_CONFIG.source },
  };
  const container = workload.resolveContainer(context, PATH, settings, image, {
    NODE_NAME: undefined,
  });
  warnOfLargeNodes(context, devices);
  const { config } = devices;
  const { vnpus } = config;
  return {
    account: workload.resolveAccount(settings.serviceAccount, context.names.mockDevicePlugin),
    pod: workload.resolvePod(context, PATH, settings, [container]),
    container,
    kubeletPluginPath: context.settings(pluginSettings).kubeletPluginPath,
    ownConfig: READS_OLD_CONFIG.test(image.tag) && isRecord(vnpus) ? { ...config, vnpus: vnpus['configs'] } : undefined,
  };
}

/** It advertises each unit of memory as one device, and the kubelet takes a list of only so many. */
function warnOfLargeNodes({ report }: Context, { nvidia, config, managedResources }: Devices): void {
  const countsMiB = (device: unknown): boolean => Number(valueAt(device, ['memoryFactor']) ?? 1) <= 1;
  const chips = managedResources.ascend ? valueAt(config, ['vnpus', 'configs']) : [];
  const prop =
    nvidia && countsMiB(nvidia)
      ? report.name('devices.nvidia.memoryFactor')
      : Array.isArray(chips) &&
        chips.some(countsMiB) &&
        `each chip's memoryFactor in ${report.name('devices.ascend.configs')}`;
  if (!prop) return;
  const message = `On a node with over about 120 GB of device memory, the mock plugin advertises none. For such nodes raise ${prop}, which also changes the unit that pods ask in.`;
  report.warn('mock-memory-factor', `${PATH}.enabled`, message);
}
