import { posix } from 'node:path';
import type * as k8s from '../../../imports/k8s';
import { quantities, scalar } from '../../kube/values';
import { Affinity, Plain, StringMap, Toleration } from '../../settings/kubernetes-types';
import {
  DraContainerSettings,
  DraPluginContainer,
  DraPluginInitContainer,
  DraPluginProbe,
  DraServingSettings,
} from './plugin-props';

/** The checked props that shape the pod. */
export interface PluginPod extends DraContainerSettings, DraServingSettings {
  readonly driverName: readonly string[];
  readonly image: string;
  readonly initContainers?: readonly DraPluginInitContainer[];
  readonly extraContainers?: readonly DraPluginContainer[];
  readonly kubeletRoot?: string;
  readonly cdiRoot?: string;
  readonly nodeSelector?: StringMap;
  readonly affinity?: Affinity;
  readonly tolerations?: readonly Toleration[];
  readonly priorityClassName?: string;
  readonly imagePullSecrets?: readonly string[];
}

export const MAIN_CONTAINER = 'plugin';

/** Variables that every container gets from the downward API. */
export const POD_FIELDS: StringMap = {
  NODE_NAME: 'spec.nodeName',
  NAMESPACE: 'metadata.namespace',
  POD_UID: 'metadata.uid',
};

/** Root owns the kubelet's directories, so the plugin needs that user, but none of its capabilities. */
const UNPRIVILEGED: Plain<k8s.SecurityContext> = {
  runAsUser: 0,
  allowPrivilegeEscalation: false,
  capabilities: { drop: ['ALL'] },
  seccompProfile: { type: 'RuntimeDefault' },
};

/** What every plugin mounts, by volume name. The kubelet is told socket paths, so they are the same on both sides. */
export function pluginDirectories(props: PluginPod): StringMap {
  const { driverName, kubeletRoot = '/var/lib/kubelet', cdiRoot = '/var/run/cdi' } = props;
  const own = driverName.map((driver, index) => [
    index === 0 ? 'plugin' : `plugin-${index}`,
    posix.join(kubeletRoot, 'plugins', driver),
  ]);
  return { 'plugins-registry': posix.join(kubeletRoot, 'plugins_registry'), ...Object.fromEntries(own), cdi: cdiRoot };
}

export function pluginPod(props: PluginPod, serviceAccountName: string): Plain<k8s.PodSpec> {
  const { nodeSelector, affinity, tolerations, priorityClassName = 'system-node-critical' } = props;
  const directories = Object.entries(pluginDirectories(props));
  const running: DraPluginContainer[] = [{ ...props, name: MAIN_CONTAINER }, ...(props.extraContainers ?? [])];
  const hostPaths = [...running, ...(props.initContainers ?? [])].flatMap((each) => each.hostPaths ?? []);

  const container = (settings: DraPluginContainer): Plain<k8s.Container> => ({
    ...withoutMounts(settings),
    image: settings.image ?? props.image,
    volumeMounts: [
      ...directories.map(([name, mountPath]) => ({
        name,
        mountPath,
        mountPropagation: /^plugin(-\d+)?$/.test(name) ? settings.pluginMountPropagation : undefined,
      })),
      ...(settings.hostPaths ?? []).map((hostPath) => ({
        name: `host-${hostPaths.indexOf(hostPath)}`,
        mountPath: hostPath.mountPath ?? hostPath.path,
        readOnly: hostPath.readOnly ?? true,
        mountPropagation: hostPath.mountPropagation,
      })),
    ],
  });

  return {
    serviceAccountName,
    // An existing ServiceAccount may turn this off, as those of cdk8s-plus do.
    automountServiceAccountToken: true,
    priorityClassName,
    nodeSelector,
    affinity,
    tolerations,
    imagePullSecrets: props.imagePullSecrets?.map((name) => ({ name })),
    initContainers: props.initContainers?.map(container),
    containers: running.map(container),
    volumes: [
      ...directories.map(([name, path]) => ({ name, hostPath: { path, type: 'DirectoryOrCreate' as const } })),
      ...hostPaths.map(({ path }, index) => ({ name: `host-${index}`, hostPath: { path } })),
    ],
  };
}

function withoutMounts(settings: DraPluginContainer): Plain<k8s.Container> {
  const { name, command, args, env = {}, resources, ports, privileged } = settings;
  return {
    name,
    command,
    args,
    env: [
      ...Object.entries(POD_FIELDS).map(([name, fieldPath]) => ({ name, valueFrom: { fieldRef: { fieldPath } } })),
      ...Object.entries(env).map(([name, value]) => ({ name, value })),
    ],
    resources: resources && { requests: quantities(resources.requests), limits: quantities(resources.limits) },
    ports,
    startupProbe: probe(settings.startupProbe),
    livenessProbe: probe(settings.livenessProbe),
    readinessProbe: probe(settings.readinessProbe),
    securityContext: privileged ? { runAsUser: 0, privileged: true } : UNPRIVILEGED,
  };
}

function probe(given: DraPluginProbe | undefined): Plain<k8s.Probe> | undefined {
  if (given === undefined) return undefined;
  const { httpGet, tcpSocket } = given;
  return {
    ...given,
    httpGet: httpGet && { ...httpGet, port: scalar(httpGet.port) },
    tcpSocket: tcpSocket && { port: scalar(tcpSocket.port) },
  };
}
