// What HAMi refuses or ignores in a device config.
import type { Field } from '../../manifest/field';
import { describeValue, Misfit, misfits } from '../../manifest/shape';
import type { Container } from '../../manifest/workload';
import { memoize, remember } from '../../util/maps';
import { didYouMean } from '../../util/nearest';
import { formatPath } from '../../util/path';
import type { Problem } from '../rule';
import { deviceConfigShape } from './device-config-shape';
import { describeVersion, HamiVersion, KNOWN_MINORS, misfitSeverity } from './version';

/** From this minor version on, an unknown field or a shared resource name stops the program. */
const STRICT_SINCE = 11;

/** The clusters of a fleet share a parsed config when they have the same file. */
const misfitsByMinor = memoize<object, Map<number, Misfit[]>>(() => new Map());

function misfitsOf(config: unknown, minor: number): Misfit[] {
  return remember(misfitsByMinor(Object(config)), minor, () => [...misfits(config, deviceConfigShape(minor))]);
}

export function* fieldFaults(config: Field, version: HamiVersion): Iterable<Problem> {
  const seen = new Set<string>();
  for (const misfit of misfitsOf(config.value, version.minor)) {
    // The same fault on every chip of a list is told once.
    const key = `${misfit.fault} ${misfit.path.filter((step) => typeof step === 'string').join('.')}`;
    const problem = seen.has(key) ? undefined : describe(misfit, version);
    seen.add(key);
    if (problem) yield { ...problem, at: config.get(...misfit.path) };
  }
}

function describe(misfit: Misfit, version: HamiVersion): Problem | undefined {
  const [name, value] = [formatPath(misfit.path), describeValue(misfit.value)];
  if (name === 'vnpus' && Array.isArray(misfit.value)) {
    const message = `${describeVersion(version)} reads vnpus as a map with "configs", but this is a list.`;
    return { severity: misfitSeverity(version), related: version.at, message };
  }
  if (misfit.fault === 'type' || misfit.fault === 'choice') {
    const unquoted = typeof misfit.value === 'string' && /number|true/.test(misfit.wanted) ? ', without quotes' : '';
    return {
      severity: misfit.fault === 'type' && version.minor <= KNOWN_MINORS.newest ? 'error' : 'warning',
      message: `${name} is ${value}, but must be ${misfit.wanted}.`,
      remedy: `Write ${misfit.wanted}${unquoted}.`,
    };
  }
  // A release newer than those known here may well have new fields.
  if (misfit.fault !== 'unknown' || version.minor > KNOWN_MINORS.newest) return undefined;
  const isStrict = version.minor >= STRICT_SINCE;
  return {
    severity: isStrict ? misfitSeverity(version) : 'warning',
    related: version.at,
    message: `${describeVersion(version)} does not know ${name}, and ${isStrict ? 'refuses to start' : 'ignores it'}.`,
    remedy: didYouMean(String(misfit.path.at(-1)), misfit.known) ?? 'Remove the field, or run a version that has it.',
  };
}

/** The plugin has refused these since it has had the list, and the scheduler does from 2.11. */
export function* migFaults(config: Field, version: HamiVersion): Iterable<Problem> {
  if (version.minor < 10) return;
  const severity = misfitSeverity(version);
  for (const [index, entry] of config.get('nvidia', 'migProfileAllowlist').items.entries()) {
    const name = `nvidia.migProfileAllowlist[${index}]`;
    const profiles = entry.get('profiles').items;
    if (profiles.length === 0 || entry.get('models').items.length === 0) {
      const message = `${name} lacks models or profiles, so HAMi refuses to start.`;
      yield { severity, at: entry, message, remedy: 'Give both, or remove the entry.' };
    }
    for (const at of profiles.filter(({ value }) => !/^[^.]+g\./.test(String(value)))) {
      const message = `${name} has the profile ${describeValue(at.value)}, so HAMi refuses to start.`;
      yield { severity, at, message, remedy: 'Write a MIG profile such as 1g.5gb.' };
    }
  }
}

interface Device {
  readonly count: Field;
  readonly memory: Field;
  readonly memoryFactor: number;
}

/** Each vendor is a device to the scheduler, and so is each chip of a vendor that a flag switches on. */
function devicesIn(config: Field, extender: Container): Device[] {
  const device = (fields: Field, count = 'resourceCountName'): Device => ({
    count: fields.get(count),
    memory: fields.get('resourceMemoryName'),
    memoryFactor: fields.get('memoryFactor').number || 1,
  });
  const chips = (flag: string, list: Field): Field[] => (extender.booleanFlag(flag) ? list.items : []);
  return [
    ...config.entries.map(([, section]) => device(section)),
    ...chips('enable-iluvatar', config.get('iluvatars')).map((chip) => device(chip)),
    ...chips('enable-ascend', config.get('vnpus', 'configs')).map((chip) => device(chip, 'resourceName')),
  ];
}

export function* sharedNameFaults(config: Field, extender: Container, version: HamiVersion): Iterable<Problem> {
  if (version.minor < STRICT_SINCE) return;
  const owners = { count: new Map<string, Device>(), memory: new Map<string, Device>() };
  for (const device of devicesIn(config, extender)) {
    for (const part of ['count', 'memory'] as const) {
      const name = device[part].text;
      const other = name === undefined ? undefined : owners[part].get(name);
      if (name !== undefined && other === undefined) owners[part].set(name, device);
      if (other === undefined || (part === 'memory' && other.memoryFactor === device.memoryFactor)) continue;
      const how = part === 'count' ? 'are counted by' : 'differ in memoryFactor, but share';
      yield {
        severity: misfitSeverity(version),
        at: device[part],
        related: other[part],
        message: `Two devices ${how} ${name}, so the scheduler of ${describeVersion(version)} exits.`,
        remedy: 'Give each vendor and each chip a resource name of its own.',
      };
    }
  }
}
