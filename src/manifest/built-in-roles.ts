import { remember } from '../util/maps';
import { BUILT_IN_RULES } from './built-in-rules';

export interface PolicyRule {
  readonly apiGroups: readonly string[];
  readonly resources: readonly string[];
  readonly verbs: readonly string[];
  /** Empty for every name. */
  readonly resourceNames: readonly string[];
}

export interface BuiltInRole {
  readonly rules: readonly PolicyRule[];
  /** The labels with which any ClusterRole adds its rules to this one, as for `edit`. */
  readonly aggregates?: readonly string[];
}

/** Feature gates, other versions and OpenShift add roles like these. They exist, and what they grant is unknown. */
const RESERVED_CLUSTER_ROLE = /^system:(controller|certificates\.k8s\.io|openshift):/;
const RESERVED_ROLE = /^system:(:leader-|controller:)/;

const roles = new Map<string, BuiltInRole>();

/** A role that the API server creates itself. `namespace` is where a Role is looked for. */
export function builtInRole(kind: string, name: string, namespace = 'kube-system'): BuiltInRole | undefined {
  const id = kind === 'Role' ? `Role/${namespace}/${name}` : `ClusterRole/${name}`;
  const listed = BUILT_IN_RULES[id];
  return listed && remember(roles, id, () => ({ ...listed, rules: listed.rules.map(readRule) }));
}

/** Whether a cluster has this role without anyone creating it. */
export function isBuiltInRole(kind: string, name: string, namespace = 'kube-system'): boolean {
  if (builtInRole(kind, name, namespace)) return true;
  return kind === 'Role' ? namespace === 'kube-system' && RESERVED_ROLE.test(name) : RESERVED_CLUSTER_ROLE.test(name);
}

function readRule(line: string): PolicyRule {
  const [apiGroups = [], resources = [], verbs = [], resourceNames = []] = line
    .split('|')
    .map((list) => list.split(' '));
  return { apiGroups, resources, verbs, resourceNames };
}
