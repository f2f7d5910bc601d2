import * as k8s from '../../../imports/k8s';
import { unique } from '../../util/data';
import { SecurityContextConstraints } from '../common/custom-kinds';
import type { Objects } from '../common/objects';
import { allow, Identity } from '../common/rbac';

const ANY = { type: 'RunAsAny' } as const;

function roleFor(sccName: string): string {
  return `system:openshift:scc:${sccName}`;
}

/** Constraints that admit the plugins' pods as they are configured, and the role that lets a ServiceAccount use them. */
export function addSecurityContextConstraints(objects: Objects): void {
  const { platform, agents } = objects.installation;
  const { openshift } = platform;
  if (!openshift?.createScc || agents.length === 0) return;
  const contexts = agents.flatMap((agent) => agent.securityContexts ?? []);
  const hostNetwork = agents.some((agent) => agent.hostNetwork);
  objects.add(
    SecurityContextConstraints,
    { name: openshift.sccName, namespace: null },
    {
      allowPrivilegedContainer: true,
      allowPrivilegeEscalation: true,
      allowHostDirVolumePlugin: true,
      allowHostIPC: false,
      allowHostPID: agents.some((agent) => agent.hostPid),
      allowHostNetwork: hostNetwork,
      // On the host network, every container port is a host port.
      allowHostPorts: hostNetwork,
      allowedCapabilities: unique(contexts.flatMap((context) => context?.capabilities?.add ?? [])),
      // Its definition requires these three, though they ask for nothing.
      priority: 0,
      defaultAddCapabilities: [],
      requiredDropCapabilities: [],
      readOnlyRootFilesystem: false,
      volumes: ['configMap', 'downwardAPI', 'emptyDir', 'hostPath', 'projected', 'secret'],
      seccompProfiles: ['*'],
      runAsUser: ANY,
      seLinuxContext: ANY,
      fsGroup: ANY,
      supplementalGroups: ANY,
    },
  );
  objects.add(
    k8s.KubeClusterRole,
    { name: roleFor(openshift.sccName), namespace: null },
    { rules: [allow('securitycontextconstraints.security.openshift.io', ['use'], openshift.sccName)] },
  );
}

/** Gives the name of the role, if the user makes it. The binding is named after it, since a roleRef cannot change. */
export function grantSecurityContextConstraints(
  { installation }: Objects,
  identity: Identity,
  name: string,
): string | undefined {
  const {
    platform: { openshift },
    namespace,
  } = installation;
  if (!openshift?.sccName) return undefined;
  identity.bindIn(namespace, `${name}-scc-${openshift.sccName}`, 'ClusterRole', roleFor(openshift.sccName));
  return openshift.createScc ? undefined : roleFor(openshift.sccName);
}
