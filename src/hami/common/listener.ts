import { BindAddress, isLoopback, parseBindAddress } from '../../util/addresses';
import type { Context, HamiPath } from '../context';
import type { PropPath } from '../../settings/report';

export interface Listener extends BindAddress {
  /** As the flag takes it. */
  readonly address: string;
}

export function listener(address: string): Listener {
  const parsed = parseBindAddress(address);
  if (parsed === undefined) throw new Error(`The schema let the address "${address}" through.`);
  return { ...parsed, address };
}

export function metricsListener({ report }: Context, path: HamiPath, address: string): Listener {
  const metrics = listener(address);
  if (isLoopback(metrics.host)) {
    report.error(path, `The Service cannot reach metrics on loopback. Give ":${metrics.port}".`);
  }
  return metrics;
}

/** Whether a port is in the range that API servers allow for node ports by default. */
export function isNodePort(port: number): boolean {
  return port >= 30000 && port <= 32767;
}

export function checkNodePort({ report }: Context, path: PropPath<HamiPath>, port: number): void {
  if (isNodePort(port)) return;
  report.warn(
    'node-port',
    path,
    `${port} is a node port here, and most API servers allow only 30000 to 32767. Choose one of those.`,
  );
}

/** Refuses two listeners of one pod on the same port. */
export function refuseSharedPorts({ report }: Context, ports: Partial<Record<HamiPath, number>>): void {
  const seen = new Map<number, HamiPath>();
  for (const [path, port] of Object.entries(ports) as [HamiPath, number | undefined][]) {
    if (port === undefined) continue;
    const other = seen.get(port);
    if (other) report.error(other, `Port ${port} is also taken by ${report.name(path)}. Change one of the two.`, path);
    seen.set(port, path);
  }
}
