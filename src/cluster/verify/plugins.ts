import { containerIn } from '../../checks/hami/components';
import { configOf } from '../../checks/hami/configs';
import { Device, devicesIn } from '../../checks/hami/workloads/devices';
import type { Resource } from '../../manifest/resource';
import type { Workload } from '../../manifest/workload';
import { memoize } from '../../util/maps';
import { ascendChipsOf, cardsOf, REGISTER_ANNOTATION } from '../nodes/registration';
import { releaseOf } from './find';
import { probe } from './probe';
import { Check, CheckId, notTried, Verdict } from './report';
import { needListed, Snapshot } from './snapshot';

/** A DaemonSet that registers a vendor's devices with HAMi. */
export interface DevicePlugin {
  readonly workload: Workload;
  /** Its section of the device config. */
  readonly vendor: 'nvidia' | 'vnpus';
  /** Follows "the" in a sentence. */
  readonly title: string;
  readonly deviceNoun: 'GPU' | 'NPU';
  /** The annotations that it writes to its Node, in one patch. */
  readonly annotations: readonly string[];
  /** It comes from a chart of its own, so the install makes no promise to confine it. */
  readonly isSeparate: boolean;
  countOn(node: Resource): number;
}

export const pluginsOf = memoize((snapshot: Snapshot): DevicePlugin[] => {
  const { plugins, workloads, extender } = snapshot.install;
  const nvidia = plugins.map(({ workload }): DevicePlugin => ({
    workload,
    vendor: 'nvidia',
    title: 'plugin',
    deviceNoun: 'GPU',
    annotations: [REGISTER_ANNOTATION],
    isSeparate: false,
    countOn: (node) => cardsOf(node).length,
  }));
  const ascend = [...workloads]
    .filter((workload) => containerIn(workload, 'ascend-plugin'))
    .map((workload) => ascendPlugin(snapshot, workload))
    // Volcano uses the same plugin.
    .filter(({ isSeparate }) => !isSeparate || extender.booleanFlag('enable-ascend'));
  return [...nvidia, ...ascend];
});

function ascendPlugin(snapshot: Snapshot, workload: Workload): DevicePlugin {
  const [chip = 'Ascend910B3'] = ascendChipsKnownTo(snapshot);
  return {
    workload,
    vendor: 'vnpus',
    title: 'Ascend plugin',
    deviceNoun: 'NPU',
    annotations: [`hami.io/node-register-${chip}`, `hami.io/node-handshake-${chip}`, 'hami-vnpu-core'],
    isSeparate: releaseOf(workload) !== releaseOf(snapshot.install.extender.workload),
    // A node has one kind of chip. The annotation under an earlier name stays, and lists the same NPUs.
    countOn: (node) => Math.max(0, ...ascendChipsOf(node).values()),
  };
}

/** Those in the scheduler's device config. None if that cannot be read. */
export function devicesOf({ index, install }: Snapshot): readonly Device[] {
  const config = configOf(index, install.extender);
  return config ? devicesIn(config) : [];
}

export function ascendChipsKnownTo(snapshot: Snapshot): string[] {
  return devicesOf(snapshot).flatMap(
    ({ vendor, config }) => (vendor === 'vnpus' && config.get('commonWord').text) || [],
  );
}

/** Runs a probe for each of the install's plugins. */
export function probePlugins(
  snapshot: Snapshot,
  id: CheckId,
  run: (plugin: DevicePlugin) => Verdict | Promise<Verdict>,
): Promise<Check>[] {
  const plugins = pluginsOf(snapshot);
  if (plugins.length > 0) return plugins.map((plugin) => probe(id, () => run(plugin)));
  return [probe(id, () => withoutPlugin(snapshot, "HAMi's NVIDIA or Ascend plugin"))];
}

export function withoutPlugin(snapshot: Snapshot, plugin: string): Verdict {
  needListed(snapshot, 'DaemonSet');
  return notTried(`The install has no DaemonSet of ${plugin}.`);
}
