import { networkPolicy, Render } from '../renders';
import { Cases, error, FENCED, quiet, REFIT, warning } from './case';

const fence =
  (...ingress: object[]) =>
  (r: Render) =>
    r.add(networkPolicy('hami-scheduler', { ingress }));
const pluginEgress =
  (...egress: object[]) =>
  (r: Render) =>
    r.add(networkPolicy('hami-device-plugin', { policyTypes: ['Egress'], egress }));
const KUBE_SYSTEM = { namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': 'kube-system' } } };
const pods = (component: string) => ({ podSelector: { matchLabels: { 'app.kubernetes.io/component': component } } });
const NODES = { ipBlock: { cidr: '192.0.2.0/28' } };

export const NETWORK: Cases = {
  'api-server-blocked': [
    error("the plugin's pods only", /does not admit the API server/, fence({ from: [pods('hami-device-plugin')] })),
    error(
      'egress to DNS only',
      /no rule lets it/,
      pluginEgress({ ports: [{ port: 53, protocol: 'UDP' }, { port: 53 }] }),
    ),
    warning('pods that may tunnel its calls', /only by selectors/, fence({ from: [pods('konnectivity-agent')] })),
    warning('egress to an unusual port', /surely/, pluginEgress({ ports: [{ port: 8443 }] })),
    warning('kube-system only, failing open', /only by selectors.* would miss it/, (r) => {
      fence({ from: [KUBE_SYSTEM] })(r);
      r.editWebhooks((webhook) => (webhook.failurePolicy = 'Ignore'));
    }),
    error('deny all', /port 9443 .* rejected/, fence()),
    error('deny all, failing open', /would miss it/, (r) => {
      fence()(r);
      r.editWebhooks((webhook) => (webhook.failurePolicy = 'Ignore'));
    }),
    error('no egress', /egress of DaemonSet/, pluginEgress()),
    warning('kube-system only', /only by selectors/, fence({ from: [KUBE_SYSTEM] })),
    quiet('a range of ports', fence({ from: [NODES], ports: [{ port: 9000, endPort: 9999 }] })),
    quiet('a second policy that opens nothing', fence(), FENCED),
    quiet('egress to the API server', pluginEgress({ to: [NODES], ports: [{ port: 6443 }] })),
  ],
  'caller-blocked': [
    warning(
      'a range that may be the pod network',
      /may not/,
      fence({ from: [{ ipBlock: { cidr: '10.244.0.0/16' } }] }),
      REFIT,
    ),
    error('only the API server', /DaemonSet .* port 9443 .* refit/, fence({ from: [NODES] }), REFIT),
    error('other pods', /refit/, fence({ from: [{ podSelector: { matchLabels: { app: 'other' } } }] }), REFIT),
    error('no DNS', /reach DNS/, pluginEgress({ ports: [{ port: 9443 }, { port: 443 }] }), REFIT),
    warning(
      'a namespace label that may be set elsewhere',
      /may not/,
      fence({ from: [{ namespaceSelector: { matchLabels: { team: 'gpu' } } }] }),
      REFIT,
    ),
    warning(
      'no metrics',
      /Prometheus reach port 9395/,
      (r) => (r.networkPolicy.spec.ingress = [{ ports: [{ port: 9443 }] }]),
      FENCED,
    ),
    quiet('its whole namespace', fence({ from: [KUBE_SYSTEM] }), REFIT),
    quiet('only the API server, without refit', fence({ from: [NODES] })),
  ],
};
