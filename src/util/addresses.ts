import { BlockList, isIP } from 'node:net';

export interface BindAddress {
  /** Empty for all interfaces. */
  readonly host: string;
  readonly port: number;
}

/** Reads a Go listen address: `:9395`, `0.0.0.0:9395` or `[::]:9395`. */
export function parseBindAddress(text: string): BindAddress | undefined {
  const [, bracketed, bare, digits] = /^(?:\[(.+)\]|([^:]*)):(\d{1,5})$/.exec(text) ?? [];
  const host = bracketed ?? bare ?? '';
  const port = Number(digits);
  const usable = host === '' || host === 'localhost' || isIP(host) !== 0;
  return usable && port >= 1 && port <= 65535 ? { host, port } : undefined;
}

export function isLoopback(host: string): boolean {
  return ['localhost', '::1', '[::1]'].includes(host) || (host.startsWith('127.') && isIP(host) === 4);
}

/** A URL's host as a certificate names it. */
export function hostOf(url: string): string {
  return new URL(url).hostname.replace(/^\[|\]$/g, '');
}

export function serviceHost(name: string, namespace: string): string {
  return `${name}.${namespace}.svc`;
}

/** Whether one CIDR is a strict part of another. */
export function isWithin(inner: string, outer: string): boolean {
  const [[address = '', bits], [network = '', networkBits]] = [inner.split('/'), outer.split('/')];
  const family = isIP(network) === 6 ? 'ipv6' : 'ipv4';
  const range = new BlockList();
  range.addSubnet(network, Number(networkBits), family);
  return Number(bits) > Number(networkBits) && range.check(address, family);
}

/** Whether a valid CIDR has host bits, as 10.0.0.5/24 has, or writes an IPv4 address as IPv6. */
export function isAmbiguousCidr(cidr: string): boolean {
  const [address = '', length] = cidr.split('/');
  const isV4 = isIP(address) === 4;
  // URL writes any IPv6 address in hexadecimal groups, with at most one "::".
  const canonical = isV4 ? address : new URL(`http://[${address}]`).hostname.slice(1, -1);
  if (/^::ffff:\w+:\w+$/.test(canonical)) return true;
  const [head = [], tail = []] = canonical.split('::').map((half) => half.split(/[.:]/).filter(Boolean));
  const groups = isV4 ? head : [...head, ...Array<string>(8 - head.length - tail.length).fill('0'), ...tail];
  const bits = groups.map((group) =>
    parseInt(group, isV4 ? 10 : 16)
      .toString(2)
      .padStart(isV4 ? 8 : 16, '0'),
  );
  return bits.join('').includes('1', Number(length));
}
