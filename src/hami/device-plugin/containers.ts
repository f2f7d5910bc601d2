import type { Installation } from './needs';
import type { EnvVar } from '../../settings/kubernetes-types';
import type { DevicePlugin } from './resolve';
import { DEVICE_CONFIG_MOUNT } from '../devices/device-config';
import { container, ContainerSpec, NODE_NAME, scalar, variables } from '../common/pod';
import { shellWord } from '../common/text';
import type { Attachment } from '../common/host-paths';
import { emitted, Named, upTo } from '../common/emit';
import { monitorSettings, pluginSettings } from './settings';
import { argumentsOf, checkExtraArgs } from '../common/extra-args';
import type { HamiReport } from '../context';

function pluginFlags({ release }: Installation, plugin: DevicePlugin): Named {
  return { '--config-file': DEVICE_CONFIG_MOUNT.mountPath, ...emitted('flag', pluginSettings.rows, plugin, release) };
}

function monitorFlags({ release, general }: Installation, { monitor }: DevicePlugin): Named {
  const { address } = monitor.metrics;
  const statesAddress = release.statesMonitorAddress || address !== monitorSettings.rows.metricsBindAddress.default;
  return {
    '--legacy-metrics': general.legacyMetrics || undefined,
    '--metrics-bind-address': statesAddress ? address : undefined,
    ...emitted('flag', monitorSettings.rows, monitor, release),
  };
}

export function checkPluginArgs(installation: Installation, report: HamiReport): void {
  const { devicePlugin: plugin } = installation;
  if (plugin === undefined) return;
  const { monitor } = plugin;
  checkExtraArgs(report, plugin.plugin, pluginFlags(installation, plugin), pluginSettings.rows);
  const inForce = { ...monitorFlags(installation, plugin), '--metrics-bind-address': monitor.metrics.address };
  checkExtraArgs(report, monitor, inForce, monitorSettings.rows);
}

export function pluginContainer(
  installation: Installation,
  plugin: DevicePlugin,
  attachments: readonly Attachment[],
  refitEnv: readonly EnvVar[],
): ContainerSpec {
  const { release, scheduler } = installation;
  const { paths } = plugin;
  const fromRows = emitted('env', pluginSettings.rows, plugin, release);
  const installLibrary = `/k8s-vgpu/bin/vgpu-init.sh ${shellWord(`${paths.library}/`)}`;
  return container(plugin.plugin, {
    name: 'device-plugin',
    command: ['nvidia-device-plugin', ...argumentsOf(plugin.plugin, pluginFlags(installation, plugin))],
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
  installation: Installation,
  plugin: DevicePlugin,
  attachments: readonly Attachment[],
): ContainerSpec {
  const { release } = installation;
  const { monitor, paths } = plugin;
  const ofPlugin = emitted('env', pluginSettings.rows, plugin, release);
  const probe = (initialDelaySeconds: number, periodSeconds: number): ContainerSpec['livenessProbe'] =>
    monitor.probes
      ? { httpGet: { path: '/metrics', port: scalar('metrics') }, initialDelaySeconds, periodSeconds }
      : undefined;
  return container(monitor, {
    name: 'vgpu-monitor',
    command: ['vGPUmonitor', ...argumentsOf(monitor, monitorFlags(installation, plugin))],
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
