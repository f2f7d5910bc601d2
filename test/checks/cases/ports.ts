import { EXTENDER, MONITOR, networkPolicy, object, PLUGIN, Render, service, workload } from '../renders';
import { Cases, error, FENCED, info, ON_2_10, quiet, REFIT, warning } from './case';

const url = (address: string) => (r: Render) => r.editWebhooks((webhook) => (webhook.clientConfig = { url: address }));
const nodePort = (target: any, port: number) => {
  target.spec.type = 'NodePort';
  target.spec.ports[0].nodePort = port;
};
const monitorService = (r: Render) => r.find('Service', 'hami-device-plugin-monitor');
const probe = (r: Render) => r.container(EXTENDER).readinessProbe.httpGet;
const endpoint = (address: string) => (r: Render) => r.variable(PLUGIN, 'HAMI_SCHEDULER_ENDPOINT', address);
const scrape = (r: Render) => r.all('ServiceMonitor')[0].spec;
const WEB_PORTS = { ports: [{ name: 'http', containerPort: 80 }] };

export const PORTS: Cases = {
  'container-port': [
    warning('the flag moves', /9443.*8443/, (r) => r.flag(EXTENDER, 'http_bind', '0.0.0.0:8443')),
    quiet('the flag is absent and its default fits', (r) => r.flag(EXTENDER, 'metrics-bind-address')),
  ],
  'listen-address': [
    error('a bare port', /--http_bind=9443/, (r) => r.flag(EXTENDER, 'http_bind', 9443)),
    error('a URL', /https:/, (r) => r.flag(EXTENDER, 'extender-bind', 'https://127.0.0.1:9444')),
    error('a port out of range', /:93940/, (r) => r.flag(MONITOR, 'metrics-bind-address', ':93940')),
    quiet('IPv6', (r) => r.flag(EXTENDER, 'http_bind', '[::]:9443')),
    quiet("the pod's address", (r) => {
      r.container(EXTENDER).env.push({ name: 'IP', valueFrom: { fieldRef: { fieldPath: 'status.podIP' } } });
      r.flag(EXTENDER, 'http_bind', '$(IP):9443');
    }),
  ],
  'listener-clash': [
    error('two flags, one port', /9443 twice/, (r) => r.flag(EXTENDER, 'extender-bind', '127.0.0.1:9443')),
    error("kube-scheduler's own port", /10259 twice/, (r) => r.flag(EXTENDER, 'metrics-bind-address', ':10259')),
    quiet('the port of a profiler that is off', (r) => r.flag(EXTENDER, 'profiling-bind-address', '127.0.0.1:9443')),
  ],
  'service-target-port': [
    error(
      'a closed port',
      /aims at port 443, but .* 9443 \(--http_bind/,
      (r) => (r.service.spec.ports[0].targetPort = 443),
    ),
    error(
      'a port name that no container has',
      /port web, but .* 9443 \(https\)/,
      (r) => (r.service.spec.ports[0].targetPort = 'web'),
    ),
    error('a listener on loopback', /loopback only/, (r) => r.flag(EXTENDER, 'http_bind', '127.0.0.1:9443')),
    error("the monitor's flag moves", /9394.*9000/, (r) => r.flag(MONITOR, 'metrics-bind-address', ':9000')),
    warning('an undeclared port of another program', /8080.*80 \(http\)/, (r) =>
      r.add(workload('Deployment', 'web', WEB_PORTS), service('web', { port: 8080 })),
    ),
    quiet('the port by number', (r) => (r.service.spec.ports[0].targetPort = 9443)),
    quiet("a sidecar's port", (r) => {
      r.pod(EXTENDER).containers.push({ name: 'proxy', ...WEB_PORTS });
      r.service.spec.ports.push({ port: 80 });
    }),
  ],
  'selector-matches-nothing': [
    error('no selector at all', /has no selector/, (r) => delete r.service.spec.selector),
    quiet('endpoints kept by hand', (r) => {
      delete r.service.spec.selector;
      r.add(object('v1', 'Endpoints', 'hami-scheduler'));
    }),
    error(
      'another release',
      /nearest is Deployment .*instance is hami/,
      (r) => (r.service.spec.selector['app.kubernetes.io/instance'] = 'other'),
    ),
    error('pods that never get the leader label', /scheduler-role is not set/, (r) =>
      [
        r.service.spec.selector,
        r.find('Service', 'hami-scheduler-leader').spec.selector,
        r.deployment.spec.selector.matchLabels,
        r.template(EXTENDER).metadata.labels,
      ].forEach((labels) => (labels['app.kubernetes.io/component'] = 'scheduler')),
    ),
    error(
      'a workload that misses its template',
      /own pod template/,
      (r) => (r.daemonSet.spec.selector.matchLabels.extra = 'x'),
    ),
    warning('a policy for no pod', /NetworkPolicy/, (r) => r.add(networkPolicy('gone', {}))),
    quiet('the followers', (r) => (r.service.spec.selector['hami.io/scheduler-role'] = 'follower')),
  ],
  'webhook-target': [
    error('a longer path', /asks for \/webhook\/pods/, (r) =>
      r.editWebhooks((webhook) => (webhook.clientConfig.service.path = '/webhook/pods')),
    ),
    error('a UDP port', /port 443 of .* offers 443\/UDP/, (r) => (r.service.spec.ports[0].protocol = 'UDP')),
    error('another Service', /kube-system\/other/, (r) =>
      r.editWebhooks((webhook) => (webhook.clientConfig.service.name = 'other')),
    ),
    error('the target port', /port 9443 of .* offers 443/, (r) =>
      r.editWebhooks((webhook) => (webhook.clientConfig.service.port = 9443)),
    ),
    error('another path', /\/mutate, but .* \/webhook/, (r) =>
      r.editWebhooks((webhook) => (webhook.clientConfig.service.path = '/mutate')),
    ),
    error('no TLS', /speaks https, but .* speaks http\./, (r) => r.flag(EXTENDER, 'cert_file')),
    warning("another program's webhook", /web/, (r) =>
      r.add(
        object('admissionregistration.k8s.io/v1', 'ValidatingWebhookConfiguration', 'web', {
          webhooks: [{ name: 'web', clientConfig: { service: { name: 'web', namespace: 'web' } } }],
        }),
      ),
    ),
    quiet('the default port', (r) => r.editWebhooks((webhook) => delete webhook.clientConfig.service.port)),
  ],
  'webhook-url': [
    warning("a node's address, with another node port", /port 31000 leads .* node port 31998/, (r) => {
      nodePort(r.service, 31998);
      url('https://192.0.2.1:31000/webhook')(r);
    }),
    error(
      'loopback with a ClusterIP Service',
      /no node port or host port 31998/,
      url('https://127.0.0.1:31998/webhook'),
    ),
    warning('loopback on a port that a local proxy may have', /8443/, url('https://127.0.0.1:8443/webhook')),
    error('plain http', /not an https URL/, url('http://hami.example.com/webhook')),
    warning('a host that nothing exposes', /hami.example.com/, url('https://hami.example.com/webhook')),
    quiet('loopback with that node port', (r) => {
      url('https://127.0.0.1:31998/webhook')(r);
      nodePort(r.service, 31998);
    }),
  ],
  'probe-target': [
    quiet(
      'one health check of kube-scheduler',
      (r) =>
        (r.container('kube-scheduler').livenessProbe = {
          httpGet: { path: '/healthz/ping', port: 10259, scheme: 'HTTPS' },
        }),
    ),
    error('no scheme', /speaks http, but .* https/, (r) => delete probe(r).scheme),
    error('an unknown name', /"web".*https, metrics/, (r) => (probe(r).port = 'web')),
    error('a closed port', /port 443/, (r) => (probe(r).port = 443)),
    error(
      'a path that the monitor lacks',
      /\/healthz/,
      (r) => (r.container(MONITOR).livenessProbe.httpGet.path = '/healthz'),
    ),
    warning('a port that an unknown sidecar might open', /port 81/, (r) => {
      r.pod(EXTENDER).containers.push({ name: 'proxy' });
      probe(r).port = 81;
    }),
    quiet("kube-scheduler's port", (r) => (probe(r).port = 10259)),
  ],
  'extender-url': [
    error('the verb in the prefix', /asks for \/filter\/filter/, (r) =>
      r.editExtenderEntry((entry) => (entry.urlPrefix += '/filter')),
    ),
    error('the listen address, with another port', /aims at port 443/, (r) =>
      r.editExtenderEntry((entry) => (entry.urlPrefix = 'https://0.0.0.0')),
    ),
    warning('a host that is not here', /192\.0\.2\.1:9444 names no Service/, (r) =>
      r.editExtenderEntry((entry) => (entry.urlPrefix = 'https://192.0.2.1:9444')),
    ),
    error("2.10's address on 2.11", /\/filter, but port 9443/, (r) =>
      r.editExtenderEntry((entry) => (entry.urlPrefix = 'https://127.0.0.1:9443')),
    ),
    error(
      'a closed port',
      /aims at port 443/,
      (r) => r.editExtenderEntry((entry) => (entry.urlPrefix = 'https://127.0.0.1')),
      ON_2_10,
    ),
    error('plain http', /speaks http, but/, (r) =>
      r.editExtenderEntry((entry) => (entry.urlPrefix = 'http://127.0.0.1:9444')),
    ),
    error('no bind verb', /bindVerb is not set/, (r) => r.editExtenderEntry((entry) => delete entry.bindVerb)),
    error('no extender', /lists no extender/, (r) => r.editFile('config.yaml', (config) => delete config.extenders)),
    warning('a port that an unknown sidecar might open', /port 81/, (r) => {
      r.pod(EXTENDER).containers.push({ name: 'proxy' });
      r.editExtenderEntry((entry) => (entry.urlPrefix = 'http://127.0.0.1:81'));
    }),
    quiet('localhost and a closing slash', (r) =>
      r.editExtenderEntry((entry) => (entry.urlPrefix = 'https://localhost:9444/')),
    ),
    quiet("someone else's extender as well", (r) =>
      r.editFile('config.yaml', (config) => config.extenders.push({ urlPrefix: 'http://other.example.com' })),
    ),
  ],
  'refit-endpoint': [
    warning(
      'the short name in another namespace',
      /hami-scheduler\.gpu names no Service/,
      endpoint('https://hami-scheduler.gpu'),
      REFIT,
    ),
    warning(
      'a name without svc',
      /names no Service/,
      endpoint('https://hami-scheduler.kube-system.cluster.local'),
      REFIT,
    ),
    quiet(
      "a load balancer's name",
      (r) => {
        r.service.spec.type = 'LoadBalancer';
        endpoint('https://hami.example.com')(r);
      },
      REFIT,
    ),
    error(
      'the target port',
      /port 9443 of .* offers 443/,
      endpoint('https://hami-scheduler.kube-system.svc:9443'),
      REFIT,
    ),
    error(
      'the metrics port',
      /\/refit, but port 9395/,
      endpoint('https://hami-scheduler.kube-system.svc:31993'),
      REFIT,
    ),
    error("the host's DNS", /node's DNS/, (r) => (r.pod(PLUGIN).hostNetwork = true), REFIT),
    error(
      'a release without refit',
      /2\.10.* has no refit/,
      endpoint('https://hami-scheduler.kube-system.svc'),
      ON_2_10,
    ),
    warning(
      'the scheduler is elsewhere',
      /not among the objects/,
      (r) => ['Deployment', 'Service'].forEach((kind) => r.remove(kind)),
      REFIT,
    ),
    quiet('the full name', endpoint('https://hami-scheduler.kube-system.svc.cluster.local'), REFIT),
  ],
  'network-policy-port': [
    warning(
      "the Service's port",
      /opens port 443, but .* 9443/,
      (r) => (r.networkPolicy.spec.ingress[0].ports[0].port = 443),
      FENCED,
    ),
    quiet('the port by number', (r) => (r.networkPolicy.spec.ingress[0].ports[0].port = 9443), FENCED),
  ],
  'service-monitor-target': [
    error(
      'a target port that no pod has',
      /target port 31993/,
      (r) => (scrape(r).endpoints = [{ targetPort: 31993 }]),
      FENCED,
    ),
    quiet('a target port by name', (r) => (scrape(r).endpoints = [{ targetPort: 'metrics' }]), FENCED),
    error("the container's port name", /"metrics"/, (r) => (scrape(r).endpoints[0].port = 'metrics'), FENCED),
    error('https', /speaks https/, (r) => (scrape(r).endpoints[0].scheme = 'https'), FENCED),
    warning(
      'another namespace',
      /no Service/,
      (r) => (scrape(r).namespaceSelector = { matchNames: ['other'] }),
      FENCED,
    ),
    quiet('any namespace', (r) => (scrape(r).namespaceSelector = { any: true }), FENCED),
  ],
  'node-port-clash': [
    error('two Services', /31000/, (r) => [r.service, monitorService(r)].forEach((each) => nodePort(each, 31000))),
    quiet('TCP and UDP of one Service', (r) => {
      nodePort(r.service, 31000);
      r.service.spec.ports.push({ port: 443, nodePort: 31000, protocol: 'UDP' });
    }),
  ],
  'extender-exposed': [
    warning('a node port on 2.10', /outside the cluster/, (r) => nodePort(r.service, 31998), ON_2_10),
    warning("the host's network on 2.10", /node's own address/, (r) => (r.pod(EXTENDER).hostNetwork = true), ON_2_10),
    warning('--extender-bind on every address', /0\.0\.0\.0:9444/, (r) =>
      r.flag(EXTENDER, 'extender-bind', '0.0.0.0:9444'),
    ),
    info('going back to 2.10', /every pod/, (r) => {
      r.container(EXTENDER).image = 'hami:v2.10.0';
      r.flag(EXTENDER, 'extender-bind');
    }),
    quiet('a node port on 2.11', (r) => nodePort(r.service, 31998)),
    quiet(
      'a policy on 2.10',
      (r) => r.add(networkPolicy('hami-scheduler', { ingress: [{ from: [{ ipBlock: { cidr: '192.0.2.0/28' } }] }] })),
      ON_2_10,
    ),
  ],
};
