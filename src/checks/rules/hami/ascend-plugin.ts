import type { Field } from '../../../manifest/field';
import type { Container } from '../../../manifest/workload';
import type { CheckIndex } from '../../check-index';
import { containersOf } from '../../hami/components';
import { configOf, configPath } from '../../hami/configs';
import { installOf } from '../../hami/installs';
import type { Problem, Rule } from '../../rule';

/** These know `hamiVnpuCore` alone. */
const BEFORE_MODES = /^v?(0\.|1\.[0-4]\.)/;

export const ascendPlugin: Rule = {
  id: 'ascend-plugin',
  topic: 'HAMi',
  summary: "Ascend's device plugin and HAMi's scheduler do not agree, or the plugin's config is not read",
  why: 'The plugin registers NPUs by its own reading of the device config. Up to v1.4.0 it knows `hamiVnpuCore` only, while HAMi 2.11 is given `hamiVnpuMode`. Pods then stay Pending, or are divided in the other way.',
  severities: {
    error: 'when the plugin exits at start',
    warning: 'when it runs, but differs from the scheduler or ignores a file',
  },
  fix: "Give the plugin the scheduler's Ascend section, with the mode under both names.",
  *check(index) {
    for (const plugin of containersOf(index, 'ascend-plugin')) {
      yield* unreadNodeConfig(plugin);
      const vnpus = configOf(index, plugin)?.get('vnpus');
      if (vnpus === undefined) continue;
      // Older plugins read the chips as a list.
      if (vnpus.items.length === 0 && vnpus.get('configs').items.length === 0) {
        const message = `The device config of ${plugin.workload} lists no chip under vnpus, so the plugin exits.`;
        yield { severity: 'error', at: vnpus, related: configPath(plugin)?.at, message, remedy: 'Add the chips.' };
      } else {
        yield* disagreements(index, plugin, vnpus);
      }
    }
  },
};

function* unreadNodeConfig(plugin: Container): Iterable<Problem> {
  const mount = plugin.field
    .get('volumeMounts')
    .items.find((one) => /node-config\.yaml$/.test(one.get('mountPath').text ?? ''));
  if (mount === undefined || plugin.flag('node_config_file')) return;
  const path = mount.get('mountPath').text;
  yield {
    severity: 'warning',
    at: mount,
    message: `${plugin.workload} mounts ${path}, but no flag names it, so its settings for single nodes are not read.`,
    remedy: `Add --node_config_file=${path}.`,
  };
}

function* disagreements(index: CheckIndex, plugin: Container, own: Field): Iterable<Problem> {
  const install = installOf(index, plugin.workload);
  const theirs = install && configOf(index, install.extender)?.get('vnpus');
  // Volcano uses this plugin too.
  if (install === undefined || theirs === undefined) return;
  if (!install.extender.booleanFlag('enable-ascend')) {
    const message = `${plugin.workload} registers NPUs, but the extender lacks --enable-ascend and ignores them.`;
    const remedy = 'Set devices.ascend.enabled to true.';
    return yield { severity: 'warning', at: install.extender.commandField, related: plugin.field, message, remedy };
  }
  const [read, meant] = [modeOf(own, !BEFORE_MODES.test(plugin.image.tag ?? '')), modeOf(theirs, true)];
  if (read !== meant) {
    const message = `The scheduler's Ascend mode is ${meant}, but ${plugin.workload} reads ${read}.`;
    yield { severity: 'warning', at: own.get('hamiVnpuCore'), related: theirs, message };
  }
  const names = (chip: Field): string => `${chip.get('commonWord').text} (${chip.get('resourceName').text})`;
  const known = new Set(theirs.get('configs').items.map(names));
  const stranger = own.get('configs').items.find((chip) => !known.has(names(chip)));
  if (stranger) {
    const message = `${plugin.workload} registers ${names(stranger)}, which the scheduler's device config does not have.`;
    yield { severity: 'warning', at: stranger, related: theirs.get('configs'), message };
  }
}

function modeOf(vnpus: Field, readsMode: boolean): string {
  const mode = readsMode ? vnpus.get('hamiVnpuMode').text?.replace('hamiCore', 'hami-core') : undefined;
  return mode ?? (vnpus.get('hamiVnpuCore').isTrue ? 'hami-core' : 'template');
}
