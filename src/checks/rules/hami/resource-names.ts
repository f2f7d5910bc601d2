import type { Field } from '../../../manifest/field';
import type { Severity } from '../../finding';
import { configOf, resourceNamesIn } from '../../hami/configs';
import { extenderCallsOf, installsOf } from '../../hami/installs';
import type { Problem, Rule } from '../../rule';

/** NVIDIA's names in the device config. Few pods use the last two, so leaving them out is only in doubt. */
const NVIDIA_NAMES: readonly (readonly [string, Severity])[] = [
  ['resourceCountName', 'error'],
  ['resourceMemoryName', 'error'],
  ['resourceCoreName', 'error'],
  ['resourceMemoryPercentageName', 'warning'],
  ['resourcePriorityName', 'warning'],
];

export const resourceNames: Rule = {
  id: 'resource-names',
  topic: 'HAMi',
  summary: "Resource names differ between kube-scheduler's config and the device configs",
  why: 'kube-scheduler asks the extender only about managed resources, and looks on the nodes for every other. Pods then stay Pending, or reach a node without a booking and fail there.',
  severities: {
    error: "when NVIDIA's count, memory or core name is not managed, or the plugin offers another name",
    warning: "for its other names and other vendors' counts, and when a name is managed but not ignored",
    info: 'when a managed name is in no device config',
  },
  fix: 'List each name of the device config under `managedResources`, with `ignoredByScheduler: true`.',
  *check(index) {
    for (const install of installsOf(index)) {
      const devices = configOf(index, install.extender);
      if (!devices) continue;
      const related = devices.get('nvidia', 'resourceCountName');
      for (const plugin of install.plugins) {
        const at = configOf(index, plugin)?.get('nvidia', 'resourceCountName');
        if (at?.text === undefined || at.text === related.text) continue;
        const message = `The plugin offers ${at.text}, but the extender schedules ${related.text ?? 'no NVIDIA resource'}.`;
        yield { severity: 'error', at, related, message, remedy: 'Give both the same device config.' };
      }
      for (const { entry } of install.schedulers.flatMap((scheduler) => extenderCallsOf(index, install, scheduler))) {
        yield* managedFaults(entry.get('managedResources'), devices);
      }
    }
  },
};

function* managedFaults(list: Field, devices: Field): Iterable<Problem> {
  const managed = new Map(list.items.map((entry) => [entry.get('name').text, entry]));
  for (const [key, severity] of NVIDIA_NAMES) {
    const related = devices.get('nvidia', key);
    const entry = managed.get(related.text);
    // An empty list sends every pod to the extender. The count is the one name that nodes offer.
    const isCount = key === 'resourceCountName';
    if (related.text === undefined || (isCount && (entry || managed.size === 0))) continue;
    if (!entry) {
      const message = `The device config has nvidia.${key}: ${related.text}, which is not among the managedResources.`;
      yield { severity: managed.size === 0 ? 'warning' : severity, at: list, related, message };
    } else if (!entry.get('ignoredByScheduler').isTrue) {
      const message = `${related.text} is not ignoredByScheduler, so pods that ask for it fit only nodes that report it.`;
      yield { severity: 'warning', at: entry.get('ignoredByScheduler'), related, message };
    }
  }
  const names = resourceNamesIn(devices);
  const configured = new Set(names.map(({ text }) => text));
  const unknown = [...managed.keys()].filter((name) => name !== undefined && !configured.has(name));
  if (unknown.length === 0) return;
  // Other vendors may be left unmanaged on purpose, but not while a stray name of theirs is managed.
  for (const related of names.filter(({ path, text }) => isVendorCount(path) && !managed.has(text))) {
    const stray = unknown.find((name) => name?.split('/')[0] === related.text?.split('/')[0]);
    if (stray === undefined) continue;
    const message = `The device config has ${related.text}, but the managedResources have ${stray} instead.`;
    yield { severity: 'warning', at: managed.get(stray), related, message };
  }
  const message = `The device config has no resource named ${unknown.join(', ')}, which kube-scheduler leaves to the extender.`;
  yield {
    severity: 'info',
    at: managed.get(unknown[0]),
    related: devices,
    message,
    remedy: 'Correct the name at one end, or remove the entry.',
  };
}

function isVendorCount(path: Field['path']): boolean {
  return path.at(-1) === 'resourceCountName' && path.at(-2) !== 'nvidia';
}
