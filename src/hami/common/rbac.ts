import * as k8s from '../../../imports/k8s';
import type { Plain } from '../../settings/kubernetes-types';
import type { Account } from './resolve';
import type { Objects } from './objects';

export type Rule = Plain<k8s.PolicyRule>;

/** `resource` is written as kubectl takes it: `pods`, `pods/binding` or `leases.coordination.k8s.io`. */
export function allow(resource: string, verbs: readonly string[], name?: string): Rule {
  const [plural = '', ...group] = resource.split('.');
  return {
    apiGroups: [group.join('.')],
    resources: [plural],
    verbs,
    resourceNames: name === undefined ? undefined : [name],
  };
}

/** One ServiceAccount and its permissions. */
export class Identity {
  constructor(
    private readonly objects: Objects,
    readonly account: Account,
  ) {
    if (!account.existing) objects.add(k8s.KubeServiceAccount, { name: account.name }, {});
  }

  grantClusterWide(name: string, rules: readonly Rule[], bindingName = name): void {
    this.objects.add(k8s.KubeClusterRole, { name, namespace: null }, { rules });
    this.bindClusterWide(bindingName, name);
  }

  grantIn(namespace: string, name: string, rules: readonly Rule[]): void {
    this.objects.add(k8s.KubeRole, { name, namespace }, { rules });
    this.bindIn(namespace, name, 'Role', name);
  }

  bindClusterWide(name: string, clusterRole: string): void {
    this.objects.add(k8s.KubeClusterRoleBinding, { name, namespace: null }, this.binding('ClusterRole', clusterRole));
  }

  bindIn(namespace: string, name: string, kind: 'Role' | 'ClusterRole', role: string): void {
    this.objects.add(k8s.KubeRoleBinding, { name, namespace }, this.binding(kind, role));
  }

  private binding(kind: string, name: string): Plain<Pick<k8s.KubeRoleBindingProps, 'roleRef' | 'subjects'>> {
    return {
      roleRef: { apiGroup: 'rbac.authorization.k8s.io', kind, name },
      subjects: [{ kind: 'ServiceAccount', name: this.account.name, namespace: this.objects.installation.namespace }],
    };
  }
}
