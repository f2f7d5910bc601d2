import * as k8s from '../../../imports/k8s';
import { serviceHost } from '../../util/addresses';
import type { StringMap } from '../../settings/kubernetes-types';
import type { Service } from './resolve';
import type { HamiServiceObject } from '../members';
import { addServiceMonitor } from '../monitoring/service-monitor';
import type { Objects } from './objects';
import { scalar } from './pod';

export interface ServicePort {
  readonly name: string;
  readonly port: number;
  readonly target: number | string;
  readonly nodePort?: number;
}

export interface ServiceLayout<Port extends string> {
  readonly name: string;
  /** Without one, no ServiceMonitor scrapes it. */
  readonly monitorName?: string;
  /** Only the pods with these labels are scraped. */
  readonly scrapedPods?: StringMap;
  /** Whether a DaemonSet is behind it, whose metrics need their node's name. */
  readonly isNodeAgent?: boolean;
  readonly selector: StringMap;
  /** The name of the Service's metrics port, and the container's port behind it. */
  readonly metrics: Pick<ServicePort, 'name' | 'target'>;
  readonly otherPorts?: Readonly<Record<Port, ServicePort>>;
}

/** A component's Service, and the ServiceMonitor that scrapes it. */
export function addService<Port extends string = never>(
  objects: Objects,
  service: Service,
  layout: ServiceLayout<Port>,
): HamiServiceObject<Port | 'metrics'> {
  const { name, selector, metrics, monitorName, isNodeAgent, scrapedPods } = layout;
  const { type, metricsPort, labels, annotations } = service;
  const ports: Record<string, ServicePort> = {
    ...layout.otherPorts,
    metrics: { ...metrics, port: metricsPort, nodePort: type === 'NodePort' ? metricsPort : undefined },
  };
  const apiObject = objects.add(
    k8s.KubeService,
    { name, labels, annotations },
    {
      spec: {
        type,
        selector,
        ports: Object.values(ports).map(({ target, ...port }) => ({
          ...port,
          protocol: 'TCP',
          targetPort: scalar(target),
        })),
      },
    },
  );
  if (monitorName) addServiceMonitor(objects, { name: monitorName, port: metrics.name, isNodeAgent, scrapedPods });
  const address = {
    name,
    host: serviceHost(name, objects.installation.namespace),
    ports: Object.fromEntries(Object.entries(ports).map(([use, { port }]) => [use, port])),
  };
  // Not enumerable, so that the rest stays plain data that can be compared and printed.
  return Object.defineProperty(address, 'apiObject', { value: apiObject }) as HamiServiceObject<Port | 'metrics'>;
}
