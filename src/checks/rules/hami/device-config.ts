import type { Container } from '../../../manifest/container';
import type { Field } from '../../../manifest/field';
import { isRecord } from '../../../util/data';
import { componentOf, containersOf } from '../../hami/components';
import { configOf, configPath } from '../../hami/configs';
import { describeVersion, KNOWN_MINORS, misfitSeverity, versionOf } from '../../hami/version';
import type { Problem, Rule } from '../../rule';

const isCount = (value: unknown): boolean => Number.isInteger(value) && Number(value) >= 0;
const isNumber = (value: unknown): boolean => typeof value === 'number';
const isBoolean = (value: unknown): boolean => typeof value === 'boolean';

const NVIDIA_TYPES: readonly (readonly [fields: string, wanted: string, test: (value: unknown) => boolean])[] = [
  [
    'deviceSplitCount defaultMemory defaultCores defaultGPUNum memoryFactor preConfiguredDeviceMemory',
    'a whole number',
    isCount,
  ],
  ['deviceMemoryScaling deviceCoreScaling', 'a number', isNumber],
  ['overwriteEnv disableCoreLimit enableNumaTopology', 'true or false', isBoolean],
];
const PLUGIN_NEEDS = ['deviceSplitCount', 'deviceMemoryScaling', 'deviceCoreScaling', 'libCudaLogLevel'];

/** Fields that only some minor versions read. `*` stands for each item of a list. */
const VERSIONED_FIELDS: readonly { readonly paths: string; readonly since?: number; readonly until?: number }[] = [
  { paths: 'nvidia.knownMigGeometries', until: 9 },
  { paths: 'nvidia.migProfileAllowlist', since: 10 },
  { paths: 'vnpus.configs.*.overwriteEnv vnpus.configs.*.runtimeClassName', until: 10 },
  { paths: 'nvidia.limitDelivery nvidia.adoptExistingMIGInstances vnpus.hamiVnpuMode remotegpu', since: 11 },
];
const SECTIONS =
  'nvidia metax hygon cambricon mthreads iluvatars enflame kunlun awsneuron amd vastai biren vnpus remotegpu'.split(
    ' ',
  );

export const deviceConfig: Rule = {
  id: 'device-config',
  topic: 'HAMi',
  summary: 'The device config does not fit the program or the version that reads it',
  why: 'A wrong type is fatal, and the plugin crashes without four of its fields. HAMi 2.10 ignores a field that it does not know; 2.11 refuses to start.',
  severities: {
    error: 'when the program cannot start',
    warning: 'when a field is ignored, or the version is in doubt',
  },
  fix: 'Write the device config for the version of the image.',
  *check(index) {
    const reported = new Set<string>();
    for (const container of containersOf(index, 'extender', 'plugin', 'mock-plugin')) {
      const config = configOf(index, container);
      if (!config) continue;
      const problems =
        componentOf(container) === 'mock-plugin' ? mockFaults(container, config) : hamiFaults(container, config);
      // The extender and the plugin mostly read one file.
      for (const problem of problems) {
        const key = `${config.owner} ${problem.message}`;
        if (!reported.has(key)) yield problem;
        reported.add(key);
      }
    }
  },
};

function* mockFaults(mock: Container, config: Field): Iterable<Problem> {
  const at = config.get('vnpus');
  if (!isRecord(at.value) || !/^v?1\.0\.[01]$/.test(mock.image.tag ?? '')) return;
  const message = `The mock plugin ${mock.image.tag} reads vnpus as a list, and crashes on this map.`;
  yield {
    severity: 'error',
    at,
    related: mock.field.get('image'),
    message,
    remedy: 'Give it a device config of its own, with the chips directly under vnpus.',
  };
}

function* hamiFaults(container: Container, config: Field): Iterable<Problem> {
  const version = versionOf(container);
  const { minor, at: related } = version;
  if (minor < KNOWN_MINORS.oldest) return;
  for (const [fields, wanted, test] of NVIDIA_TYPES) {
    for (const at of fields
      .split(' ')
      .map((key) => config.get('nvidia', key))
      .filter((field) => field.exists && !test(field.value))) {
      yield {
        severity: 'error',
        at,
        message: `nvidia.${at.path.at(-1)} is ${JSON.stringify(at.value)}, but must be ${wanted}.`,
        remedy: `Write ${wanted}, without quotes.`,
      };
    }
  }
  const lacking =
    componentOf(container) === 'plugin' ? PLUGIN_NEEDS.filter((key) => !config.get('nvidia', key).exists) : [];
  if (lacking.length > 0) {
    yield {
      severity: 'error',
      at: config.get('nvidia'),
      related: configPath(container)?.at,
      message: `The plugin crashes without nvidia.${lacking.join(', nvidia.')}.`,
      remedy: 'Add the fields.',
    };
  }
  if (Array.isArray(config.get('vnpus').value)) {
    yield {
      severity: misfitSeverity(version),
      at: config.get('vnpus'),
      related,
      message: `${describeVersion(version)} reads vnpus as a map with "configs", but this is a list.`,
    };
  }
  const stale = VERSIONED_FIELDS.filter(({ since = 0, until = Infinity }) => minor < since || minor > until).flatMap(
    ({ paths }) => paths.split(' '),
  );
  const unknown = minor > KNOWN_MINORS.newest ? [] : config.keys.filter((key) => !SECTIONS.includes(key));
  for (const path of [...stale, ...unknown]) {
    const at = fieldsAt(config, path).find(({ exists }) => exists);
    const severity = minor >= 11 && stale.includes(path) ? misfitSeverity(version) : 'warning';
    if (at)
      yield {
        severity,
        at,
        related,
        message: `${describeVersion(version)} does not know ${path}, and ${minor >= 11 ? 'refuses to start' : 'ignores it'}.`,
      };
  }
}

function fieldsAt(root: Field, path: string): Field[] {
  return path
    .split('.')
    .reduce((fields, step) => fields.flatMap((field) => (step === '*' ? field.items : [field.get(step)])), [root]);
}
