import { valueAt } from '../../util/data';
import { cleanPath } from '../common/host-paths';
import { onDockerHub } from '../common/images';
import * as workload from '../common/resolve';
import { resolveImage } from '../common/resolve-image';
import type { Context } from '../context';
import type { Devices } from '../devices/resolve';
import { vendorSettings } from '../devices/settings';
import type { AscendNode } from './props';
import { ascendPluginSettings } from './settings';

export interface AscendPlugin extends workload.NodeAgent {
  readonly name: string;
  readonly container: workload.Container;
  readonly kubeletRoot: string;
  /** The entries of its node config, in its own spelling. */
  readonly nodes: readonly object[];
  /** A device config of its own, if it would read another mode from the scheduler's. */
  readonly ownConfig?: object;
  readonly runtimeClassToCreate?: string;
  /** Present if any node serves metrics. */
  readonly service?: workload.Service;
}

const PATH = 'devices.ascend.plugin';
/** These know `hamiVnpuCore` alone. They ignore `hamiVnpuMode` and `deviceSplitCount`. */
const BEFORE_MODES = /^v?(0\.|1\.[0-4]\.)/;

const LOCKED: workload.Generated = {
  '--config_file': 'devices.rawConfig',
  '--node_config_file': `${PATH}.nodes`,
  NODE_NAME: undefined,
  // The plugin copies its library to the default folder and reads metrics there, whatever this says.
  HOOK_PATH: undefined,
};

export function resolveAscendPlugin(context: Context, { devices }: { devices: Devices }): AscendPlugin | undefined {
  const { report, names } = context;
  const settings = context.settings(ascendPluginSettings);
  if (!settings.enabled)
    return void report.unused(PATH, context.given(ascendPluginSettings), 'the plugin is not enabled');
  if (devices.managedResources.ascend === undefined) {
    const fix = devices.rawConfig
      ? `Give ${report.name('devices.rawConfig')} a vnpus section`
      : `Set ${report.name('devices.ascend.enabled')} to true`;
    return void report.error(`${PATH}.enabled`, `HAMi does not schedule Ascend NPUs here. ${fix}, or switch this off.`);
  }

  const image = resolveImage(context, PATH, onDockerHub('projecthami/ascend-device-plugin'), settings.image, 'v1.4.0');
  const field = (name: string): unknown => valueAt(devices.config, ['vnpus', name]);
  const mode = field('hamiVnpuMode') || (field('hamiVnpuCore') ? 'hami-core' : 'template');
  if (BEFORE_MODES.test(image.tag)) checkOldPlugin(context, image.tag, mode);
  const isCore = mode === 'hami-core' || mode === 'hamiCore';
  const decisive = mode === 'enpu' ? { tag: BEFORE_MODES.source } : undefined;
  const container = workload.resolveContainer(context, PATH, settings, { ...image, decisive }, LOCKED);
  const pod = workload.resolvePod(context, PATH, settings, [container]);
  workload.warnIfOnEveryNode(context, pod, 'Ascend');
  const name = `${names.prefix}-ascend-device-plugin`;
  const servesMetrics = isCore || settings.nodes.some((node) => node.hamiVnpuCore);
  if (servesMetrics) workload.checkService(context, `${PATH}.service`, settings.service);
  else
    report.unused(`${PATH}.service`, context.given(ascendPluginSettings).service, 'no node is in the mode hami-core');
  const runtimeClass = field('runtimeClassName') || valueAt(field('configs'), [0, 'runtimeClassName']) || 'ascend';
  return {
    name,
    account: workload.resolveAccount(settings.serviceAccount, name),
    pod,
    container,
    kubeletRoot: cleanPath(settings.kubeletRoot),
    nodes: nodeEntries(context, settings.nodes, isCore),
    ownConfig: isCore === Boolean(field('hamiVnpuCore')) ? undefined : configWithMode(context, devices, isCore),
    runtimeClassToCreate: settings.createRuntimeClass ? String(runtimeClass) : undefined,
    service: servesMetrics ? settings.service : undefined,
  };
}

function checkOldPlugin({ report, given }: Context, tag: string, mode: unknown): void {
  if (mode === 'enpu') {
    report.error(
      'devices.ascend.hamiVnpuMode',
      `The plugin ${tag} has no mode enpu, and would divide NPUs by template. Use another mode, or set ${report.name(`${PATH}.image.tag`)} to a release that has it.`,
    );
  }
  if (given(vendorSettings.ascend).deviceSplitCount !== undefined) {
    report.warn(
      'no-effect',
      'devices.ascend.deviceSplitCount',
      `The plugin ${tag} does not read this. Give each node a vDeviceCount in ${report.name(`${PATH}.nodes`)}.`,
    );
  }
}

/** The scheduler refuses fields that it does not know, so the old one cannot be added to the shared file. */
function configWithMode({ report }: Context, { config }: Devices, hamiVnpuCore: boolean): object {
  report.note(
    'ascend-own-config',
    'devices.ascend.hamiVnpuMode',
    `The plugin reads hamiVnpuCore, which the scheduler's device config does not set to ${hamiVnpuCore}. It gets a copy of the Ascend section that does.`,
  );
  return { vnpus: { ...(config['vnpus'] as object), hamiVnpuCore } };
}

/** To the plugin, an entry without a mode means templates, so each states its own. */
function nodeEntries({ report }: Context, nodes: readonly AscendNode[], isCore: boolean): object[] {
  return nodes.map(({ name, hamiVnpuCore = isCore, ...rest }, index) => {
    if (nodes.findIndex((other) => other.name === name) < index) {
      const message = `The plugin reads only the first entry for ${name}. Merge the two.`;
      report.error([...PATH.split('.'), 'nodes', index], message);
    }
    return { name, 'hami-vnpu-core': hamiVnpuCore, ...rest };
  });
}
