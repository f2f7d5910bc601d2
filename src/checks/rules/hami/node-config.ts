import type { Field } from '../../../manifest/field';
import { describeValue, Fields, Misfit, misfits } from '../../../manifest/shape';
import { didYouMean } from '../../../util/nearest';
import { formatPath } from '../../../util/path';
import { containersOf } from '../../hami/components';
import { configMapFile, NODE_CONFIG_PATH } from '../../hami/configs';
import { describeVersion, HamiVersion, KNOWN_MINORS, versionOf } from '../../hami/version';
import type { Problem, Rule } from '../../rule';

/** From this minor version on, an entry may select nodes by label or by `*`. */
const SELECTORS_SINCE = 11;

function entryShape(minor: number): Fields {
  return {
    name: 'string',
    operatingmode: minor >= 11 ? 'hami-core|mig|remote' : 'hami-core|mig',
    migstrategy: 'none|single|mixed',
    devicesplitcount: 'count',
    devicememoryscaling: 'number',
    devicecorescaling: 'number',
    preconfigureddevicememory: 'integer',
    libcudaloglevel: '0|1|2|3|4',
    enablegetpreferredallocation: 'boolean',
    filterdevices: { uuid: ['string'], index: ['count'] },
    ...(minor >= 10 && { enablenumatopology: 'boolean' }),
    ...(minor >= 11 && { nodelabelselector: { '*': 'any' }, reportnodecapacity: 'boolean', limitdelivery: 'file|env' }),
  };
}

export const nodeConfig: Rule = {
  id: 'node-config',
  topic: 'HAMi',
  summary: 'The plugin drops its config.json, or a part of it',
  why: 'For one field of the wrong type the plugin drops the whole file, with a line in its log, and every node runs with the defaults. It skips unknown fields, and entries that select no node, in silence.',
  severities: { error: 'when the whole file is dropped', warning: 'when a field or an entry is ignored' },
  fix: 'Write the entries for the version of the image. `libcudaloglevel` is a string, and the counts are numbers.',
  *check(index) {
    const seen = new Set<string>();
    for (const plugin of containersOf(index, 'plugin')) {
      const [file, version] = [configMapFile(index, plugin, NODE_CONFIG_PATH), versionOf(plugin)];
      const key = `${file?.owner} ${version.minor}`;
      const config = file && !seen.has(key) && version.minor >= KNOWN_MINORS.oldest && parsed(file);
      seen.add(key);
      if (!config) continue;
      for (const misfit of misfits(config.value, { nodeconfig: [entryShape(version.minor)] }, { anyCase: true })) {
        const problem = describe(misfit, version);
        if (problem) yield { ...problem, at: config.get(...misfit.path) };
      }
      yield* skippedEntries(inAnyCase(config, 'nodeconfig').items, version);
    }
  },
};

/** A file that is not JSON is for `config-file` to report. */
function parsed(file: Field): Field | undefined {
  try {
    return file.holding(JSON.parse(file.text ?? '{}'));
  } catch {
    return undefined;
  }
}

function inAnyCase(parent: Field, name: string): Field {
  return parent.get(parent.keys.find((key) => key.toLowerCase() === name) ?? name);
}

function describe(misfit: Misfit, version: HamiVersion): Problem | undefined {
  const [name, isKnown] = [formatPath(misfit.path) || 'config.json', version.minor <= KNOWN_MINORS.newest];
  if (misfit.fault === 'type') {
    return {
      severity: isKnown ? 'error' : 'warning',
      message: `${name} is ${describeValue(misfit.value)}, so the plugin drops the whole file.`,
      remedy: `Write ${misfit.wanted}.`,
    };
  }
  // The sample in HAMi's chart holds fields that are null, which ask for nothing.
  if (!isKnown || misfit.fault === 'missing' || misfit.value === null) return undefined;
  const what = misfit.fault === 'unknown' ? name : `${describeValue(misfit.value)} for ${name}`;
  return {
    severity: 'warning',
    message: `${describeVersion(version)} does not know ${what}, and ignores it.`,
    remedy:
      misfit.fault === 'unknown' ? didYouMean(String(misfit.path.at(-1)), misfit.known) : `Write ${misfit.wanted}.`,
  };
}

function* skippedEntries(entries: readonly Field[], version: HamiVersion): Iterable<Problem> {
  for (const [index, at] of entries.entries()) {
    const [name, hasSelector] = [inAnyCase(at, 'name').text, inAnyCase(at, 'nodelabelselector').exists];
    const knowsSelectors = version.minor >= SELECTORS_SINCE;
    if (knowsSelectors ? Boolean(name) !== hasSelector : name !== undefined && name !== '*') continue;
    yield {
      severity: 'warning',
      at,
      message: `nodeconfig[${index}] selects no node on ${describeVersion(version)}, so the plugin skips it.`,
      remedy: knowsSelectors ? 'Give it a name or a nodelabelselector, not both.' : "Give it a node's exact name.",
    };
  }
}
