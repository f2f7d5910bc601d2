import * as k8s from '../../../imports/k8s';
import { NEVER_PRUNE, Objects } from '../common/objects';

/** The Namespace, at the strictest Pod Security level that admits the install's pods. */
export function addNamespace(objects: Objects): void {
  const { namespace, platform } = objects.installation;
  const { namespaceLevel: level, openshift } = platform;
  if (level === undefined) return;
  const labels = {
    ...Object.fromEntries(['enforce', 'audit', 'warn'].map((mode) => [`pod-security.kubernetes.io/${mode}`, level])),
    // OpenShift would otherwise rewrite the three.
    ...(openshift && { 'security.openshift.io/scc.podSecurityLabelSync': 'false' }),
  };
  objects.add(k8s.KubeNamespace, { name: namespace, namespace: null, labels, annotations: NEVER_PRUNE }, {});
}
