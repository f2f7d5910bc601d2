import type { Field } from '../../manifest/field';
import type { Container, Workload } from '../../manifest/workload';
import { isLoopback } from '../../util/addresses';
import { memoize } from '../../util/maps';
import { componentOf, runsHami } from './components';
import { versionOf } from './version';

/** A TCP port that a known program opens. */
export interface Listener {
  readonly container: Container;
  /** The flag and its value, for messages. */
  readonly source: string;
  readonly at: Field;
  readonly port: number;
  readonly isLoopback: boolean;
  readonly scheme: 'http' | 'https';
  readonly paths: readonly string[];
}

/** Whether /filter and /bind have a port of their own, as they do from HAMi 2.11. */
function hasExtenderPort(extender: Container): boolean {
  return extender.flag('extender-bind') !== undefined || versionOf(extender).minor >= 11;
}

/** A listener is `undefined` where its address cannot be read. */
function declaredListeners(container: Container): (Listener | undefined)[] | undefined {
  const listen = (
    name: string,
    fallback: string,
    scheme: Listener['scheme'],
    paths: string[],
  ): Listener | undefined => {
    const flag = container.flag(name);
    const address = flag ? flag.value : fallback;
    const [, host, port] = /^(?:(.*):)?(\d+)$/.exec(address ?? '') ?? [];
    if (port === undefined) return undefined;
    return {
      container,
      source: `${flag ? '' : 'the default '}--${name}=${address}`,
      at: flag?.at ?? container.commandField,
      port: Number(port),
      isLoopback: isLoopback(host ?? container.flag('bind-address')?.value ?? ''),
      scheme,
      paths,
    };
  };
  switch (componentOf(container)) {
    case 'extender': {
      const isSet = (name: string): boolean => container.flag(name) !== undefined && container.flag(name)?.value !== '';
      const scheme = isSet('cert_file') && isSet('key_file') ? 'https' : 'http';
      const isSplit = hasExtenderPort(container);
      const verbs = ['/filter', '/bind'];
      const main = ['/webhook', '/healthz', '/readyz', ...(isSplit ? ['/refit'] : verbs)];
      const profiles = isSplit && container.booleanFlag('profiling');
      return [
        listen('http_bind', '127.0.0.1:8080', scheme, main),
        listen('metrics-bind-address', ':9395', 'http', ['/metrics']),
        ...(isSplit ? [listen('extender-bind', '127.0.0.1:9444', scheme, verbs)] : []),
        ...(profiles ? [listen('profiling-bind-address', '127.0.0.1:6060', 'http', ['/debug/pprof'])] : []),
      ];
    }
    case 'kube-scheduler':
      if (container.flag('secure-port')?.value === '0') return [];
      return [listen('secure-port', '10259', 'https', ['/healthz', '/livez', '/readyz', '/metrics', '/configz'])];
    case 'monitor':
      return [listen('metrics-bind-address', ':9394', 'http', ['/metrics'])];
    case 'ascend-plugin':
      return [
        {
          container,
          source: 'its fixed address :9395',
          at: container.field,
          port: 9395,
          isLoopback: false,
          scheme: 'http',
          paths: ['/metrics'],
        },
      ];
    case 'plugin':
    case 'mock-plugin':
      return [];
    default:
      return undefined;
  }
}

/** What a pod of HAMi listens on. It is complete when every container is a known program with readable flags. */
export const listenersOf = memoize((workload: Workload): { all: Listener[]; isComplete: boolean } => {
  if (!runsHami(workload)) return { all: [], isComplete: false };
  const found = workload.containers.filter(({ keepsRunning }) => keepsRunning).flatMap(declaredListeners);
  return { all: found.filter((listener) => listener !== undefined), isComplete: !found.includes(undefined) };
});

export function listenerOn(workload: Workload, port: number | undefined): Listener | undefined {
  return listenersOf(workload).all.find((listener) => listener.port === port);
}

export function serves(listener: Listener, path: string): boolean {
  const [bare = ''] = `/${path.replace(/^\//, '')}`.split('?');
  // HAMi's router takes whole paths, and redirects a closing slash. kube-scheduler has a path for each health check.
  const hasSubPaths = componentOf(listener.container) === 'kube-scheduler' || bare.startsWith('/debug/pprof/');
  return listener.paths.some(
    (served) => bare.replace(/\/$/, '') === served || (hasSubPaths && bare.startsWith(`${served}/`)),
  );
}

export function listenerFor(workload: Workload, path: string): Listener | undefined {
  return listenersOf(workload).all.find((listener) => serves(listener, path));
}

export function describeListeners(workload: Workload): string {
  const { all } = listenersOf(workload);
  return all.length === 0 ? 'no port' : all.map(({ port, source }) => `${port} (${source})`).join(', ');
}

/** Whether nothing in a pod of HAMi opens this port: surely, or as far as its known containers show. */
export function closedPort(workload: Workload, port: number): 'closed' | 'doubtful' | undefined {
  if (!runsHami(workload) || listenerOn(workload, port)) return undefined;
  if (listenersOf(workload).isComplete) return 'closed';
  const mayOpen = workload.containers.filter((container) => declaredListeners(container)?.includes(undefined) ?? true);
  const declares = (container: Container): boolean =>
    container.field.get('ports').items.some((declared) => declared.get('containerPort').number === port);
  return mayOpen.some(declares) ? undefined : 'doubtful';
}
