import { BindAddress, isLoopback, parseBindAddress } from '../../util/addresses';
import { isNodePort } from '../ports';
import type { Context } from './context';

export interface Listener extends BindAddress {
  /** As the flag takes it. */
  readonly address: string;
}

export function listener(address: string): Listener {
  const parsed = parseBindAddress(address);
  if (parsed === undefined) throw new Error(`The schema let the address "${address}" through.`);
  return { ...parsed, address };
}

export function metricsListener({ report }: Context, path: string, address: string): Listener {
  const metrics = listener(address);
  if (isLoopback(metrics.host)) {
    report.error(path, `The Service cannot reach metrics on loopback. Give ":${metrics.port}".`);
  }
  return metrics;
}

export function checkNodePort({ report }: Context, path: string, port: number): void {
  if (isNodePort(port)) return;
  report.warn(
    path,
    `${port} is a node port here, and most API servers allow only 30000 to 32767. Choose one of those.`,
  );
}

/** Refuses two listeners of one pod on the same port. */
export function refuseSharedPorts({ report }: Context, ports: Readonly<Record<string, number | undefined>>): void {
  const seen = new Map<number, string>();
  for (const [path, port] of Object.entries(ports)) {
    if (port === undefined) continue;
    const other = seen.get(port);
    if (other) report.error(other, `Port ${port} is also taken by ${report.name(path)}. Change one of the two.`);
    seen.set(port, path);
  }
}
