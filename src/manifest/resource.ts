import { isRecord } from '../util/data';
import { Field } from './field';
import { sameNamespace } from './namespaced-map';

/** Names one object. */
export interface ObjectRef {
  readonly kind: string;
  readonly name: string;
  /** Absent for a cluster-scoped object, and for one that goes wherever it is applied. */
  readonly namespace?: string;
}

/** The API group of each kind that is read. Another group's `Service` or `NetworkPolicy` is a different thing. */
const KINDS = {
  namespaced: {
    '': ['ConfigMap', 'Endpoints', 'Pod', 'ReplicationController', 'Secret', 'Service', 'ServiceAccount'],
    apps: ['DaemonSet', 'Deployment', 'ReplicaSet', 'StatefulSet'],
    batch: ['CronJob', 'Job'],
    'cert-manager.io': ['Certificate', 'Issuer'],
    'monitoring.coreos.com': ['ServiceMonitor'],
    'networking.k8s.io': ['Ingress', 'NetworkPolicy'],
    policy: ['PodDisruptionBudget'],
    'rbac.authorization.k8s.io': ['Role', 'RoleBinding'],
    'resource.k8s.io': ['ResourceClaim', 'ResourceClaimTemplate'],
  },
  clusterScoped: {
    '': ['Namespace', 'Node'],
    'admissionregistration.k8s.io': [
      'MutatingAdmissionPolicy',
      'MutatingAdmissionPolicyBinding',
      'MutatingWebhookConfiguration',
      'ValidatingAdmissionPolicy',
      'ValidatingAdmissionPolicyBinding',
      'ValidatingWebhookConfiguration',
    ],
    'apiextensions.k8s.io': ['CustomResourceDefinition'],
    'cert-manager.io': ['ClusterIssuer'],
    'node.k8s.io': ['RuntimeClass'],
    'rbac.authorization.k8s.io': ['ClusterRole', 'ClusterRoleBinding'],
    'resource.k8s.io': ['DeviceClass'],
  },
} as const;

type Table = typeof KINDS;
export type KnownKind =
  Table['namespaced'][keyof Table['namespaced']][number] | Table['clusterScoped'][keyof Table['clusterScoped']][number];

function groupsOf(table: Readonly<Record<string, readonly string[]>>): [string, string][] {
  return Object.entries(table).flatMap(([group, kinds]) => kinds.map((kind): [string, string] => [kind, group]));
}

const CLUSTER_SCOPED = new Map(groupsOf(KINDS.clusterScoped));
const GROUP_OF_KIND = new Map([...groupsOf(KINDS.namespaced), ...CLUSTER_SCOPED]);

export function isKnownKind(kind: string): kind is KnownKind {
  return GROUP_OF_KIND.has(kind);
}

export function isClusterScoped(kind: string): boolean {
  return CLUSTER_SCOPED.has(kind);
}

/** One object, however malformed, with its identity worked out. */
export class Resource implements ObjectRef {
  readonly root: Field;
  readonly group: string;
  readonly kind: string;
  readonly name: string;
  readonly namespace?: string;
  /** Whether the kind is one of `KnownKind`, in its usual API group. */
  readonly isKnown: boolean;

  constructor(object: unknown) {
    this.root = new Field(this, object);
    const metadata = this.get('metadata');
    this.group = /^(.*)\//.exec(this.get('apiVersion').text ?? '')?.[1] ?? '';
    this.kind = this.get('kind').text ?? '';
    this.name = metadata.get('name').text ?? metadata.get('generateName').text ?? '';
    this.isKnown = GROUP_OF_KIND.get(this.kind) === this.group;
    this.namespace = this.isKnown && isClusterScoped(this.kind) ? undefined : metadata.get('namespace').text;
  }

  get(...keys: string[]): Field {
    return this.root.get(...keys);
  }

  get labels(): Map<string, string> {
    return this.get('metadata', 'labels').textMap;
  }

  annotation(key: string): Field {
    return this.get('metadata', 'annotations', key);
  }

  get ref(): ObjectRef {
    const { kind, name, namespace } = this;
    return namespace === undefined ? { kind, name } : { kind, name, namespace };
  }

  toString(): string {
    return formatRef(this);
  }
}

/** Writes `Service kube-system/hami-scheduler`. */
export function formatRef({ kind, name, namespace }: ObjectRef): string {
  return `${kind || '(no kind)'} ${namespace ? `${namespace}/` : ''}${name || '(no name)'}`;
}

/** The items of a `List`, or of a typed one such as a `PodList`, whose items leave their kind out. */
export function listItems(object: unknown): unknown[] | undefined {
  if (!isRecord(object) || typeof object.kind !== 'string' || !object.kind.endsWith('List')) return undefined;
  const { apiVersion, kind, items } = object;
  if (!Array.isArray(items)) return kind === 'List' && (items ?? null) === null ? [] : undefined;
  if (kind === 'List') return items;
  return items.map((item) => (isRecord(item) ? { apiVersion, kind: kind.slice(0, -'List'.length), ...item } : item));
}

export function isSameObject(one: ObjectRef, other: ObjectRef): boolean {
  return one.kind === other.kind && one.name === other.name && sameNamespace(one.namespace, other.namespace);
}
