import { memoize } from '../util/maps';
import { ContainerSpec } from './container';
import type { Field } from './field';
import type { KnownKind } from './kinds';
import { ObjectIndex } from './object-index';
import type { Account } from './rbac';
import type { Resource } from './resource';
import { Labels, labelSelector, mapSelector, Selector } from './selector';

const TEMPLATE_PATHS = new Map<KnownKind, string[]>([
  ['Deployment', ['spec', 'template']],
  ['DaemonSet', ['spec', 'template']],
  ['StatefulSet', ['spec', 'template']],
  ['ReplicaSet', ['spec', 'template']],
  ['ReplicationController', ['spec', 'template']],
  ['DeploymentConfig', ['spec', 'template']],
  ['Job', ['spec', 'template']],
  ['CronJob', ['spec', 'jobTemplate', 'spec', 'template']],
  ['Pod', []],
]);

/** One container of a workload. */
export class Container extends ContainerSpec {
  constructor(
    readonly workload: Workload,
    field: Field,
    keepsRunning: boolean,
  ) {
    super(field, keepsRunning);
  }
}

/** An object that makes pods, or a bare Pod, seen through its pod template. */
export class Workload {
  readonly namespace?: string;
  readonly spec: Field;
  /** The labels in the template. Controllers and the pods themselves may add more. */
  readonly labels: Labels;
  readonly account: Account;
  /** Init containers too. */
  readonly containers: readonly Container[];
  readonly declaredPorts: readonly Field[];
  private readonly namedPorts = new Map<string | undefined, number | undefined>();

  constructor(
    readonly resource: Resource,
    readonly template: Field,
  ) {
    this.namespace = resource.namespace;
    this.spec = template.get('spec');
    this.labels = template.get('metadata', 'labels').textMap;
    this.account = { name: this.accountField.text ?? 'default', namespace: this.namespace };
    const isSidecar = (field: Field): boolean => field.get('restartPolicy').text === 'Always';
    this.containers = [
      ...this.spec.get('initContainers').items.map((field) => new Container(this, field, isSidecar(field))),
      ...this.spec.get('containers').items.map((field) => new Container(this, field, true)),
    ];
    this.declaredPorts = this.containers.flatMap((container) => container.field.get('ports').items);
    // Of two ports with one name, the first counts.
    for (const port of this.declaredPorts.toReversed())
      this.namedPorts.set(port.get('name').text, port.get('containerPort').number);
  }

  get accountField(): Field {
    const [current, deprecated] = [this.spec.get('serviceAccountName'), this.spec.get('serviceAccount')];
    return current.text === undefined && deprecated.text !== undefined ? deprecated : current;
  }

  get isDaemonSet(): boolean {
    return this.resource.kind === 'DaemonSet';
  }

  get hasHostNetwork(): boolean {
    return this.spec.get('hostNetwork').isTrue;
  }

  /** The number that a port's number or name stands for in this pod. */
  portNumber(port: number | string | undefined): number | undefined {
    return typeof port === 'string' ? this.namedPorts.get(port) : port;
  }

  /** The pod runs on nodes that match any one of these. */
  get nodeSelectors(): Selector[] {
    const always = mapSelector(this.spec.get('nodeSelector'));
    const required = this.spec.get('affinity', 'nodeAffinity', 'requiredDuringSchedulingIgnoredDuringExecution');
    const terms = required.get('nodeSelectorTerms').items;
    return terms.length === 0 ? [always] : terms.map((term) => [...always, ...labelSelector(term)]);
  }

  toString(): string {
    return String(this.resource);
  }
}

/** Every workload. The running Pods and the ReplicaSets of one that is here do not count again. */
export const workloadsOf = memoize((index: ObjectIndex): readonly Workload[] =>
  [...TEMPLATE_PATHS].flatMap(([kind, path]) =>
    index
      .all(kind)
      .filter((resource) => !hasOwnerIn(index, resource))
      .map((resource) => new Workload(resource, resource.get(...path))),
  ),
);

function hasOwnerIn(index: ObjectIndex, resource: Resource): boolean {
  return resource.get('metadata', 'ownerReferences').items.some((owner) => {
    const kind = [...TEMPLATE_PATHS.keys()].find((candidate) => candidate === owner.get('kind').text);
    const name = owner.get('name').text;
    if (kind && index.find(kind, name, resource.namespace)) return true;
    return kind === 'ReplicaSet' && !!index.find('Deployment', name?.replace(/-[^-]*$/, ''), resource.namespace);
  });
}
