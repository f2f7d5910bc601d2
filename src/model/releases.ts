// Everything that differs between versions of HAMi.
import { ASCEND_CHIPS_2_11, MIG_PROFILES_2_11 } from './devices/chips';
import type { VendorConfig, VendorName } from './devices/vendors';
import { PORTS } from './ports';

export interface HamiRelease {
  readonly minor: string;
  readonly defaultVersion: string;
  /** /filter and /bind have a loopback listener of their own, and profiles another. */
  readonly separateListeners: boolean;
  /** The scheduler serves /refit. It must be told the plugin's account, and it reviews tokens and access. */
  readonly authenticatesCallers: boolean;
  readonly webhookOperations: readonly ('CREATE' | 'UPDATE')[];
  readonly admissionReviewVersions: readonly string[];
  /** The plugin finds the driver, cleans caches, keeps MIG state and can report capacity; the monitor has probes. */
  readonly managesNode: boolean;
  /** `config.json` entries may select nodes by label or by `*`. */
  readonly nodeConfigSelectors: boolean;
  /** Ascend's runtime class and environment setting stand on each chip, and its mode is a boolean. */
  readonly ascendSettingsPerChip: boolean;
  /** The plugin ignores `--disable-core-limit`, and reads the device config instead. */
  readonly coreLimitInDeviceConfig: boolean;
  /** Labels that the plugin sets on its Node. */
  readonly pluginNodeLabels: readonly string[];
  /** Changes to the defaults in `devices/vendors.ts`. A field that is in neither does not exist. */
  readonly vendorDefaults: { readonly [Name in VendorName]?: VendorConfig<Name> };
  /** Props that this release cannot act on, each with the values that ask for nothing. */
  readonly lacks: Readonly<Record<string, readonly unknown[]>>;
}

const V2_10: HamiRelease = {
  minor: '2.10',
  defaultVersion: '2.10.0',
  separateListeners: false,
  authenticatesCallers: false,
  // Its webhook would reject every update of a bound GPU pod.
  webhookOperations: ['CREATE'],
  admissionReviewVersions: ['v1beta1'],
  managesNode: false,
  nodeConfigSelectors: false,
  ascendSettingsPerChip: true,
  coreLimitInDeviceConfig: true,
  pluginNodeLabels: [],
  vendorDefaults: {},
  lacks: {
    'scheduler.extenderPort': [PORTS.extender],
    'scheduler.profilingBindAddress': [`127.0.0.1:${PORTS.profiling}`],
    'scheduler.nodeAffinityScoreWeight': [0],
    'devicePlugin.numaRefit.enabled': [false],
    'devicePlugin.reportNodeCapacity': [false],
    'devicePlugin.cacheGracePeriod': ['5m'],
    'devicePlugin.bypassForWholeGpu': [false],
    'devicePlugin.hostPidBroker': [false],
    'devicePlugin.monitor.migInstanceAccess': [false],
    'devices.nvidia.limitDelivery': ['env'],
    'devices.nvidia.adoptExistingMIGInstances': [false],
    'devices.mthreads.memoryPerCard': [[96]],
    'devices.amd.resourceMemoryPercentageName': [],
    'devices.amd.defaultGPUNum': [1],
    'devices.amd.defaultMemory': [0],
    'devices.amd.defaultCores': [0],
    'devices.amd.runtimeClassName': [''],
    'devices.ascend.deviceSplitCount': [10],
    'devices.ascend.enpuPolicy': ['elastic'],
  },
};

const V2_11: HamiRelease = {
  minor: '2.11',
  defaultVersion: '2.11.0',
  separateListeners: true,
  authenticatesCallers: true,
  webhookOperations: ['CREATE', 'UPDATE'],
  admissionReviewVersions: ['v1', 'v1beta1'],
  managesNode: true,
  nodeConfigSelectors: true,
  ascendSettingsPerChip: false,
  coreLimitInDeviceConfig: false,
  pluginNodeLabels: ['hami.io/lupine-server'],
  vendorDefaults: {
    nvidia: { limitDelivery: 'file', adoptExistingMIGInstances: false, migProfileAllowlist: MIG_PROFILES_2_11 },
    hygon: {
      resourceCountName: 'hygon.com/hcunum',
      resourceMemoryName: 'hygon.com/hcumem',
      resourceCoreName: 'hygon.com/hcucores',
    },
    mthreads: { memoryPerCard: [96] },
    amd: {
      resourceMemoryPercentageName: 'amd.com/gpumem-percentage',
      defaultGPUNum: 1,
      defaultMemory: 0,
      defaultCores: 0,
      runtimeClassName: '',
    },
    ascend: { deviceSplitCount: 10, enpuPolicy: 'elastic', configs: ASCEND_CHIPS_2_11 },
  },
  lacks: {},
};

export const HAMI_RELEASES: readonly HamiRelease[] = [V2_10, V2_11];
export const DEFAULT_RELEASE = V2_11;
