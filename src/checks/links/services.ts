import type { Field } from '../../manifest/field';
import type { Resource } from '../../manifest/resource';
import { LabelIndex, mapSelector, Selector, selectorsOf } from '../../manifest/selector';
import type { Workload } from '../../manifest/workload';
import { append, memoize } from '../../util/maps';
import type { CheckIndex } from '../check-index';
import { selectPods } from './pods';

/** A port of a pod that traffic arrives at. It has no number when the pod declares no port of the wanted name. */
export interface Backend {
  readonly workload: Workload;
  readonly port?: number;
}

/** One port of a Service, followed to the pods behind it. */
export class ServicePort {
  /** `targetPort`, or `port` where that is absent. */
  readonly target: Field;

  constructor(
    readonly service: Resource,
    readonly field: Field,
    readonly workloads: readonly Workload[],
  ) {
    this.target = field.get(field.get('targetPort').numberOrText ? 'targetPort' : 'port');
  }

  /** Not kept, because every Service may select every workload. */
  get backends(): Backend[] {
    return this.workloads.map((workload) => ({ workload, port: workload.portNumber(this.target.numberOrText) }));
  }
}

export function selectedBy(index: CheckIndex, service: Resource): readonly Workload[] {
  const selector = mapSelector(service.get('spec', 'selector'));
  const hasPods = selector.length > 0 && service.get('spec', 'type').text !== 'ExternalName';
  return hasPods ? selectPods(index, service.namespace, selector) : [];
}

const servicePortsOf = memoize((index: CheckIndex) => {
  const byService = new Map<Resource, ServicePort[]>();
  const byNodePort = new Map<number | undefined, ServicePort[]>();
  for (const service of index.all('Service')) {
    const workloads = selectedBy(index, service);
    for (const field of service.get('spec', 'ports').items) {
      const [port, nodePort] = [new ServicePort(service, field, workloads), field.get('nodePort').number];
      append(byService, service, port);
      if (nodePort && opensNodePorts(service)) append(byNodePort, nodePort, port);
    }
  }
  return { byService, byNodePort };
});

const portsByWorkload = memoize((index: CheckIndex) =>
  selectorsOf([...servicePortsOf(index).byService.values()].flat(), ({ workloads }) => workloads),
);

export function protocolOf({ field }: ServicePort): string {
  return field.get('protocol').text ?? 'TCP';
}

export function opensNodePorts(service: Resource): boolean {
  return ['NodePort', 'LoadBalancer'].includes(service.get('spec', 'type').text ?? '');
}

export function portsOf(index: CheckIndex, service: Resource): readonly ServicePort[] {
  return servicePortsOf(index).byService.get(service) ?? [];
}

/** The ports of every Service that selects a workload. */
export function portsSelecting(index: CheckIndex, workload: Workload): readonly ServicePort[] {
  return portsByWorkload(index)(workload);
}

/** The ports of Services that lead to one port of a workload. */
export function portsLeadingTo(index: CheckIndex, workload: Workload, port: number): ServicePort[] {
  return portsSelecting(index, workload).filter(({ target }) => workload.portNumber(target.numberOrText) === port);
}

export function portsOnNodePort(index: CheckIndex, nodePort: number | undefined): readonly ServicePort[] {
  return servicePortsOf(index).byNodePort.get(nodePort) ?? [];
}

const serviceIndexOf = memoize((index: CheckIndex) => {
  const services = new LabelIndex<Resource>();
  for (const service of index.all('Service')) services.add(service.namespace, service.labels, service);
  return services;
});

export function selectServices(
  index: CheckIndex,
  namespace: string | undefined,
  selector: Selector,
): readonly Resource[] {
  return serviceIndexOf(index).select(namespace, selector);
}

/** Whether a Service can be reached from outside the cluster. */
export function isExposed(service: Resource): boolean {
  return opensNodePorts(service) || service.get('spec', 'externalIPs').items.length > 0;
}

/** Whether a port is in the range that clusters use for node ports by default. */
export function isNodePort(port: number): boolean {
  return port >= 30000 && port <= 32767;
}

/** Whether a load balancer or an Ingress may lead to a workload from this port of a host that the objects do not show. */
export function mayBeProxied(index: CheckIndex, workload: Workload, port: number): boolean {
  const ports = portsSelecting(index, workload);
  const exposed = ports.filter(({ service }) => isExposed(service));
  if (isNodePort(port)) return exposed.some(({ field }) => field.get('port').number === port);
  return exposed.length > 0 || workload.hasHostNetwork || index.all('Ingress').length > 0;
}
