import * as z from 'zod/mini';
import * as is from '../../settings/schemas';
import { section } from '../../settings/setting';
import * as common from '../common/settings';
import type { AscendNode, AscendPluginProps } from './props';

const RESOURCES = { cpu: '500m', memory: '500Mi' };

const node = is.object<AscendNode>(
  {
    name: is.objectName,
    hamiVnpuCore: is.boolean,
    vDeviceCount: is.integer(1),
    filterDevices: is.object<NonNullable<AscendNode['filterDevices']>>({
      uuid: z.array(is.someText),
      index: z.array(is.integer(0)),
    }),
  },
  ['name'],
);

export const ascendPluginSettings = section(
  {
    ...common.OPT_IN,
    ...common.criticalPodRows,
    ...common.serviceAccountRows,
    ...common.containerRows,
    nodeSelector: { is: is.labels, default: { ascend: 'on' }, helm: { deleted: {} } },
    resources: {
      ...common.containerRows.resources,
      default: { requests: RESOURCES, limits: RESOURCES },
      helm: common.MERGED_MAP,
    },
    nodes: { is: z.array(node), default: [] },
    createRuntimeClass: { is: is.boolean, default: true },
    kubeletRoot: { is: is.absolutePath, default: '/var/lib/kubelet' },
    service: section({ ...common.serviceRows, metricsPort: { is: is.port, default: 31994 } }),
  } satisfies common.Settings<AscendPluginProps>,
  { optIn: true },
);
