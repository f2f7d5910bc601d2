import type { Installation } from './needs';
import { DEVICE_CONFIG_MOUNT } from '../devices/device-config';
import { container, ContainerSpec, fromField, RESTRICTED_CONTAINER, scalar, variables } from '../common/pod';
import { argumentsOf } from '../common/extra-args';
import { emitted, Named, upTo } from '../common/emit';
import { schedulerSettings } from './settings';

export const TLS_MOUNT = { name: 'tls-config', mountPath: '/tls' };

/** Long enough for every kube-proxy to drop a deleted pod. HAMi itself exits at once on SIGTERM. */
const LINGER_SECONDS = 5;

/** The name in HAMi's own chart. Callers refer to it, so that they reach an old pod on its old number. */
export function mainPortName({ tls }: Installation): string {
  return tls ? 'https' : 'http';
}

/** The ports that the extender offers outside its pod, by their names. */
function extenderPorts(installation: Installation): Record<string, number> {
  const { port, metrics } = installation.scheduler;
  return { [mainPortName(installation)]: port, metrics: metrics.port };
}

export function extenderFlags({ scheduler, release, namespace, tls, devices, general }: Installation): Named {
  const fromRows = emitted('flag', schedulerSettings.rows, scheduler, release);
  return {
    '--http_bind': `0.0.0.0:${scheduler.port}`,
    ...(tls && { '--cert_file': `${TLS_MOUNT.mountPath}/tls.crt`, '--key_file': `${TLS_MOUNT.mountPath}/tls.key` }),
    ...(release.separateListeners && { '--extender-bind': `127.0.0.1:${scheduler.extenderPort}` }),
    ...upTo(fromRows, '--force-overwrite-default-scheduler'),
    '--device-config-file': DEVICE_CONFIG_MOUNT.mountPath,
    '--leader-elect': scheduler.leaderElection,
    '--leader-elect-resource-name': scheduler.name,
    '--leader-elect-resource-namespace': namespace,
    ...(release.authenticatesCallers && {
      '--device-plugin-namespace': namespace,
      '--device-plugin-service-account': scheduler.pluginAccountName,
    }),
    ...Object.fromEntries(devices.flags.map((flag) => [flag, true])),
    ...upTo(fromRows, '--node-label-selector'),
    '--legacy-metrics': general.legacyMetrics || undefined,
    ...fromRows,
  };
}

export function extenderContainer(installation: Installation): ContainerSpec {
  const { scheduler, tls } = installation;
  const probe = (path: string): ContainerSpec['readinessProbe'] => ({
    httpGet: { path, port: scalar(mainPortName(installation)), scheme: tls ? 'HTTPS' : 'HTTP' },
    timeoutSeconds: 5,
  });
  // The sysctl that lets any user bind a low port does not exist for the host's network.
  const needsRoot = scheduler.hostNetwork && scheduler.privilegedPort !== undefined;
  return container(scheduler.extender, {
    name: 'vgpu-scheduler-extender',
    command: ['scheduler', ...argumentsOf(scheduler.extender, extenderFlags(installation))],
    env: [
      fromField('POD_NAME', 'metadata.name'),
      fromField('POD_NAMESPACE', 'metadata.namespace'),
      ...variables({
        HAMI_NODELOCK_EXPIRE: scheduler.nodeLockTimeout ?? '5m',
        ...emitted('env', schedulerSettings.rows, scheduler, installation.release),
      }),
    ],
    ports: Object.entries(extenderPorts(installation)).map(([name, containerPort]) => ({
      name,
      containerPort,
      protocol: 'TCP',
    })),
    securityContext: {
      ...RESTRICTED_CONTAINER,
      readOnlyRootFilesystem: true,
      ...(needsRoot && {
        runAsNonRoot: false,
        runAsUser: 0,
        capabilities: { drop: ['ALL'], add: ['NET_BIND_SERVICE'] },
      }),
    },
    volumeMounts: [DEVICE_CONFIG_MOUNT, ...(tls ? [TLS_MOUNT] : [])],
    readinessProbe: { ...probe('/readyz'), periodSeconds: 2, failureThreshold: 6 },
    livenessProbe: scheduler.livenessProbe
      ? { ...probe('/healthz'), initialDelaySeconds: 10, periodSeconds: 10, failureThreshold: 3 }
      : undefined,
    // Without an election, a pod that lingered would hand out GPUs beside its successor.
    lifecycle: scheduler.leaderElection
      ? { preStop: { exec: { command: ['sleep', String(LINGER_SECONDS)] } } }
      : undefined,
  });
}
