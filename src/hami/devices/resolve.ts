import { unique, valueAt, isRecord } from '../../util/data';
import { memoize, remember } from '../../util/maps';
import { VENDOR_NAMES, VendorConfig, VendorName, VENDORS } from './vendors';
import type { Context } from '../context';
import { parseRawDeviceConfig, rawVendorFields } from './raw-config';
import { shrinkingWarning } from './scaling';
import { deviceSettings, vendorSettings } from './settings';
import { pluginSettings } from '../device-plugin/settings';
import { HamiRelease, lacks } from '../releases';
import type { AnyRows } from '../../settings/setting';
import type { Path } from '../../util/path';

type Fields = Readonly<Record<string, unknown>>;

export interface Devices {
  /** The content of device-config.yaml. */
  readonly config: Fields;
  /** The user's own text for that file. */
  readonly rawConfig?: string;
  /** The extender's flags for vendors that are off without one. */
  readonly flags: readonly string[];
  /** The resources that kube-scheduler leaves to the extender, by vendor. */
  readonly managedResources: Readonly<Partial<Record<VendorName, readonly string[]>>>;
  /** Every resource that makes a pod an accelerator pod. */
  readonly allResources: readonly string[];
  /** NVIDIA's section, if that vendor is on. */
  readonly nvidia?: VendorConfig<'nvidia'>;
}

interface ResolvedVendor {
  readonly name: VendorName;
  readonly enabled: boolean;
  readonly fields: Fields;
  readonly extraResources: readonly string[];
}

export function resolveDevices(context: Context): Devices {
  const { report } = context;
  const { rawConfig, overwriteEnv } = context.settings(deviceSettings);
  const raw = rawConfig === undefined ? undefined : parseRawDeviceConfig(context, rawConfig);
  const vendors = VENDOR_NAMES.map((name) => resolveVendor(context, name, raw));
  const enabled = vendors.filter((vendor) => vendor.enabled);
  if (enabled.length === 0)
    report.error('devices', 'Every vendor is switched off, so HAMi has nothing to schedule. Enable one.');
  refuseSharedNames(context, enabled, raw !== undefined);
  if (
    raw &&
    context.release.coreLimitInDeviceConfig &&
    context.settings(pluginSettings).disableCoreLimit &&
    valueAt(raw, ['nvidia', 'disableCoreLimit']) !== true
  ) {
    report.error(
      'devicePlugin.disableCoreLimit',
      `HAMi ${context.release.minor} reads this from the device config. Add nvidia.disableCoreLimit to ${report.name('devices.rawConfig')}.`,
    );
  }
  if (raw && overwriteEnv) {
    report.warn(
      'no-effect',
      'devices.overwriteEnv',
      `Has no effect, because ${report.name('devices.rawConfig')} replaces the whole file.`,
    );
  }

  const nvidia = enabled.find(({ name }) => name === 'nvidia')?.fields;
  warnOfShrinking(context, nvidia, raw !== undefined);

  const seen = new Set<string>();
  const managedResources = enabled.map(({ name, fields, extraResources }) => {
    const unmanaged: readonly string[] = VENDORS[name].unmanaged ?? [];
    const own = resourcesOf(fields).filter(([field]) => !unmanaged.includes(field));
    // kube-scheduler refuses a name that is listed twice.
    return [
      name,
      [...own.map(([, resource]) => resource), ...extraResources].filter((item) => !seen.has(item) && seen.add(item)),
    ];
  });
  // A vendor with a flag is off without it. Any other is off only when its section is gone.
  const written = vendors.filter((vendor) => vendor.enabled || VENDORS[vendor.name].flag);
  return {
    config:
      raw ??
      Object.fromEntries(
        written.map((vendor) => [VENDORS[vendor.name].section ?? vendor.name, section(context, vendor)]),
      ),
    rawConfig,
    flags: enabled.flatMap(({ name }) => VENDORS[name].flag ?? []),
    managedResources: Object.fromEntries(managedResources),
    allResources: unique([
      ...seen,
      ...enabled.flatMap(({ fields }) => resourcesOf(fields).map(([, resource]) => resource)),
    ]),
    nvidia,
  };
}

function warnOfShrinking({ report }: Context, nvidia: Fields | undefined, isRaw: boolean): void {
  for (const [field, what] of [
    ['deviceMemoryScaling', 'memory'],
    ['deviceCoreScaling', 'cores'],
  ] as const) {
    const warning = shrinkingWarning(nvidia?.[field], what);
    if (warning && isRaw) report.warn('shrunken-card', 'devices.rawConfig', `nvidia.${field}: ${warning}`);
    else if (warning) report.warn('shrunken-card', `devices.nvidia.${field}`, warning);
  }
}

/** Whether a vendor's setting is a field of the file. */
function isField(name: string): boolean {
  return !['enabled', 'extraResources', 'plugin'].includes(name);
}

