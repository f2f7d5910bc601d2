import { isDeepStrictEqual } from 'node:util';
import { YamlError } from '../../yaml/error';
import { formatPath } from '../../util/path';
import { isRecord, valueAt } from '../../util/data';
import { toJson } from '../../yaml/node';
import { parseYaml } from '../../yaml/parse';
import { VENDORS, VendorName } from './vendors';
import { deviceSettings, vendorSettings } from './settings';
import { validate } from '../../settings/validate';
import type { Context } from '../context';
import { pluginSettings } from '../device-plugin/settings';

type Fields = Readonly<Record<string, unknown>>;

const PATH = 'devices.rawConfig';
/** The plugin crashes without the numbers, and offers nothing without the name. */
const NVIDIA_NEEDS = [
  'resourceCountName',
  'deviceSplitCount',
  'deviceMemoryScaling',
  'deviceCoreScaling',
  'libCudaLogLevel',
];

export function parseRawDeviceConfig({ report }: Context, text: string): Fields | undefined {
  try {
    const [config, ...others] = parseYaml(text).map(toJson);
    if (isRecord(config) && others.length === 0) return config;
    report.error(PATH, 'This is not one YAML map. Give a section for each vendor, such as "nvidia:".');
  } catch (error) {
    if (!(error instanceof YamlError)) throw error;
    report.error(PATH, `Line ${error.line} of the text: ${error.message}`);
  }
  return undefined;
}

/** A vendor's fields as the raw config has them. Typed settings cannot reach the file, so they must agree with it. */
export function rawVendorFields(context: Context, config: Fields, name: VendorName, typed: Fields): Fields | undefined {
  const { report, given } = context;
  const { enabled } = given(deviceSettings)[name] ?? {};
  const sectionName = VENDORS[name].section ?? name;
  const section = config[sectionName] ?? undefined;
  const fields = Array.isArray(section) && name === 'iluvatar' ? { configs: section } : section;
  if (fields !== undefined) {
    // Fields that we do not know are the checks' business, and HAMi reads an empty value as none.
    const { faults } = validate(vendorSettings[name].is, fields);
    for (const { path, message, unknownKey } of faults) {
      const value = valueAt(fields, path);
      if (unknownKey || value === '' || value === null) continue;
      report.error(PATH, `${formatPath([sectionName, ...path])} in the text: ${message}`);
    }
  }
  const found = isRecord(fields) ? fields : undefined;

  const missing = NVIDIA_NEEDS.filter((field) => (found?.[field] ?? '') === '');
  if (name === 'nvidia' && enabled !== false && given(pluginSettings).enabled !== false && missing.length > 0) {
    report.error(
      PATH,
      `The text replaces the whole file, and its nvidia section lacks ${missing.join(', ')}. Add them, or drop the text and set single fields under ${report.name('devices.nvidia')}.`,
      'devicePlugin.enabled',
    );
  }
  if (found === undefined && enabled) {
    report.error(
      `devices.${name}.enabled`,
      `${report.name(PATH)} has no ${sectionName} section. Add one, or remove this.`,
    );
  }
  for (const [field, value] of Object.entries(typed)) {
    if (isDeepStrictEqual(found?.[field], value) || (value === '' && !found?.[field])) continue;
    const message = `${report.name(PATH)} replaces the whole file, and does not say the same. Make the two agree, or remove this.`;
    if (field.startsWith('resource') && found?.[field]) report.error(['devices', name, field], message);
    else report.warn('raw-config-differs', ['devices', name, field], message);
  }
  return found;
}
