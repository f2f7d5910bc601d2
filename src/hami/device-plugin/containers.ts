import type { Installation } from './needs';
import type { EnvVar } from '../../settings/kubernetes-types';
import type { DevicePlugin } from './resolve';
import { DEVICE_CONFIG_MOUNT } from '../devices/device-config';
import { container, ContainerSpec, NODE_NAME, scalar, variables } from '../common/pod';
import { flags, shellWord } from '../common/text';
import type { Attachment } from '../common/host-paths';
import { emitted, upTo } from '../common/emit';
import { monitorSettings, pluginSettings } from './settings';

export function pluginContainer(
  { release, scheduler }: Installation,
  plugin: DevicePlugin,
  attachments: readonly Attachment[],
  refitEnv: readonly EnvVar[],
): ContainerSpec {
  const { paths } = plugin;
  const fromRows = emitted('env', pluginSettings.rows, plugin, release);
  const installLibrary = `/k8s-vgpu/bin/vgpu-init.sh ${shellWord(`${paths.library}/`)}`;
  return container(plugin.plugin, {
    name: 'device-plugin',
    command: [
      'nvidia-device-plugin',
      ...flags({
        '--config-file': DEVICE_CONFIG_MOUNT.mountPath,
        ...emitted('flag', pluginSettings.rows, plugin, release),
      }),
    ],
    lifecycle: { postStart: { exec: { command: ['/bin/sh', '-c', installLibrary] } } },
    env: [
      NODE_NAME,
      ...variables({
        NVIDIA_MIG_MONITOR_DEVICES: 'all',
        ...upTo(fromRows, 'HOOK_PATH'),
        HAMI_VGPU_CACHE_ROOT: release.cleansCaches ? paths.caches : undefined,
        ...fromRows,
        ENABLE_TOPOLOGY_SCORE: scheduler.gpuPolicy.includes('topology-aware') || undefined,
        LIBVGPU_HOSTPID_BROKER: plugin.hostPidBroker ? '1' : undefined,
      }),
      ...refitEnv,
    ],
    securityContext: plugin.securityContext,
    volumeMounts: attachments.map(({ mount }) => mount),
  });
}

export function monitorContainer(
  { release, general }: Installation,
  plugin: DevicePlugin,
  attachments: readonly Attachment[],
): ContainerSpec {
  const { monitor, paths } = plugin;
  const statesAddress =
    release.statesMonitorAddress || monitor.metrics.address !== monitorSettings.rows.metricsBindAddress.default;
  const ofPlugin = emitted('env', pluginSettings.rows, plugin, release);
  const probe = (initialDelaySeconds: number, periodSeconds: number): ContainerSpec['livenessProbe'] =>
    monitor.probes
      ? { httpGet: { path: '/metrics', port: scalar('metrics') }, initialDelaySeconds, periodSeconds }
      : undefined;
  return container(monitor, {
    name: 'vgpu-monitor',
    command: [
      'vGPUmonitor',
      ...flags({
        '--legacy-metrics': general.legacyMetrics || undefined,
        '--metrics-bind-address': statesAddress ? monitor.metrics.address : undefined,
        ...emitted('flag', monitorSettings.rows, monitor, release),
      }),
    ],
    env: [
      NODE_NAME,
      ...variables({
        NVIDIA_VISIBLE_DEVICES: 'all',
        NVIDIA_MIG_MONITOR_DEVICES: 'all',
        // Not the plugin's HOOK_PATH: the monitor wants the library's folder.
        HOOK_PATH: paths.library,
        ...emitted('env', monitorSettings.rows, monitor, release),
        DISABLE_HAMI_CORE_FOR_WHOLE_GPU: ofPlugin['DISABLE_HAMI_CORE_FOR_WHOLE_GPU'],
        NVIDIA_DRIVER_ROOT: release.findsDriver ? ofPlugin['NVIDIA_DRIVER_ROOT'] : undefined,
        HAMI_VGPU_CACHE_ROOT: release.cleansCaches ? paths.caches : undefined,
      }),
    ],
    ports: [{ name: 'metrics', containerPort: monitor.metrics.port, protocol: 'TCP' }],
    livenessProbe: probe(10, 30),
    readinessProbe: probe(5, 15),
    securityContext: monitor.securityContext,
    volumeMounts: attachments.map(({ mount }) => mount),
  });
}
