import { EXTENDER, object, ONE_CA, OTHER_CA, PLUGIN, Render, workload } from '../renders';
import { Cases, CERT_MANAGER, error, quiet, REFIT, warning } from './case';

const INJECT = 'cert-manager.io/inject-ca-from';
const inject = (name: (r: Render) => string) => (r: Render) =>
  r.annotate(r.find('MutatingWebhookConfiguration'), INJECT, `kube-system/${name(r)}`);
const injectSecret = (name: string) => (r: Render) =>
  (r.find('MutatingWebhookConfiguration').metadata.annotations = { [`${INJECT}-secret`]: `kube-system/${name}` });
const certgenImage = (image: string) => (r: Render) => (r.container('patch').image = image);

export const TLS: Cases = {
  'tls-secret': [
    error('no certgen', /nothing supplies Secret kube-system\/hami-scheduler-tls/, (r) => r.remove('Job')),
    error("certgen's default key name", /tls\.key, but .* ca, tls\.crt, key/, (r) => r.flag('create', 'key-name')),
    error('a path outside the mount', /no volume/, (r) => r.flag(EXTENDER, 'cert_file', '/tls2/tls.crt')),
    error(
      'a CA Issuer without its Secret',
      /signs with/,
      (r) => (r.all('Issuer').find(({ spec }) => spec.ca).spec.ca.secretName = 'other'),
      CERT_MANAGER,
    ),
    warning('no Issuer', /"other"/, (r) => (r.leaf.spec.issuerRef.name = 'other'), CERT_MANAGER),
    quiet('a Secret from an ExternalSecret', (r) => {
      r.remove('Job');
      r.add(object('external-secrets.io/v1', 'ExternalSecret', 'hami-scheduler-tls'));
    }),
    quiet('a ClusterIssuer', (r) => (r.leaf.spec.issuerRef = { kind: 'ClusterIssuer', name: 'company' }), CERT_MANAGER),
  ],
  'webhook-ca': [
    error('an unknown Secret', /Secret kube-system\/other, which nothing/, injectSecret('other'), CERT_MANAGER),
    quiet("the Certificate's Secret", injectSecret('hami-scheduler-tls'), CERT_MANAGER),
    error('no patch Job', /nothing injects/, (r) => r.remove('Job', 'hami-admission-patch')),
    error('the CA of another Secret', /Secret kube-system\/other, but .*hami-scheduler-tls/, (r) =>
      r.flag('patch', 'secret-name', 'other'),
    ),
    error(
      'an unknown Certificate',
      /kube-system\/other/,
      inject(() => 'other'),
      CERT_MANAGER,
    ),
    error('a bundle that did not sign', /did not sign/, (r) => r.useCertificate(ONE_CA, OTHER_CA)),
    warning('a Secret that is made elsewhere', /nothing injects/, (r) => {
      r.remove('Job');
      r.declareExternal('Secret/hami-scheduler-tls');
    }),
    quiet('a bundle that signed', (r) => r.useCertificate(ONE_CA, `${OTHER_CA}\n${ONE_CA}`)),
    quiet(
      "the CA's own Certificate",
      inject((r) => r.all('Certificate').find(({ spec }) => spec.isCA).metadata.name),
      CERT_MANAGER,
    ),
  ],
  'certificate-names': [
    error('kube-scheduler with a CA', /kube-scheduler dials localhost/, (r) =>
      r.editExtenderEntry((entry) =>
        Object.assign(entry, { urlPrefix: 'https://localhost:9444', tlsConfig: { caFile: '/tls/ca' } }),
      ),
    ),
    warning("a load balancer's name", /dials hami\.example\.com/, (r) =>
      r.editWebhooks((webhook) => (webhook.clientConfig = { url: 'https://hami.example.com/webhook' })),
    ),
    quiet('kube-scheduler without a CA', (r) =>
      r.editExtenderEntry((entry) => (entry.urlPrefix = 'https://localhost:9444')),
    ),
    error('another namespace', /dials hami-scheduler\.kube-system\.svc, but .* hami-scheduler\.gpu\.svc/, (r) =>
      r.flag('create', 'host', 'hami-scheduler.gpu.svc'),
    ),
    error(
      "refit's short name",
      /refit endpoint dials hami-scheduler,/,
      (r) => r.variable(PLUGIN, 'HAMI_SCHEDULER_ENDPOINT', 'https://hami-scheduler'),
      REFIT,
    ),
    error('a wildcard one level up', /\*\.svc/, (r) => (r.leaf.spec.dnsNames = ['*.svc']), CERT_MANAGER),
    error('a real certificate without the name', /no name/, (r) => r.useCertificate(ONE_CA, ONE_CA)),
    quiet('a wildcard', (r) => (r.leaf.spec.dnsNames = ['*.kube-system.svc']), CERT_MANAGER),
  ],
  'refit-tls': [
    error('insecure', /INSECURE is true/, (r) => r.variable(PLUGIN, 'HAMI_SCHEDULER_TLS_INSECURE', 'true'), REFIT),
    error(
      'http',
      /not https/,
      (r) => r.variable(PLUGIN, 'HAMI_SCHEDULER_ENDPOINT', 'http://hami-scheduler.kube-system.svc:443'),
      REFIT,
    ),
    error(
      "cert-manager's key in certgen's Secret",
      /has the keys ca, tls\.crt/,
      (r) => (r.caVolume.items[0].key = 'ca.crt'),
      REFIT,
    ),
    error('no CA', /is not set/, (r) => r.variable(PLUGIN, 'HAMI_SCHEDULER_CA_FILE'), REFIT),
    warning(
      "an unrelated Secret's CA",
      /trusts the CA in/,
      (r) => {
        r.add(object('cert-manager.io/v1', 'Certificate', 'other', { spec: { secretName: 'other' } }));
        Object.assign(r.caVolume, { secretName: 'other', items: undefined });
      },
      REFIT,
    ),
    quiet('insecure set to false', (r) => r.variable(PLUGIN, 'HAMI_SCHEDULER_TLS_INSECURE', '0'), REFIT),
  ],
  'private-key-on-nodes': [
    warning('a variable', /"tls\.key" .* in a variable/, (r) =>
      r
        .container(PLUGIN)
        .env.push({ name: 'KEY', valueFrom: { secretKeyRef: { name: 'hami-scheduler-tls', key: 'tls.key' } } }),
    ),
    warning(
      'the whole Secret',
      /"tls\.key" of Secret kube-system\/hami-scheduler-tls/,
      (r) => delete r.caVolume.items,
      REFIT,
    ),
    quiet('the certificate too', (r) => r.caVolume.items.push({ key: 'tls.crt', path: 'tls.crt' }), REFIT),
  ],
  'certgen-target': [
    error('another configuration', /MutatingWebhookConfiguration other/, (r) =>
      r.flag('patch', 'webhook-name', 'other'),
    ),
    error('a validating configuration too', /ValidatingWebhookConfiguration hami-webhook/, (r) =>
      r.flag('patch', 'patch-validating'),
    ),
    error('an existing Secret without "ca"', /"ca" .* only the keys tls\.crt/, (r) =>
      r.add(object('v1', 'Secret', 'hami-scheduler-tls', { data: { 'tls.crt': '' } })),
    ),
    warning("another chart's Job", /web/, (r) =>
      r.add(workload('Deployment', 'web', { args: ['patch', '--webhook-name', 'web', '--secret-name', 'web'] })),
    ),
    quiet('an existing Secret that certgen made', (r) =>
      r.add(object('v1', 'Secret', 'hami-scheduler-tls', { data: { ca: '' } })),
    ),
  ],
  'certgen-drops-conditions': [
    error("the 2.10 chart's image", /liangjw/, certgenImage('docker.io/liangjw/kube-webhook-certgen:v1.1.1')),
    error('a mirror of an old build', /v1\.3\.0/, certgenImage('example.com:5000/kube-webhook-certgen:v1.3.0')),
    quiet('the first build that keeps them', certgenImage('example.com/kube-webhook-certgen:v1.4.0')),
    quiet('an old build and no conditions', (r) => {
      certgenImage('jettech/kube-webhook-certgen:v1.5.2')(r);
      r.editWebhooks((webhook) => delete webhook.matchConditions);
    }),
  ],
};
