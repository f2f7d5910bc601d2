// Everything that differs between versions of HAMi. No other file compares versions: a setting's row only says `since` or `until`.
import { ASCEND_CHIPS_2_9, ASCEND_CHIPS_2_11, MIG_PROFILES_2_11 } from './devices/chips';
import type { VendorConfig, VendorName } from './devices/vendors';

export interface HamiRelease {
  readonly minor: string;
  readonly defaultVersion: string;

  /** /filter and /bind have a loopback listener of their own, and profiles another. */
  readonly separateListeners: boolean;
  /** The scheduler serves /refit. It must be told the plugin's ServiceAccount, and it reviews tokens and access. */
  readonly authenticatesCallers: boolean;
  /** A GPU policy may be `mutex` or `numa`, or a list. */
  readonly chainsGpuPolicies: boolean;
  /** The scheduler releases a Cambricon node's lock with an update, not a patch. */
  readonly updatesCambriconNodes: boolean;
  /** Quotas hold for every vendor, and 0 allows nothing. Otherwise they hold only for NVIDIA, and 0 is no limit. */
  readonly enforcesAllQuotas: boolean;
  /** A sidecar's share adds to the pod's. Otherwise it is booked as if it ended before the other containers start. */
  readonly booksSidecars: boolean;
  readonly webhookOperations: readonly ('CREATE' | 'UPDATE')[];
  readonly admissionReviewVersions: readonly string[];

  /** The driver root may be `auto`, and the monitor reads it too. */
  readonly findsDriver: boolean;
  /** The plugin removes finished containers' caches, so it mounts their folder, and both containers are told of it. */
  readonly cleansCaches: boolean;
  /** The plugin remembers on the host which MIG instances it made. */
  readonly keepsMigState: boolean;
  /** The default of `devicePlugin.passDeviceSpecs`. */
  readonly passesDeviceSpecs: boolean;
  /** The default of `devicePlugin.monitor.probes`. */
  readonly probesMonitor: boolean;
  /** The monitor is given its address even when that is the usual one. */
  readonly statesMonitorAddress: boolean;
  /** `config.json` entries may select nodes by label or by `*`. */
  readonly nodeConfigSelectors: boolean;
  /** The plugin ignores `--disable-core-limit`, and reads the device config instead. */
  readonly coreLimitInDeviceConfig: boolean;
  /** The plugin copies its image's `ld.so.preload`, which names the default folder, so one is mounted over it. */
  readonly copiesPreloadFile: boolean;
  /** The plugin reports on its Node with events. */
  readonly pluginEmitsEvents: boolean;
  /** Labels that the plugin sets on its Node. */
  readonly pluginNodeLabels: readonly string[];

  /** The scheduler exports `hami_scheduler_is_leader`. */
  readonly exportsLeader: boolean;
  /** The scheduler exports `hami_resource_quota_limit`. HAMi 2.9 has the limit only as a label. */
  readonly exportsQuotaLimits: boolean;
  readonly mockPluginTag: string;

  /** Ascend's runtime class and environment setting stand on each chip, and its mode is a boolean. */
  readonly ascendSettingsPerChip: boolean;
  /** HAMi uses these vendors' default names when their section is missing, so the webhook cannot ignore them. */
  readonly vendorsWithBuiltInNames: readonly VendorName[];
  /** Where this release differs from the defaults in `devices/settings.ts`. */
  readonly vendorDefaults: { readonly [Name in VendorName]?: VendorConfig<Name> };

  /** In HAMi's chart, `customresources` adds to these vendors' own names, and replaces the others'. */
  readonly chartAddsResourcesOf: readonly VendorName[];
  /** HAMi's chart takes kube-scheduler and certgen from other repositories than we do. */
  readonly chartHasOtherImages: boolean;
}

