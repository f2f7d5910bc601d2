import type { Installation } from '../../model/installation';
import { PORTS } from '../../model/ports';
import type { EnvVar } from '../../settings/kubernetes-types';
import type { DevicePlugin } from '../../model/resolve/device-plugin';
import { DEVICE_CONFIG_MOUNT } from '../common/device-config';
import { container, ContainerSpec, fromField, scalar, variables } from '../common/pod';
import { flags, shellWord } from '../common/text';
import type { Attachment } from './volumes';

export const NODE_NAME = fromField('NODE_NAME', 'spec.nodeName');

export function pluginContainer(
  { release, scheduler }: Installation,
  plugin: DevicePlugin,
  attachments: readonly Attachment[],
  refitEnv: readonly EnvVar[],
): ContainerSpec {
  const { paths } = plugin;
  const { managesNode } = release;
  const installLibrary = `/k8s-vgpu/bin/vgpu-init.sh ${shellWord(`${paths.library}/`)}`;
  return container(plugin.plugin, {
    name: 'device-plugin',
    command: [
      'nvidia-device-plugin',
      ...flags({
        '--config-file': DEVICE_CONFIG_MOUNT.mountPath,
        '--mig-strategy': plugin.migStrategy,
        '--disable-core-limit': plugin.disableCoreLimit,
        ...(managesNode && { '--report-node-capacity': plugin.reportNodeCapacity }),
      }),
    ],
    lifecycle: { postStart: { exec: { command: ['/bin/sh', '-c', installLibrary] } } },
    env: [
      NODE_NAME,
      ...variables({
        NVIDIA_MIG_MONITOR_DEVICES: 'all',
        DEVICE_LIST_STRATEGY: plugin.deviceListStrategy.join(','),
        HOOK_PATH: paths.root,
        ...(managesNode && {
          HAMI_VGPU_CACHE_ROOT: paths.caches,
          HAMI_VGPU_CACHE_GRACE_PERIOD: plugin.cacheGracePeriod,
        }),
        PASS_DEVICE_SPECS: plugin.passDeviceSpecs,
        NVIDIA_DRIVER_ROOT: plugin.driverRoot || undefined,
        ...(managesNode && { DISABLE_HAMI_CORE_FOR_WHOLE_GPU: plugin.bypassForWholeGpu }),
        NVIDIA_CDI_HOOK_PATH: plugin.cdiHookPath,
        GDRCOPY_ENABLED: plugin.gdrcopy,
        GDS_ENABLED: plugin.gds,
        MOFED_ENABLED: plugin.mofed,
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
  { release, legacyMetrics }: Installation,
  plugin: DevicePlugin,
  attachments: readonly Attachment[],
): ContainerSpec {
  const { monitor, paths } = plugin;
  const statesAddress = release.managesNode || monitor.metrics.address !== `:${PORTS.monitor}`;
  const probe = (initialDelaySeconds: number, periodSeconds: number): ContainerSpec['livenessProbe'] =>
    monitor.probes
      ? { httpGet: { path: '/metrics', port: scalar('metrics') }, initialDelaySeconds, periodSeconds }
      : undefined;
  return container(monitor, {
    name: 'vgpu-monitor',
    command: [
      'vGPUmonitor',
      ...flags({
        '--legacy-metrics': legacyMetrics || undefined,
        '--metrics-bind-address': statesAddress ? monitor.metrics.address : undefined,
      }),
    ],
    env: [
      NODE_NAME,
      ...variables({
        NVIDIA_VISIBLE_DEVICES: 'all',
        NVIDIA_MIG_MONITOR_DEVICES: 'all',
        // Not the plugin's HOOK_PATH: the monitor wants the library's folder.
        HOOK_PATH: paths.library,
        HAMI_RESYNC_INTERVAL: monitor.resyncInterval,
        ...(release.managesNode && {
          DISABLE_HAMI_CORE_FOR_WHOLE_GPU: plugin.bypassForWholeGpu,
          NVIDIA_DRIVER_ROOT: plugin.driverRoot || undefined,
          HAMI_VGPU_CACHE_ROOT: paths.caches,
        }),
      }),
    ],
    ports: [{ name: 'metrics', containerPort: monitor.metrics.port, protocol: 'TCP' }],
    livenessProbe: probe(10, 30),
    readinessProbe: probe(5, 15),
    securityContext: monitor.securityContext,
    volumeMounts: attachments.map(({ mount }) => mount),
  });
}
