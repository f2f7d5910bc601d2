import { ObjectIndex } from '../../manifest/object-index';
import { Container, Workload, workloadsOf } from '../../manifest/workload';
import { joined } from '../../util/data';
import { append, memoize } from '../../util/maps';
import { certgenCommand } from '../links/certgen';
import { runsKubeScheduler } from '../target';

export type Component =
  | 'extender'
  | 'kube-scheduler'
  | 'plugin'
  | 'monitor'
  | 'mock-plugin'
  | 'ascend-plugin'
  | 'certgen-create'
  | 'certgen-patch'
  /** NVIDIA's own device plugin, whose program has the same name as HAMi's. */
  | 'nvidia-plugin';

/** The programs that only HAMi ships. Others run kube-scheduler and certgen too. */
export const HAMI_PROGRAMS: readonly Component[] = ['extender', 'plugin', 'monitor', 'mock-plugin', 'ascend-plugin'];

/** Recognises a container by what it runs, since names and registries are anyone's choice. */
export const componentOf = memoize((container: Container): Component | undefined => {
  const has = (flag: string): boolean => container.flag(flag) !== undefined;
  const extenderSigns = [container.runs('scheduler'), has('http_bind'), has('device-config-file')];
  if (extenderSigns.filter(Boolean).length >= 2) return 'extender';
  if (runsKubeScheduler(container)) return 'kube-scheduler';
  if (container.runs('vGPUmonitor')) return 'monitor';
  if (container.runs('k8s-device-plugin') && has('device-config-file')) return 'mock-plugin';
  // Huawei's own plugin has the same name, and other flags.
  if (
    has('config_file') &&
    (container.runs('ascend-device-plugin') || container.startsImage(/ascend/) || has('node_config_file'))
  )
    return 'ascend-plugin';
  if (container.runs('nvidia-device-plugin')) return loadsHamiLibrary(container) ? 'plugin' : 'nvidia-plugin';
  if (container.startsImage(/nvidia\/k8s-device-plugin$/)) return 'nvidia-plugin';
  // A mirror may drop the vendor from the name, which other vendors' plugins then share.
  if (container.startsImage(/k8s-device-plugin$/) && container.env('FAIL_ON_INIT_ERROR')) return 'nvidia-plugin';
  const certgen = certgenCommand(container);
  return certgen && `certgen-${certgen}`;
});

/** The directory that the plugin's postStart hook copies HAMi's library into. */
export function libraryCopyTarget(plugin: Container): string | undefined {
  const command = plugin.field.get('lifecycle', 'postStart', 'exec', 'command').texts.join(' ');
  const word = /vgpu-init\.sh +((?:'[^']*'|"[^"]*"|\\.|[^\s;&|'"\\])+)/.exec(command)?.[1];
  return word?.replace(/'([^']*)'|"([^"]*)"|\\(.)/g, '$1$2$3');
}

function loadsHamiLibrary(container: Container): boolean {
  return (
    container.env('HOOK_PATH') !== undefined ||
    container.flag('disable-core-limit') !== undefined ||
    libraryCopyTarget(container) !== undefined ||
    container.workload.containers.some((other) => other.runs('vGPUmonitor'))
  );
}

const byComponent = memoize((index: ObjectIndex) => {
  const containers = new Map<Component | undefined, Container[]>();
  for (const container of workloadsOf(index).flatMap((workload) => workload.containers)) {
    append(containers, componentOf(container), container);
  }
  return containers;
});

export function containersOf(index: ObjectIndex, ...components: readonly Component[]): Container[] {
  return joined(components.map((component) => byComponent(index).get(component) ?? []));
}

export function containerIn(workload: Workload, ...components: readonly Component[]): Container | undefined {
  return workload.containers.find((container) => components.some((component) => component === componentOf(container)));
}

export function runsHami(workload: Workload): boolean {
  return containerIn(workload, ...HAMI_PROGRAMS) !== undefined;
}
