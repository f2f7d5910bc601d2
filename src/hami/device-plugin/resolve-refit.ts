import type { Context } from '../context';
import type { Devices } from '../devices/resolve';
import type { NodeConfig } from './node-config';
import { refitSettings } from './settings';
import { tlsSettings } from '../tls/settings';

export interface Refit {
  /** Without one, the plugin calls the scheduler's Service. */
  readonly endpoint?: string;
  /** Without one of these two, the plugin gets the CA of the scheduler's own Secret. */
  readonly caSecret?: string;
  readonly caFile?: string;
}

const PATH = 'devicePlugin.numaRefit';

export function resolveRefit(context: Context, devices: Devices, nodeConfig: NodeConfig): Refit | undefined {
  const { report } = context;
  const given = context.given(refitSettings);
  if (!given.enabled) return void report.unused(PATH, given, 'NUMA refit is not enabled');
  const { endpoint, caSecret, caFile } = given;
  if (caFile !== undefined) {
    report.warn(
      'refit-gap',
      `${PATH}.caFile`,
      "Nothing mounts this file. Refit fails unless the plugin's image or a patch supplies it.",
    );
    if (caSecret)
      report.note('no-effect', `${PATH}.caSecret`, `Has no effect, because ${report.name(`${PATH}.caFile`)} is set.`);
  }
  for (const gap of gapsOnNodes(context, devices, nodeConfig))
    report.warn('refit-gap', `${PATH}.enabled`, gap, 'devicePlugin.nodeConfig', 'devices.nvidia.enableNumaTopology');
  report.note(
    'refit-conditions',
    `${PATH}.enabled`,
    'Refit acts on pods with the annotation hami.io/numa-alignment, on nodes whose kubelet has a Topology Manager policy.',
  );
  // Values may name the scheduler's own Secret here. That name gets a suffix with extra hosts, so follow the Secret.
  const isOwn = caSecret === context.names.tlsSecret && context.settings(tlsSettings).source !== 'secret';
  return { endpoint: endpoint?.replace(/\/+$/, ''), caSecret: caFile || isOwn ? undefined : caSecret, caFile };
}

function* gapsOnNodes({ report }: Context, { nvidia }: Devices, nodeConfig: NodeConfig): Generator<string> {
  const needs = '"enablegetpreferredallocation": true';
  if (nvidia?.enableNumaTopology !== true) {
    yield `Refit needs NUMA topology. Set ${report.name('devices.nvidia.enableNumaTopology')} to true.`;
  }
  if (nodeConfig.entries === undefined) {
    yield `Refit works only on nodes whose entry has ${needs}. Set that in the ConfigMap ${nodeConfig.configMap}.`;
    return;
  }
  const setting = report.name('devicePlugin.nodeConfig');
  const label = ({ name, nodelabelselector }: (typeof nodeConfig.entries)[number]): string =>
    JSON.stringify(name || nodelabelselector);
  if (!nodeConfig.entries.some(({ name }) => name === '*')) {
    yield `Refit is off on nodes without an entry in ${setting}. Add one named "*" with ${needs}.`;
  }
  for (const entry of nodeConfig.entries) {
    if (entry.operatingmode === 'mig')
      yield `Refit does not work in MIG mode, which ${label(entry)} has in ${setting}.`;
    else if (!entry.enablegetpreferredallocation)
      yield `Refit is off for ${label(entry)} in ${setting}. Give it ${needs}.`;
  }
}
