import type { Installation } from './needs';
import { KubeScheduler, USUAL_PORT } from './resolve-kube-scheduler';
import { alwaysQuoted } from '../../yaml/quote';
import { writeEmbedded } from '../../manifest/embedded';
import { ConfigFile } from '../common/config-file';
import type { Objects } from '../common/objects';
import { container, ContainerSpec, RESTRICTED_CONTAINER, scalar } from '../common/pod';
import type { Named } from '../common/emit';
import { argumentsOf } from '../common/extra-args';

export const SCHEDULER_CONFIG_VOLUME = 'scheduler-config';
const FILE_NAME = 'config.yaml';
const FOLDER = '/config';

export function addSchedulerConfig(objects: Objects<Installation>): ConfigFile {
  const { scheduler, namespace, tls, devices, names } = objects.installation;
  const config = {
    apiVersion: 'kubescheduler.config.k8s.io/v1',
    kind: 'KubeSchedulerConfiguration',
    leaderElection: {
      leaderElect: scheduler.leaderElection,
      resourceName: scheduler.name,
      resourceNamespace: alwaysQuoted(namespace),
    },
    profiles: [{ schedulerName: scheduler.name }],
    extenders: [
      {
        urlPrefix: `${tls ? 'https' : 'http'}://127.0.0.1:${scheduler.extenderPort}`,
        enableHTTPS: tls !== undefined,
        // The call never leaves the pod, and an issuer may refuse to name 127.0.0.1.
        tlsConfig: tls && { insecure: true },
        filterVerb: 'filter',
        bindVerb: 'bind',
        nodeCacheCapable: true,
        weight: 1,
        httpTimeout: `${scheduler.extenderTimeoutSeconds}s`,
        managedResources: Object.values(devices.managedResources)
          .flat()
          .map((name) => ({ name, ignoredByScheduler: true })),
      },
    ],
  };
  return new ConfigFile(objects, names.scheduler, FILE_NAME, writeEmbedded(config));
}

function kubeSchedulerFlags({ port }: KubeScheduler): Named {
  return { '--config': `${FOLDER}/${FILE_NAME}`, '--secure-port': port === USUAL_PORT ? undefined : port };
}

/** Its flags, and those that its defaults and its config file stand for. */
export function kubeSchedulerFlagsInForce({ scheduler, namespace }: Installation, settings: KubeScheduler): Named {
  return {
    ...kubeSchedulerFlags(settings),
    '--secure-port': settings.port,
    '--scheduler-name': scheduler.name,
    '--leader-elect': scheduler.leaderElection,
    '--leader-elect-resource-name': scheduler.name,
    '--leader-elect-resource-namespace': namespace,
  };
}

export function kubeSchedulerContainer({ scheduler }: Installation, settings: KubeScheduler): ContainerSpec {
  const { port } = settings;
  return container(settings, {
    name: 'kube-scheduler',
    command: ['kube-scheduler', ...argumentsOf(settings, kubeSchedulerFlags(settings))],
    securityContext: { ...RESTRICTED_CONTAINER, readOnlyRootFilesystem: true },
    volumeMounts: [{ name: SCHEDULER_CONFIG_VOLUME, mountPath: FOLDER }],
    livenessProbe: scheduler.livenessProbe
      ? {
          httpGet: { path: '/healthz', port: scalar(port), scheme: 'HTTPS' },
          initialDelaySeconds: 10,
          periodSeconds: 10,
          failureThreshold: 8,
          timeoutSeconds: 15,
        }
      : undefined,
  });
}
