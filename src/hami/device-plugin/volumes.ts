import { Attachment, fromHost, kubeletSockets } from '../common/host-paths';
import { when } from '../common/objects';
import type { Installation } from './needs';
import type { DevicePlugin } from './resolve';

const CREATE = { type: 'DirectoryOrCreate' } as const;
const FOLLOW_HOST = { mountPropagation: 'HostToContainer' } as const;

function stateFolder(name: string, path: string): Attachment {
  return fromHost(name, path, path, CREATE);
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
  const [nodeConfig, deviceConfig] = configs;
  return [
    kubeletSockets('device-plugin', plugin.kubeletPluginPath),
    library,
    ...when(release.cleansCaches, caches),
    fromHost('usrbin', '/usr/bin', '/usrbin'),
    nodeConfig,
    tmp,
    deviceConfig,
    stateFolder('cdi-root', '/var/run/cdi'),
    ...when(release.keepsMigState, stateFolder('dynamic-mig-state', '/var/run/hami/dynamic-mig-state')),
    ...when(findsDriver, validations),
    ...when(findsDriver && writesCdiSpecs, fromHost('host-root', '/', '/host', { readOnly: true, ...FOLLOW_HOST })),
    ...driver,
    ...when(plugin.hostPidBroker, stateFolder('hostpid-broker', '/var/run/hami/hostpid')),
  ];
}

export function monitorFolders({ release }: Installation, plugin: DevicePlugin): Attachment[] {
  const { caches, tmp, driver } = sharedFolders(plugin);
  return [
    caches,
    fromHost('dockers', '/run/docker'),
    fromHost('containerds', '/run/containerd'),
    fromHost('sysinfo', '/sys', '/sysinfo'),
    fromHost('hostvar', '/var', '/hostvar'),
    tmp,
    // The GPU Operator mounts its driver there, and does so again when the driver's pod restarts.
    ...driver.map(({ volume, mount }) => ({ volume, mount: { ...mount, ...(release.findsDriver && FOLLOW_HOST) } })),
    ...when(plugin.monitor.migInstanceAccess, stateFolder('nvidia-caps', '/dev/nvidia-caps')),
  ];
}
