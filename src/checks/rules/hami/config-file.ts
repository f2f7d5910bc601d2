import { parseEmbedded } from '../../../manifest/embedded';
import type { Field } from '../../../manifest/field';
import { isRecord } from '../../../util/data';
import { YamlError } from '../../../yaml/error';
import { componentOf, containersOf } from '../../hami/components';
import { configFlagName, configMapFile, configPath, NODE_CONFIG_PATH } from '../../hami/configs';
import { installsOf } from '../../hami/installs';
import { fileAt, whyMissing } from '../../links/files';
import type { Problem, Rule } from '../../rule';

export const configFile: Rule = {
  id: 'config-file',
  topic: 'HAMi',
  summary: 'A config file is not where its flag says, or cannot be parsed',
  why: "The program exits at start. The plugin's config.json is worse: up to HAMi 2.10 it is dropped whole, with a line in the log.",
  severities: { error: 'always' },
  fix: 'Make the flag, the mount and the key of the ConfigMap agree, and correct the syntax.',
  *check(index) {
    const schedulers = installsOf(index).flatMap((install) => install.schedulers);
    const reported = new Set<string>();
    for (const container of [
      ...containersOf(index, 'extender', 'plugin', 'mock-plugin', 'ascend-plugin'),
      ...schedulers,
    ]) {
      const [path, flag] = [configPath(container), `--${configFlagName(container)}`];
      const mounted = path?.value ? fileAt(index, container, path.value) : undefined;
      // A ConfigMap that is missing altogether is for `volume-source` to report.
      const missing = mounted && mounted.state !== 'key' ? whyMissing(mounted) : undefined;
      if (path ? path.value === '' : !container.hasEnvFrom) {
        yield {
          severity: 'error',
          at: container.commandField,
          message: `Container ${container.name} has no ${flag}.`,
          remedy: `Mount the config, and name it with ${flag}.`,
        };
      } else if (missing) {
        yield {
          severity: 'error',
          at: path?.at,
          related: missing.related,
          message: `Container ${container.name} reads ${flag}=${path?.value}, but ${missing.reason}.`,
        };
      }
      const files = [yamlFault(configMapFile(index, container, path?.value))];
      if (componentOf(container) === 'plugin') files.push(jsonFault(configMapFile(index, container, NODE_CONFIG_PATH)));
      for (const fault of files) {
        if (fault && !reported.has(fault.message)) yield fault;
        if (fault) reported.add(fault.message);
      }
    }
  },
};

function unparsable(at: Field, cause: string): Problem {
  return {
    severity: 'error',
    at,
    message: `${at.path.at(-1)} in ${at.owner} cannot be parsed. ${cause}`,
    remedy: 'Correct the syntax of the file.',
  };
}

function yamlFault(file: Field | undefined): Problem | undefined {
  const parsed = file && parseEmbedded(file);
  if (parsed instanceof YamlError) return file && unparsable(file, `Line ${parsed.line ?? 1}: ${parsed.message}`);
  return parsed && !isRecord(parsed.value) ? unparsable(parsed, 'It is not a map.') : undefined;
}

function jsonFault(file: Field | undefined): Problem | undefined {
  try {
    JSON.parse(file?.text ?? '{}');
    return undefined;
  } catch (error) {
    return file && unparsable(file, `${(error as Error).message}.`);
  }
}
