import type { Field } from '../../../manifest/field';
import { Resource } from '../../../manifest/resource';
import { memoize, once } from '../../../util/maps';
import { POD_TREATMENTS, PodTreatment } from './releases';

export type Role = 'count' | 'memory' | 'percentage' | 'cores' | 'priority';

/** One kind of device that pods can ask for: a vendor's, or one chip of Ascend or Iluvatar. */
export interface Device {
  /** Its section of the device config. */
  readonly vendor: string;
  /** The same in every version and under any resource names. */
  readonly id: string;
  readonly names: Readonly<Partial<Record<Role, string>>>;
  /** The MiB that one unit of the memory resource stands for. */
  readonly memoryUnit: number;
  /** Whether a container that names no count still gets a device. */
  readonly impliesCount: boolean;
  /** The extender ignores the vendor without this flag. */
  readonly flag?: string;
  readonly config: Field;
}

/** Each way in which a section names a device's resources. */
const LAYOUTS: readonly Readonly<Partial<Record<Role, string>>>[] = [
  {
    count: 'resourceCountName',
    memory: 'resourceMemoryName',
    percentage: 'resourceMemoryPercentageName',
    cores: 'resourceCoreName',
    priority: 'resourcePriorityName',
  },
  { count: 'resourceName', memory: 'resourceMemoryName', cores: 'resourceCoreName' },
  { count: 'resourceVCountName', memory: 'resourceVMemoryName', cores: 'resourceVCoreName' },
  { count: 'resourceNameDRSGCU', memory: 'resourceNameGCUMemory', cores: 'resourceNameGCUCore' },
  { count: 'resourceNameVGCU', percentage: 'resourceNameVGCUPercentage' },
  { count: 'resourceNameGCU' },
];

const FIXED_MEMORY_UNITS = new Map([
  ['cambricon', 256],
  ['iluvatars', 256],
  ['mthreads', 512],
  ['metax', 1024],
]);

const FLAGS = new Map([
  ['vnpus', 'enable-ascend'],
  ['iluvatars', 'enable-iluvatar'],
]);

/** Their cores or memory are a request in themselves. */
const NEED_NO_COUNT = ['awsneuron', 'enflame'];

/** The devices that a device config describes. */
export const devicesIn = memoize((deviceConfig: Field): readonly Device[] =>
  deviceConfig.entries.flatMap(([vendor, section]) =>
    [section, ...section.items, ...section.get('configs').items].flatMap((config) =>
      LAYOUTS.filter(({ count = '' }) => config.get(count).text).map((layout) => ({
        vendor,
        id: [vendor, config.get('commonWord').text, layout.count].join(' '),
        names: Object.fromEntries(Object.entries(layout).map(([role, key]) => [role, config.get(key).text])),
        memoryUnit: FIXED_MEMORY_UNITS.get(vendor) ?? Math.max(config.get('memoryFactor').number ?? 1, 1),
        impliesCount: NEED_NO_COUNT.includes(vendor) || (config.get('defaultGPUNum').number ?? 0) > 0,
        flag: FLAGS.get(vendor),
        config,
      })),
    ),
  ),
);

export const defaultDevicesOf = memoize(({ defaultConfig }: PodTreatment) =>
  devicesIn(new Resource(defaultConfig).root),
);

/** What a resource name stands for. */
export interface Meaning {
  readonly device: Device;
  readonly role: Role;
}

export function meaningsOf(devices: readonly Device[]): ReadonlyMap<string, Meaning> {
  return new Map(
    devices.flatMap((device) =>
      Object.entries(device.names).flatMap(([role, name]) => (name ? [[name, { device, role: role as Role }]] : [])),
    ),
  );
}

const defaultMeanings = once(() => meaningsOf([...POD_TREATMENTS.values()].flatMap(defaultDevicesOf)));

/** What a name stands for by default in some known version. */
export function defaultMeaningOf(name: string): Meaning | undefined {
  return defaultMeanings().get(name);
}

/** Names that vendors' own device plugins offer. A pod may use them on nodes that HAMi has nothing to do with. */
const OTHER_PLUGINS = new RegExp(
  `^(${[
    String.raw`nvidia\.com/(gpu|pgpu|dpu|(gpu|mig-.*)\.shared|mig-.*)`,
    String.raw`amd\.com/([gn]pu|xgpu)`,
    String.raw`huawei\.com/(npu-core|Ascend(310[BP]?|910B?)(-\w+\.\w+.*|-\d+c.*)?)`,
    String.raw`cambricon\.com/mlu.*`,
    String.raw`hygon\.com/[dh]cu(-.*)?`,
    String.raw`mthreads\.com/(gpu|sgpu-core|sgpu-memory)`,
    String.raw`iluvatar\.(ai|com)/(gpu|vcuda-.*)`,
    String.raw`metax-tech\.com/(vfio-)?gpu`,
    String.raw`enflame\.com/(gcu|shared-gcu|gcu-count)`,
    String.raw`kunlunxin\.com/xpu`,
    String.raw`aws\.amazon\.com/neuron(core|device)?`,
    String.raw`birentech\.com/(\d-\d-)?gpu`,
    String.raw`vastaitech\.com/va`,
  ].join('|')})$`,
);

export function isOfferedByOtherPlugins(name: string): boolean {
  return OTHER_PLUGINS.test(name);
}
