// What every stand-in starts from. They imitate HAMi for NVIDIA cards, as far as a manifest can tell the difference.
import { readFileSync } from 'node:fs';
import { parse } from 'yaml';
import { Api } from '../harness/api';

export const api = Api.inPod();
export const VERSION = process.env.STAND_IN_VERSION ?? '';
export const SINCE_2_11 = Number(VERSION.split('.')[1]) >= 11;

// HAMi drains nothing. A handler is needed all the same, because PID 1 ignores a signal that has none.
process.on('SIGTERM', () => process.exit(2));

export function flag(name: string): string | undefined {
  return process.argv.findLast((word) => word.startsWith(`--${name}=`))?.replace(/^.*?=/, '');
}

/** HAMi 2.10 exits on a flag that came with 2.11. */
export function refuseBefore211(...names: string[]): void {
  const unknown = names.find((name) => flag(name) !== undefined);
  if (unknown && !SINCE_2_11) throw new Error(`unknown flag: --${unknown}`);
}

export function readDeviceConfig(flagName: string): any {
  return parse(readFileSync(flag(flagName)!, 'utf8'));
}

/** From Go's `host:port`, where no host means all. */
export function listenAddress(address: string): { host: string; port: number } {
  const [, host, port] = /^(.*):(\d+)$/.exec(address)!;
  return { host: host || '0.0.0.0', port: Number(port) };
}

/** A line of a metrics page. */
export function sample(name: string, labels: Record<string, unknown>, value: number): string {
  return `${name}{${Object.entries(labels).map(([key, label]) => `${key}="${label}"`)}} ${value}\n`;
}
