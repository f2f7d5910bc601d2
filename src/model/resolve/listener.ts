import { BindAddress, isLoopback, parseBindAddress } from '../addresses';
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
