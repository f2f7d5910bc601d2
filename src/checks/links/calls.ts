import type { Field } from '../../manifest/field';
import type { ObjectRef, Resource } from '../../manifest/resource';
import { Container, Workload, workloadsOf } from '../../manifest/workload';
import { memoize } from '../../util/maps';
import type { CheckIndex } from '../check-index';
import { monitoredServices } from './monitors';
import { Backend, portsOf, portsOnNodePort, protocolOf, ServicePort } from './services';

export interface Address {
  readonly scheme: string;
  readonly host: string;
  readonly port: number;
  readonly path: string;
}

/** How far an address can be followed among the objects. */
export interface Route {
  /** The Service that the address names, whether or not it is here. */
  readonly serviceRef?: ObjectRef;
  readonly service?: Resource;
  readonly servicePort?: ServicePort;
  readonly backends: readonly Backend[];
}

/** One party dialling another. */
export interface Call extends Route {
  /** `webhook`, `metrics`, or a pack's word for a call between its own programs. */
  readonly purpose: string;
  readonly caller: Container | 'API server' | 'Prometheus';
  /** The entry or the variable that asks for the call. */
  readonly entry: Field;
  /** The field that holds the address. */
  readonly at: Field;
  /** Absent when the text is no URL. */
  readonly address?: Address;
}

export const NOWHERE: Route = { backends: [] };

export const webhookCallsOf = memoize((index: CheckIndex): readonly Call[] =>
  index
    .all('MutatingWebhookConfiguration', 'ValidatingWebhookConfiguration')
    .flatMap((configuration) => configuration.get('webhooks').items.map((entry) => webhookCall(index, entry))),
);

export const metricsCallsOf = memoize((index: CheckIndex): readonly Call[] =>
  index.all('ServiceMonitor').flatMap((monitor) => metricsCalls(index, monitor)),
);

export function formatAddress({ scheme, host, port, path }: Address): string {
  return `${scheme}://${host.includes(':') ? `[${host}]` : host}:${port}${path}`;
}

export function parseAddress(text = ''): Address | undefined {
  if (!/^https?:\/\//i.test(text) || !URL.canParse(text)) return undefined;
  const { protocol, hostname, port, pathname } = new URL(text);
  const scheme = protocol.slice(0, -1);
  return {
    scheme,
    host: hostname.replace(/^\[|\]$/g, ''),
    port: Number(port || (scheme === 'https' ? 443 : 80)),
    path: pathname.replace(/\/$/, ''),
  };
}

function throughService(index: CheckIndex, name: string, namespace: string | undefined, port: number): Route {
  const service = index.find('Service', name, namespace);
  const servicePort =
    service &&
    portsOf(index, service).find((each) => each.field.get('port').number === port && protocolOf(each) === 'TCP');
  const serviceRef = { kind: 'Service', name, namespace };
  return { serviceRef, service, servicePort, backends: servicePort?.backends ?? [] };
}

/** Follows `name.namespace.svc` and, for a caller in a pod, the shorter forms that its DNS search path completes. */
export function throughDns(index: CheckIndex, { host, port }: Address, caller?: Workload): Route | undefined {
  const [name = '', namespace, suffix] = host.replace(/\.$/, '').split('.');
  if (suffix === 'svc') return throughService(index, name, namespace, port);
  if (!caller || suffix !== undefined || host.includes(':')) return undefined;
  const isService = namespace === undefined || index.has('Service', name, namespace);
  return isService ? throughService(index, name, namespace ?? caller.namespace, port) : undefined;
}

const nodeListenersOf = memoize((index: CheckIndex): Workload[] =>
  workloadsOf(index)
    .filter(index.programs.runIn)
    .filter(
      (workload) => workload.hasHostNetwork || workload.declaredPorts.some((port) => port.get('hostPort').number),
    ),
);

/** Follows an address that may be a node's: to a node port, a host port or a pod on the host's network. */
export function throughNode(index: CheckIndex, { port }: Address): Route {
  const [servicePort] = portsOnNodePort(index, port);
  if (servicePort) return { service: servicePort.service, servicePort, backends: servicePort.backends };
  for (const workload of nodeListenersOf(index)) {
    if (workload.hasHostNetwork && index.programs.listensOn(workload, port)) return { backends: [{ workload, port }] };
    const mapped = workload.declaredPorts.find((declared) => declared.get('hostPort').number === port);
    if (mapped) return { backends: [{ workload, port: mapped.get('containerPort').number }] };
  }
  return NOWHERE;
}

function webhookCall(index: CheckIndex, entry: Field): Call {
  const call = { purpose: 'webhook', caller: 'API server', entry } as const;
  const [url, service] = [entry.get('clientConfig', 'url'), entry.get('clientConfig', 'service')];
  if (url.exists) {
    const address = parseAddress(url.text);
    return {
      ...call,
      at: url,
      address,
      ...(address ? (throughDns(index, address) ?? throughNode(index, address)) : NOWHERE),
    };
  }
  return { ...call, at: service, ...throughReference(index, service) };
}

/** Follows the `service` of a webhook or an APIService, as the API server does. */
export function throughReference(index: CheckIndex, service: Field): Route & Pick<Call, 'address'> {
  const [name, namespace] = [service.get('name').text ?? '', service.get('namespace').text];
  const [port, path] = [service.get('port').number ?? 443, service.get('path').text ?? ''];
  const address = { scheme: 'https', host: `${name}.${namespace}.svc`, port, path };
  return { address, ...throughService(index, name, namespace, port) };
}

/** An endpoint that names no port of any selected Service gives one call that leads nowhere. */
function metricsCalls(index: CheckIndex, monitor: Resource): Call[] {
  const ports = monitoredServices(index, monitor).flatMap((service) => portsOf(index, service));
  return monitor.get('spec', 'endpoints').items.flatMap((entry): Call[] => {
    const [name, target] = [entry.get('port'), entry.get('targetPort')];
    const call = { purpose: 'metrics', caller: 'Prometheus', entry, at: name.exists ? name : target } as const;
    const scraped = ports.filter((each) =>
      name.exists
        ? each.field.get('name').text === name.text
        : each.backends.some(({ workload, port }) => port === workload.portNumber(target.numberOrText)),
    );
    if (scraped.length === 0) return [{ ...call, ...NOWHERE }];
    return scraped.map((servicePort) => {
      const { service, field, backends } = servicePort;
      const address = {
        scheme: entry.get('scheme').text?.toLowerCase() ?? 'http',
        host: service.name,
        port: field.get('port').number ?? 0,
        path: entry.get('path').text ?? '/metrics',
      };
      return { ...call, address, service, servicePort, backends };
    });
  });
}
