import * as k8s from '../../../imports/k8s';
import { serviceHost } from '../../util/addresses';
import type { StringMap } from '../../settings/kubernetes-types';
import type { Service } from '../../model/resolve/workload';
import type { HamiService } from '../component';
import { ServiceMonitor } from './custom-kinds';
import type { Objects } from './objects';
import { scalar } from './pod';

export interface ServicePort {
  readonly name: string;
  readonly port: number;
  readonly target: number | string;
  readonly nodePort?: number;
}

export interface ServiceLayout {
  readonly name: string;
  readonly monitorName: string;
  readonly selector: StringMap;
  /** The name of the Service's metrics port, and the container's port behind it. */
  readonly metrics: Pick<ServicePort, 'name' | 'target'>;
  readonly otherPorts?: readonly ServicePort[];
}

/** A component's Service, and the ServiceMonitor that scrapes it. */
export function addService(objects: Objects, service: Service, layout: ServiceLayout): HamiService {
  const { name, selector, metrics, otherPorts = [] } = layout;
  const { type, metricsPort, labels, annotations } = service;
  const ports = [
    ...otherPorts,
    { ...metrics, port: metricsPort, nodePort: type === 'NodePort' ? metricsPort : undefined },
  ];
  objects.add(
    k8s.KubeService,
    { name, labels, annotations },
    {
      spec: {
        type,
        selector,
        ports: ports.map(({ target, ...port }) => ({ ...port, protocol: 'TCP', targetPort: scalar(target) })),
      },
    },
  );
  if (objects.installation.serviceMonitors) {
    objects.add(
      ServiceMonitor,
      { name: layout.monitorName },
      { spec: { selector: { matchLabels: objects.selector }, endpoints: [{ port: metrics.name, path: '/metrics' }] } },
    );
  }
  return {
    name,
    host: serviceHost(name, objects.installation.namespace),
    ports: { metrics: metricsPort },
  };
}
