import { Construct } from 'constructs';
import { KubeClusterRole, KubeClusterRoleBinding, KubeRole, KubeRoleBinding, PolicyRule } from '../../imports/k8s';
import { ManifestObject } from '../kube/objects';
import { Plain } from '../settings/kubernetes-types';
import { NamedProps, PlainSubject } from './types';

const RBAC_GROUP = 'rbac.authorization.k8s.io';

interface GrantProps extends NamedProps {
  readonly subjects: readonly PlainSubject[];
  /** Where the rules hold. Everywhere, if absent. */
  readonly namespace?: string;
}

/** Adds a role and its binding, both called `name`. */
export function addGrant(scope: Construct, props: GrantProps, plainRules: readonly Plain<PolicyRule>[]): void {
  const rules = plainRules as PolicyRule[];
  const { name, namespace, labels } = props;
  const metadata = { name, namespace, labels };
  const [Role, Binding] = namespace ? [KubeRole, KubeRoleBinding] : [KubeClusterRole, KubeClusterRoleBinding];
  const roleRef = { apiGroup: RBAC_GROUP, kind: Role.GVK.kind, name };
  const subjects = props.subjects.map((subject) =>
    subject.kind === 'ServiceAccount' ? subject : { ...subject, apiGroup: RBAC_GROUP },
  );
  new ManifestObject(scope, 'role', Role.manifest({ metadata, rules }));
  new ManifestObject(scope, 'role-binding', Binding.manifest({ metadata, roleRef, subjects }));
}
