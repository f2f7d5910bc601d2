import type * as k8s from '../../../imports/k8s';
import type { Installation } from '../../model/installation';
import type { Plain } from '../../settings/kubernetes-types';
import type { DevicePlugin } from '../../model/resolve/device-plugin';
import type { Mount, Volume } from '../common/pod';

/** A volume, and where a container mounts it. A pod has exactly the volumes that its containers attach. */
export interface Attachment {
  readonly volume: Volume;
  readonly mount: Mount;
}

type Options = Pick<Mount, 'readOnly' | 'mountPropagation'> & Pick<Plain<k8s.HostPathVolumeSource>, 'type'>;
const CREATE = { type: 'DirectoryOrCreate' } as const;

export function fromHost(name: string, path: string, mountPath = path, { type, ...options }: Options = {}): Attachment {
  return { volume: { name, hostPath: { path, type } }, mount: { name, mountPath, ...options } };
}

export function kubeletSockets(name: string, path: string): Attachment {
  return fromHost(name, path, '/var/lib/kubelet/device-plugins');
}

export function when<T>(condition: unknown, ...items: T[]): T[] {
  return condition ? items : [];
}

export function volumesOf(attachments: readonly Attachment[]): Volume[] {
  return [...new Map(attachments.map(({ volume }) => [volume.name, volume])).values()];
}

/** The host folders that more than one container of the plugin's pod uses. */
export function sharedFolders({ paths, validationsPath, driverRoot }: DevicePlugin): {
  library: Attachment;
  caches: Attachment;
  tmp: Attachment;
  validations: Attachment;
  driver: Attachment[];
} {
  return {
    library: fromHost('lib', paths.library),
    caches: fromHost('ctrs', paths.caches),
    tmp: fromHost('hosttmp', '/tmp'),
    validations: fromHost('nvidia-validations', validationsPath, '/run/nvidia/validations', {
      ...CREATE,
      readOnly: true,
    }),
    driver: when(
      driverRoot.startsWith('/'),
      fromHost('driver-root', driverRoot, '/driver-root', { type: 'Directory', readOnly: true }),
    ),
  };
}

export function pluginFolders(
  { release }: Installation,
  plugin: DevicePlugin,
  configs: readonly [Attachment, Attachment],
): Attachment[] {
  const { library, caches, tmp, validations, driver } = sharedFolders(plugin);
  const findsDriver = plugin.driverRoot === 'auto';
  const writesCdiSpecs = plugin.deviceListStrategy.some((strategy) => strategy.startsWith('cdi-'));
  const stateFolder = (name: string, path: string): Attachment => fromHost(name, path, path, CREATE);
  const [nodeConfig, deviceConfig] = configs;
  return [
    kubeletSockets('device-plugin', plugin.kubeletPluginPath),
    library,
    ...when(release.managesNode, caches),
    fromHost('usrbin', '/usr/bin', '/usrbin'),
    nodeConfig,
    tmp,
    deviceConfig,
    stateFolder('cdi-root', '/var/run/cdi'),
    ...when(release.managesNode, stateFolder('dynamic-mig-state', '/var/run/hami/dynamic-mig-state')),
    ...when(findsDriver, validations),
    ...when(
      findsDriver && writesCdiSpecs,
      fromHost('host-root', '/', '/host', { readOnly: true, mountPropagation: 'HostToContainer' }),
    ),
    ...driver,
    ...when(plugin.hostPidBroker, stateFolder('hostpid-broker', '/var/run/hami/hostpid')),
  ];
}

export function monitorFolders(plugin: DevicePlugin): Attachment[] {
  const { caches, tmp, driver } = sharedFolders(plugin);
  return [
    caches,
    fromHost('dockers', '/run/docker'),
    fromHost('containerds', '/run/containerd'),
    fromHost('sysinfo', '/sys', '/sysinfo'),
    fromHost('hostvar', '/var', '/hostvar'),
    tmp,
    ...driver,
    ...when(plugin.monitor.migInstanceAccess, fromHost('nvidia-caps', '/dev/nvidia-caps')),
  ];
}
