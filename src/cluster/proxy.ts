import { BlockList, isIP } from 'node:net';
import { hostOf, isLoopback } from '../util/addresses';

/** The proxy that kubectl would take from HTTPS_PROXY, HTTP_PROXY and NO_PROXY. client-node reads none of them. */
export function proxyFromEnvironment(server: URL, env: NodeJS.ProcessEnv): string | undefined {
  const read = (name: string): string => env[name.toUpperCase()] || env[name] || '';
  const proxy = read(server.protocol === 'https:' ? 'https_proxy' : 'http_proxy');
  const exceptions = read('no_proxy').toLowerCase().split(',');
  if (!proxy || isLoopback(hostOf(server.href)) || exceptions.some((entry) => covers(entry.trim(), server))) {
    return undefined;
  }
  return proxy.includes('://') ? proxy : `http://${proxy}`;
}

function covers(entry: string, server: URL): boolean {
  const host = hostOf(server.href);
  const [, network = '', bits] = /^(.+)\/(\d+)$/.exec(entry) ?? [];
  if (isIP(network)) {
    const family = isIP(network) === 6 ? 'ipv6' : 'ipv4';
    if (isIP(host) !== isIP(network) || Number(bits) > (family === 'ipv6' ? 128 : 32)) return false;
    const range = new BlockList();
    range.addSubnet(network, Number(bits), family);
    return range.check(host, family);
  }
  const port = server.port || (server.protocol === 'https:' ? '443' : '80');
  const name = entry.replace(new RegExp(`:${port}$`), '').replace(/^\*(?=\.)/, '');
  if (name === '') return false;
  return ['*', host, server.hostname].includes(name) || host.endsWith(name.startsWith('.') ? name : `.${name}`);
}