function resolveVendor(context: Context, name: VendorName, raw: Fields | undefined): ResolvedVendor {
  const { release, report } = context;
  const given = context.given(deviceSettings)[name] ?? {};
  const { enabled: byDefault, extraResources } = context.settings(deviceSettings)[name];
  const hasPlugin = name === 'ascend' && context.settings(deviceSettings).ascend.plugin.enabled;
  const enabled = given.enabled ?? (hasPlugin || byDefault);
  if (given.enabled && !hasPlugin) sayWhereThePluginIs(context, name);
  const typed = Object.fromEntries(Object.entries(given).filter(([field]) => isField(field)));
  if (!enabled) report.unused(`devices.${name}`, given, 'this vendor is not enabled');
  if (!enabled && release.vendorsWithBuiltInNames.includes(name)) {
    report.note(
      'built-in-vendor',
      context.settings(deviceSettings).only ? 'devices.only' : `devices.${name}.enabled`,
      `HAMi's webhook knows the names of ${name} regardless, and still gives such pods its scheduler.`,
    );
  }
  if (raw) {
    const fields = rawVendorFields(context, raw, name, enabled ? typed : {});
    return { name, enabled: enabled && fields !== undefined, fields: fields ?? {}, extraResources };
  }
  const forRefit = name === 'nvidia' && context.settings(pluginSettings).numaRefit.enabled;
  const changes = forRefit ? { enableNumaTopology: true, ...typed } : typed;
  const defaults = remember(defaultsIn(release), name, () => defaultFields(release, name));
  const fields = Object.keys(changes).length === 0 ? defaults : { ...defaults, ...changes };
  return { name, enabled, fields, extraResources };
}

const defaultsIn = memoize<HamiRelease, Map<VendorName, Fields>>(() => new Map());

function defaultFields(release: HamiRelease, name: VendorName): Fields {
  const rows: AnyRows = vendorSettings[name].rows;
  const inRelease = Object.entries(rows).filter(([field, row]) => isField(field) && !lacks(release, row));
  return {
    ...Object.fromEntries(inRelease.map(([field, row]) => [field, row.default])),
    ...release.vendorDefaults[name],
  };
}

function sayWhereThePluginIs({ report }: Context, name: VendorName): void {
  const { pluginAt } = VENDORS[name];
  if (pluginAt === undefined) return;
  const orOurs = name === 'ascend' ? `Set ${report.name('devices.ascend.plugin.enabled')} to true, or see` : 'See';
  const message = `These devices need their vendor's plugin, which is not in the output. ${orOurs} ${pluginAt}`;
  report.note('vendor-plugin', `devices.${name}.enabled`, message);
}

/** Each resource name among these fields, with the field that holds it. */
const ownResourcesOf = memoize((fields: Fields) =>
  Object.entries(fields).filter(
    (entry): entry is [field: string, resource: string] =>
      entry[0].startsWith('resource') && typeof entry[1] === 'string' && entry[1] !== '',
  ),
);

/** Those of a vendor and of its chips. */
const resourcesOf = memoize((fields: Fields) => {
  const chips = Array.isArray(fields['configs']) ? fields['configs'].filter(isRecord) : [];
  return [fields, ...chips].flatMap(ownResourcesOf);
});

function refuseSharedNames({ given, report }: Context, vendors: readonly ResolvedVendor[], raw: boolean): void {
  const owners = new Map<string, { path: Path; given: boolean }>();
  for (const { name, fields } of vendors) {
    // Chips of one vendor may share a name.
    for (const [field, resource] of ownResourcesOf(fields)) {
      const owner = { path: ['devices', name, field], given: field in (given(deviceSettings)[name] ?? {}) };
      const other = owners.get(resource);
      owners.set(resource, owner);
      if (other === undefined) continue;
      const [blamed, named] = owner.given ? [owner, other] : [other, owner];
      report.error(
        raw ? 'devices.rawConfig' : blamed.path,
        `${resource} is also ${report.name(named.path)}. Give each its own name.`,
      );
    }
  }
}

function section(context: Context, { name, fields }: ResolvedVendor): unknown {
  const { settings, release } = context;
  const { overwriteEnv } = settings(deviceSettings);
  if (name === 'iluvatar') return fields['configs'];
  if (name === 'ascend')
    return release.ascendSettingsPerChip ? ascendPerChip(context, fields, overwriteEnv) : { overwriteEnv, ...fields };
  if (name !== 'nvidia') return fields;
  const disableCoreLimit = (release.coreLimitInDeviceConfig && settings(pluginSettings).disableCoreLimit) || undefined;
  return { ...fields, overwriteEnv, disableCoreLimit };
}

function ascendPerChip({ report, release }: Context, fields: Fields, overwriteEnv: boolean): Fields {
  const { hamiVnpuMode, runtimeClassName, configs } = fields;
  if (hamiVnpuMode === 'enpu') {
    report.error('devices.ascend.hamiVnpuMode', `HAMi ${release.minor} has no mode enpu. Use template or hami-core.`);
  }
  return {
    hamiVnpuCore: hamiVnpuMode === 'hami-core',
    configs: (configs as readonly Fields[]).map((chip) => ({ ...chip, runtimeClassName, overwriteEnv })),
  };
}
