import * as z from 'zod/mini';
import { labelSelector } from '../../settings/kubernetes-schemas';
import { anyText, boolean, integer, object } from '../../settings/schemas';
import { formatPath } from '../../util/path';
import { valueAt, isRecord } from '../../util/data';
import type { NodeConfigEntry } from './props';
import { pluginSettings } from './settings';
import { validate } from '../../settings/validate';
import type { Context } from '../context';
import { vendorSettings } from '../devices/settings';
import { lacks } from '../releases';
import { shrinkingWarning } from '../devices/scaling';

/** The plugin's `config.json`: its text and entries, or the name of a ConfigMap that we cannot see into. */
export type NodeConfig =
  | { readonly text: string; readonly entries: readonly NodeConfigEntry[]; readonly configMap?: undefined }
  | { readonly configMap: string; readonly entries?: undefined };

const PATH = 'devicePlugin.nodeConfig';

const nodeConfigEntries = z.array(
  object<NodeConfigEntry>({
    name: anyText,
    nodelabelselector: labelSelector,
    operatingmode: z.enum(['hami-core', 'mig', '']),
    devicesplitcount: integer(0),
    devicememoryscaling: z.number(),
    devicecorescaling: z.number(),
    preconfigureddevicememory: integer(0),
    libcudaloglevel: z.enum(['0', '1', '2', '3', '4']),
    enablenumatopology: boolean,
    enablegetpreferredallocation: boolean,
    reportnodecapacity: boolean,
    limitdelivery: z.enum(['file', 'env', '']),
    migstrategy: anyText,
    filterdevices: object<NonNullable<NodeConfigEntry['filterdevices']>>({
      uuid: z.array(anyText),
      index: z.array(integer(0)),
    }),
  }),
);

export function resolveNodeConfig(context: Context): NodeConfig {
  const { report, settings } = context;
  const { nodeConfig: text, nodeConfigMap: configMap, numaRefit } = settings(pluginSettings);
  if (configMap !== undefined) {
    if (text !== undefined)
      report.warn('no-effect', PATH, `Has no effect, because ${report.name('devicePlugin.nodeConfigMap')} is set.`);
    return { configMap };
  }
  if (text !== undefined)
    return { text: text.endsWith('\n') ? text : `${text}\n`, entries: readEntries(context, text) };
  const entries = numaRefit.enabled ? [{ name: '*', enablegetpreferredallocation: true }] : [];
  return { text: `${JSON.stringify({ nodeconfig: entries }, undefined, 2)}\n`, entries };
}

/** Go reads JSON keys in any case, and null as nothing. */
function asGoReadsIt(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(asGoReadsIt);
  if (!isRecord(value)) return value;
  return Object.fromEntries(
    Object.entries(value)
      .filter(([, child]) => child !== null)
      .map(([key, child]) => [
        key.toLowerCase(),
        key.toLowerCase() === 'nodelabelselector' ? child : asGoReadsIt(child),
      ]),
  );
}

/** The plugin drops the whole file for one mistyped field, and says so only in its log. */
function readEntries(context: Context, text: string): readonly NodeConfigEntry[] {
  const { report } = context;
  let config: unknown;
  try {
    config = asGoReadsIt(JSON.parse(text));
  } catch (error) {
    report.error(PATH, `This is not valid JSON: ${(error as Error).message.replace(/\s+/g, ' ')}. Fix the text.`);
    return [];
  }
  if (!isRecord(config) || Object.keys(config).some((key) => key !== 'nodeconfig')) {
    report.error(PATH, 'The plugin reads only the list "nodeconfig". Write { "nodeconfig": [...] }.');
    return [];
  }
  const { value, faults } = validate(nodeConfigEntries, config['nodeconfig'] ?? []);
  for (const { path, message } of faults) report.error(PATH, `${formatPath(['nodeconfig', ...path])}: ${message}`);
  const entries = (value ?? []) as NodeConfigEntry[];
  if (faults.length === 0) {
    entries.forEach((entry, index) => checkEntry(context, entry, `nodeconfig[${index}]`));
    warnOfRepeatedNames(context, entries);
  }
  if (faults.some(({ path }) => valueAt(config, ['nodeconfig', ...path]) === 'remote')) {
    report.error(PATH, 'Remote GPUs are not supported. Remove the mode "remote".');
  }
  return entries;
}

function checkEntry({ report, release }: Context, entry: NodeConfigEntry, place: string): void {
  if (entry.enablenumatopology && lacks(release, vendorSettings.nvidia.rows.enableNumaTopology))
    report.error(PATH, `${place}: HAMi ${release.minor} ignores enablenumatopology. Remove it.`);
  const newer = entry.name === '*' || (entry.nodelabelselector ?? entry.reportnodecapacity ?? entry.limitdelivery);
  if (newer && !release.nodeConfigSelectors) {
    report.error(
      PATH,
      `${place}: HAMi ${release.minor} ignores "*", nodelabelselector, reportnodecapacity and limitdelivery. Name each node, and remove the others.`,
    );
  } else if (Boolean(entry.name) === Boolean(entry.nodelabelselector)) {
    report.error(PATH, `${place}: The plugin skips this entry. Give it a name or a nodelabelselector, not both.`);
  }
  // The sample in HAMi's chart has "none", which asks for nothing.
  if (entry.migstrategy && entry.migstrategy !== 'none') {
    const message = `${place}.migstrategy is never used. Set ${report.name('devicePlugin.migStrategy')} for all nodes, or this node's operatingmode to "mig".`;
    report.note('no-effect', PATH, message);
  }
  for (const [field, what] of [
    ['devicememoryscaling', 'memory'],
    ['devicecorescaling', 'cores'],
  ] as const) {
    const warning = shrinkingWarning(entry[field], what);
    if (warning) report.warn('shrunken-card', PATH, `${place}.${field}: ${warning}`);
  }
}

function warnOfRepeatedNames({ report }: Context, entries: readonly NodeConfigEntry[]): void {
  const firstWith = new Map<string, number>();
  for (const [index, { name }] of entries.entries()) {
    if (!name) continue;
    const first = firstWith.get(name) ?? index;
    firstWith.set(name, first);
    if (first === index) continue;
    const message = `nodeconfig[${first}] and nodeconfig[${index}] are both for ${JSON.stringify(name)}, and the later overrides the earlier. Merge them, or correct a name.`;
    report.warn('node-entry-twice', PATH, message);
  }
}
