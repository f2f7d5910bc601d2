import { isRecord } from '../../util/data';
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
    ...resolveImage(context, PATH, onDockerHub('projecthami/mock-device-plugin'), settings.image, '1.0.1'),
    decisive: { tag: READS_OLD_CONFIG.source },
  };
  const container = workload.resolveContainer(context, PATH, settings, image, {
    NODE_NAME: undefined,
  });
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
