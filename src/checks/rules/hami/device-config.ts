import type { Field } from '../../../manifest/field';
import type { Container } from '../../../manifest/workload';
import { isRecord } from '../../../util/data';
import { componentOf, containersOf } from '../../hami/components';
import { configOf, configPath } from '../../hami/configs';
import { fieldFaults, migFaults, sharedNameFaults } from '../../hami/device-config-faults';
import { KNOWN_MINORS, versionOf } from '../../hami/version';
import type { Problem, Rule } from '../../rule';

const PLUGIN_NEEDS = ['deviceSplitCount', 'deviceMemoryScaling', 'deviceCoreScaling', 'libCudaLogLevel'];

export const deviceConfig: Rule = {
  id: 'device-config',
  topic: 'HAMi',
  summary: 'The device config does not fit the program or the version that reads it',
  why: 'A wrong type is fatal, and the plugin crashes without four of its fields. HAMi 2.10 ignores a field that it does not know; 2.11 refuses to start, at any depth, and also when two devices share a resource name.',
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
  if (version.minor < KNOWN_MINORS.oldest) return;
  yield* fieldFaults(config, version);
  const isPlugin = componentOf(container) === 'plugin';
  if (isPlugin || version.minor > 10) yield* migFaults(config, version);
  if (!isPlugin) return yield* sharedNameFaults(config, container, version);
  const lacking = PLUGIN_NEEDS.filter((key) => !config.get('nvidia', key).exists);
  if (lacking.length > 0) {
    yield {
      severity: 'error',
      at: config.get('nvidia'),
      related: configPath(container)?.at,
      message: `The plugin crashes without nvidia.${lacking.join(', nvidia.')}.`,
      remedy: 'Add the fields.',
    };
  }
}
