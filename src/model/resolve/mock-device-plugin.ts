import { isRecord } from '../../util/data';
import { MOCK_TAG } from '../images';
import type { PodProps } from '../props/workload';
import type { Context } from './context';
import { resolveImage } from './image';
import { GPU_TOLERATION, kubeletPluginPath } from './device-plugin';
import type { Devices } from './devices';
import * as workload from './workload';

export interface MockDevicePlugin {
  readonly account: workload.Account;
  readonly pod: workload.Pod;
  readonly container: workload.Container;
  readonly kubeletPluginPath: string;
  /** A device config of its own, if it cannot read the scheduler's. */
  readonly ownConfig?: Readonly<Record<string, unknown>>;
}

/** These expect Ascend's section to be a list of chips, and crash on the map that HAMi has had since 2.9. */
export const READS_OLD_CONFIG = /^v?(0\.|1\.0\.[01](@|$))/;

export function resolveMockDevicePlugin(context: Context, { config }: Devices): MockDevicePlugin | undefined {
  const { props, report, names } = context;
  const given = props.mockDevicePlugin;
  if (!given?.enabled) return void report.unused('mockDevicePlugin', given, 'the mock plugin is not enabled');
  const image = resolveImage(context, 'mockDevicePlugin.image', 'mock', given.image, MOCK_TAG);
  const defaults: PodProps = { tolerations: [{ key: 'CriticalAddonsOnly', operator: 'Exists' }, GPU_TOLERATION] };
  const { vnpus } = config;
  return {
    account: workload.resolveAccount(given.serviceAccount, names.mockDevicePlugin),
    pod: workload.resolvePod(context, 'mockDevicePlugin', given, defaults, [image]),
    container: workload.resolveContainer(context, 'mockDevicePlugin', given, image, { NODE_NAME: undefined }, ['-v=5']),
    kubeletPluginPath: kubeletPluginPath(context),
    ownConfig: READS_OLD_CONFIG.test(image.tag) && isRecord(vnpus) ? { ...config, vnpus: vnpus['configs'] } : undefined,
  };
}
