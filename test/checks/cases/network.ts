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
const NODES = { ipBlock: { cidr: '192.0.2.0/28' } };

export const NETWORK: Cases = {
  'api-server-blocked': [
    error('deny all', /port 9443 .* rejected/, fence()),
    error('deny all, failing open', /run unenforced/, (r) => {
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
