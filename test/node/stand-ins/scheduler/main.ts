// Stands in for HAMi's scheduler: the webhook, the extender and the metrics.
import { readFileSync } from 'node:fs';
import { createServer, RequestListener } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { text } from 'node:stream/consumers';
import { flag, listenAddress, refuseBefore211, SINCE_2_11 } from '../program';
import { bind, filter } from './extender';
import { metricsPage } from './metrics';
import { refit } from './refit';
import { startWatching } from './state';
import { admit } from './webhook';

type Routes = Record<string, (body: any, authorization?: string) => Promise<object>>;

const PLUGIN_FLAGS = ['device-plugin-namespace', 'device-plugin-service-account'];
refuseBefore211('extender-bind', ...PLUGIN_FLAGS);
if (SINCE_2_11 && !PLUGIN_FLAGS.every(flag)) throw new Error(`${PLUGIN_FLAGS.join(' and ')} are required`);

function serve(address: string, routes: Routes): void {
  const listener: RequestListener = async (request, response) => {
    const route = routes[request.url!.split('?')[0]];
    if (!route) return void response.writeHead(404).end();
    const answer = await text(request)
      .then((body) => route(body && JSON.parse(body), request.headers.authorization))
      .catch((error) => ({ Error: error.message }));
    // HAMi's webhook does not label its answer as JSON.
    const type = route === admit ? 'text/plain' : 'application/json';
    response.writeHead(200, { 'content-type': type }).end(JSON.stringify(answer));
  };
  const server = flag('cert_file') ? secureServer(listener) : createServer(listener);
  // As long as HAMi keeps an idle connection.
  server.keepAliveTimeout = 60_000;
  server.listen(listenAddress(address));
}

/** Follows changes of the mounted Secret. */
function secureServer(listener: RequestListener) {
  const read = () => ({ cert: readFileSync(flag('cert_file')!), key: readFileSync(flag('key_file')!) });
  const server = createSecureServer(read(), listener);
  setInterval(() => server.setSecureContext(read()), 2000);
  return server;
}

void startWatching().then(() => {
  const ok = async () => ({});
  // Followers are ready too, and their webhook answers.
  const always = { '/webhook': admit, '/healthz': ok, '/readyz': ok };
  const extender = { '/filter': filter, '/bind': bind };
  serve(flag('http_bind')!, { ...always, ...(SINCE_2_11 ? { '/refit': refit } : extender) });
  if (SINCE_2_11) serve(flag('extender-bind') ?? '127.0.0.1:9444', extender);
  createServer((_, response) => response.end(metricsPage())).listen(listenAddress(flag('metrics-bind-address')!));
});