/** The other releases say how they differ from this one. */
const V2_10 = {
  minor: '2.10',
  defaultVersion: '2.10.0',
  separateListeners: false,
  authenticatesCallers: false,
  chainsGpuPolicies: true,
  updatesCambriconNodes: false,
  enforcesAllQuotas: true,
  booksSidecars: false,
  // Its webhook would reject every update of a bound GPU pod.
  webhookOperations: ['CREATE'],
  admissionReviewVersions: ['v1beta1'],
  findsDriver: false,
  cleansCaches: false,
  keepsMigState: false,
  passesDeviceSpecs: false,
  probesMonitor: false,
  statesMonitorAddress: false,
  nodeConfigSelectors: false,
  coreLimitInDeviceConfig: true,
  copiesPreloadFile: false,
  pluginEmitsEvents: true,
  pluginNodeLabels: [],
  exportsLeader: false,
  exportsQuotaLimits: true,
  mockPluginTag: '1.0.1',
  ascendSettingsPerChip: true,
  vendorsWithBuiltInNames: ['enflame'],
  vendorDefaults: {},
  chartAddsResourcesOf: ['nvidia', 'cambricon', 'hygon', 'metax'],
  chartHasOtherImages: true,
} as const satisfies HamiRelease;

const V2_9 = {
  ...V2_10,
  minor: '2.9',
  exportsQuotaLimits: false,
  defaultVersion: '2.9.0',
  chainsGpuPolicies: false,
  updatesCambriconNodes: true,
  enforcesAllQuotas: false,
  booksSidecars: true,
  copiesPreloadFile: true,
  pluginEmitsEvents: false,
  vendorsWithBuiltInNames: [],
  vendorDefaults: { ascend: { configs: ASCEND_CHIPS_2_9 } },
} as const satisfies HamiRelease;

const V2_11 = {
  ...V2_10,
  minor: '2.11',
  defaultVersion: '2.11.0',
  separateListeners: true,
  authenticatesCallers: true,
  booksSidecars: true,
  webhookOperations: ['CREATE', 'UPDATE'],
  admissionReviewVersions: ['v1', 'v1beta1'],
  findsDriver: true,
  cleansCaches: true,
  keepsMigState: true,
  passesDeviceSpecs: true,
  probesMonitor: true,
  statesMonitorAddress: true,
  nodeConfigSelectors: true,
  coreLimitInDeviceConfig: false,
  pluginNodeLabels: ['hami.io/lupine-server'],
  exportsLeader: true,
  exportsQuotaLimits: true,
  mockPluginTag: '1.0.1@sha256:61d08a5641251ed776e4701c0dcf05c2c2bed5a58b39b8a11ec85ca5e57e674a',
  ascendSettingsPerChip: false,
  vendorDefaults: {
    nvidia: { migProfileAllowlist: MIG_PROFILES_2_11 },
    hygon: {
      resourceCountName: 'hygon.com/hcunum',
      resourceMemoryName: 'hygon.com/hcumem',
      resourceCoreName: 'hygon.com/hcucores',
    },
    ascend: { configs: ASCEND_CHIPS_2_11 },
  },
  chartAddsResourcesOf: [...V2_10.chartAddsResourcesOf, 'enflame', 'kunlun', 'vastai', 'biren'],
  chartHasOtherImages: false,
} as const satisfies HamiRelease;

/** Oldest first. */
export const HAMI_RELEASES = [V2_9, V2_10, V2_11] as const;
export const DEFAULT_RELEASE: HamiRelease = V2_11;

export type Minor = (typeof HAMI_RELEASES)[number]['minor'];

const ORDER: readonly string[] = HAMI_RELEASES.map(({ minor }) => minor);

/** Whether a setting came after a release, or went before it. */
export function lacks(release: HamiRelease, { since, until }: { since?: string; until?: string }): boolean {
  const at = ORDER.indexOf(release.minor);
  return (since !== undefined && at < ORDER.indexOf(since)) || (until !== undefined && at > ORDER.indexOf(until));
}
