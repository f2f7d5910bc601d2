import { containersOf } from '../../hami/components';
import type { Rule } from '../../rule';

const LISTEN_FLAGS = ['http_bind', 'extender-bind', 'metrics-bind-address'];
/** What Go's `net.Listen` takes. The port may be a name, such as `https`. */
const HOST_AND_PORT = /^(?:\[[^\]]*\]|[^:/\s]*):([\w-]*)$/;

export const listenAddress: Rule = {
  id: 'listen-address',
  topic: 'Ports',
  summary: 'A listen flag is not of the form HOST:PORT',
  why: 'The program cannot open the port. A bare number and a URL are the usual cases.',
  severities: { error: 'always' },
  fix: 'Write `HOST:PORT`, or `:PORT` for every address.',
  *check(index) {
    for (const container of containersOf(index, 'extender', 'monitor')) {
      for (const { name, value, at } of LISTEN_FLAGS.flatMap((each) => container.flag(each) ?? [])) {
        const port = HOST_AND_PORT.exec(value ?? '')?.[1];
        if (!value || (port !== undefined && !(Number(port) > 65535))) continue;
        yield { severity: 'error', at, message: `Container ${container.name} cannot listen on --${name}=${value}.` };
      }
    }
  },
};
