import { section } from '../../settings/setting';
import { containerRows, OPT_IN, podRows, serviceAccountRows, Settings } from '../common/settings';
import { GPU_TOLERATION } from '../device-plugin/settings';
import type { MockDevicePluginProps } from './props';

const { extraArgs, ...containerRowsWithoutArgs } = containerRows;

export const mockSettings = section(
  {
    ...podRows,
    ...serviceAccountRows,
    ...containerRowsWithoutArgs,
    ...OPT_IN,
    tolerations: {
      ...podRows.tolerations,
      default: [{ key: 'CriticalAddonsOnly', operator: 'Exists' }, GPU_TOLERATION],
    },
  } satisfies Settings<MockDevicePluginProps>,
  { optIn: true },
);
