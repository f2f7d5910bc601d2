import {
  IoK8SApiCoreV1HostPathVolumeSourceType as HostPathType,
  IoK8SApiCoreV1SeccompProfileType as SeccompType,
  PodSpec,
  Quantity,
  SecurityContext,
  Toleration,
} from '../../../imports/k8s';
import { pluginDirectories, PluginProps, POD_FIELDS } from './plugin-schema';

/** Root owns the kubelet's directories, so the plugin needs that user, but none of its capabilities. */
const UNPRIVILEGED: SecurityContext = {
  runAsUser: 0,
  allowPrivilegeEscalation: false,
  capabilities: { drop: ['ALL'] },
  seccompProfile: { type: SeccompType.RUNTIME_DEFAULT },
};

export function pluginPod(props: PluginProps, serviceAccountName: string): PodSpec {
  const { image, command, args, resources, nodeSelector, priorityClassName } = props;
  const mounts = [
    ...Object.entries(pluginDirectories(props)).map(([name, path]) => ({
      volume: { name, hostPath: { path, type: HostPathType.DIRECTORY_OR_CREATE } },
      mount: { name, mountPath: path },
    })),
    ...props.hostPaths.map(({ path, mountPath = path, readOnly }, index) => ({
      volume: { name: `host-${index}`, hostPath: { path } },
      mount: { name: `host-${index}`, mountPath, readOnly },
    })),
  ];
  return {
    serviceAccountName,
    // An existing account may turn this off, as those of cdk8s-plus do.
    automountServiceAccountToken: true,
    priorityClassName,
    nodeSelector,
    tolerations: props.tolerations as Toleration[] | undefined,
    imagePullSecrets: props.imagePullSecrets?.map((name) => ({ name })),
    containers: [
      {
        name: 'plugin',
        image,
        command,
        args,
        env: [
          ...Object.entries(POD_FIELDS).map(([name, fieldPath]) => ({ name, valueFrom: { fieldRef: { fieldPath } } })),
          ...Object.entries(props.env).map(([name, value]) => ({ name, value })),
        ],
        resources: resources && { requests: quantities(resources.requests), limits: quantities(resources.limits) },
        securityContext: props.privileged ? { runAsUser: 0, privileged: true } : UNPRIVILEGED,
        volumeMounts: mounts.map(({ mount }) => mount),
      },
    ],
    volumes: mounts.map(({ volume }) => volume),
  };
}

function quantities(amounts?: Record<string, string>): Record<string, Quantity> | undefined {
  return (
    amounts && Object.fromEntries(Object.entries(amounts).map(([name, text]) => [name, Quantity.fromString(text)]))
  );
}
