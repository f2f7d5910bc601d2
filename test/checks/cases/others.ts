// Links in manifests that are not HAMi's.
import { Documents } from '../../../src/manifest/documents';
import { object, PLUGIN, Render, rule, service, workload } from '../renders';
import { Cases, error, info, quiet, warning } from './case';

const RBAC = 'rbac.authorization.k8s.io/v1';
const MONITORING = 'monitoring.coreos.com/v1';
const WEB = { matchLabels: { app: 'web' } };

const adding =
  (...objects: object[]) =>
  (r: Render) =>
    r.add(...structuredClone(objects));
const web = (container: object = {}, pod: object = {}) =>
  workload('Deployment', 'web', { ports: [{ name: 'http', containerPort: 80 }], ...container }, pod);
const webService = service('web', { name: 'http', port: 80 });
const inNamespace = (namespace: string | undefined, each: any) => ({
  ...each,
  metadata: { ...each.metadata, namespace },
});

/** A binding of the ServiceAccount `name` to these rules, or to a built-in role. */
function granting(name: string, rules: object[] | string, scope: 'Cluster' | '' = 'Cluster') {
  const roleRef = typeof rules === 'string' ? { kind: 'ClusterRole', name: rules } : { kind: `${scope}Role`, name };
  return [
    object(RBAC, `${scope}RoleBinding`, name, {
      roleRef,
      subjects: [{ kind: 'ServiceAccount', name, namespace: 'kube-system' }],
    }),
    ...(typeof rules === 'string' ? [] : [object(RBAC, `${scope}Role`, name, { rules })]),
  ];
}
const agent = (rules: object[] | string, scope?: 'Cluster' | '') => [
  workload('DaemonSet', 'agent', {}, { serviceAccountName: 'agent' }),
  ...granting('agent', rules, scope),
];
const operator = (rules: object[], container: object = {}) => [
  workload('Deployment', 'operator', container, { serviceAccountName: 'operator' }),
  ...granting('operator', rules),
];
const tokensFor = (name: string) => agent([{ ...rule('', 'serviceaccounts/token', 'create'), resourceNames: [name] }]);
const subject = (name: string, namespace: string) => (r: Render) =>
  r.find('ClusterRoleBinding', 'hami-scheduler').subjects.push({ kind: 'ServiceAccount', name, namespace });

const crd = object('apiextensions.k8s.io/v1', 'CustomResourceDefinition', 'disks.store.example');
const selecting = (selector: object) => object('v1', 'Service', 'store', { spec: { selector } });
const database = (app: string) =>
  object('db.example/v1', 'Database', 'a', { spec: { podMetadata: { labels: { app } } } });
const monitor = (kind: string, spec: object) => object(MONITORING, kind, 'web', { spec: { selector: WEB, ...spec } });
const lookingIn = (namespace: string) => ({ namespaceSelector: { matchNames: [namespace] } });
const mounting = (...names: string[]) =>
  web({}, { volumes: names.map((name) => ({ name, secret: { secretName: name } })) });
const job = (...command: string[]) => ({ ...workload('Job', 'setup', { command }), apiVersion: 'batch/v1' });
const reading = (from: object) => web({ env: [{ name: 'A', valueFrom: from }] });
const settings = object('v1', 'ConfigMap', 'settings', { data: { level: '1' } });

const ingress = (name: string, port: object) =>
  object('networking.k8s.io/v1', 'Ingress', 'web', {
    spec: { rules: [{ http: { paths: [{ backend: { service: { name, port } } }] } }] },
  });
const apiService = (reference?: object) =>
  object('apiregistration.k8s.io/v1', 'APIService', 'v1.a.example', { spec: { service: reference } });
const autoscaler = (kind: string, name: string, minReplicas?: number) =>
  object('autoscaling/v2', 'HorizontalPodAutoscaler', 'web', { spec: { scaleTargetRef: { kind, name }, minReplicas } });
const budget = (spec: object) =>
  object('policy/v1', 'PodDisruptionBudget', 'web', { spec: { selector: WEB, ...spec } });
const replicas = (count: number) => ({ ...web(), spec: { ...web().spec, replicas: count } });
const admitting = (peer: object) =>
  object('networking.k8s.io/v1', 'NetworkPolicy', 'web', { spec: { podSelector: WEB, ingress: [{ from: [peer] }] } });
const podsOf = (app: string) => ({ podSelector: { matchLabels: { app } } });

const certificate = (name: string, ...dnsNames: string[]) =>
  object('cert-manager.io/v1', 'Certificate', name, {
    spec: { secretName: name, dnsNames, issuerRef: { name: 'self' } },
  });
const selfSigned = object('cert-manager.io/v1', 'Issuer', 'self', { spec: { selfSigned: {} } });
function webhook(annotations: object = {}) {
  const clientConfig = { service: { name: 'web', namespace: 'kube-system', port: 80 } };
  const configuration = { apiVersion: 'admissionregistration.k8s.io/v1', kind: 'ValidatingWebhookConfiguration' };
  return [
    webService,
    selfSigned,
    { ...configuration, metadata: { name: 'web', annotations }, webhooks: [{ name: 'a.example', clientConfig }] },
  ];
}
const injecting = (name: string) => webhook({ 'cert-manager.io/inject-ca-from': `kube-system/${name}` });
const fromSecret = webhook({ 'cert-manager.io/inject-ca-from-secret': 'kube-system/ca' });
const updatesWebhook = (name: string) =>
  operator([
    { ...rule('admissionregistration.k8s.io', 'validatingwebhookconfigurations', 'update'), resourceNames: [name] },
  ]);

const fromText = (text: string) => (r: Render) => {
  const documents = new Documents();
  documents.add('a.yaml', text);
  r.add(...(documents.objects as object[]));
};
const configMap = (name: string, data = '{}') =>
  `apiVersion: v1\nkind: ConfigMap\nmetadata: {name: ${name}}\ndata: ${data}\n`;
const list = (name: string) => `kind: List\nitems:\n- {apiVersion: v1, kind: Secret, metadata: {name: ${name}}}\n`;

export const OTHERS: Cases = {
  'binding-subject-missing': [
    info("another install's ServiceAccount", /monitoring\/prometheus/, subject('prometheus', 'monitoring')),
    warning('an unknown name in our namespace', /kube-system\/prometheus/, subject('prometheus', 'kube-system')),
  ],
  'agent-mints-tokens': [
    info('tokens of a ServiceAccount that writes nothing', /for reader only/, adding(...tokensFor('reader'))),
    warning('its own tokens', /for agent only/, adding(...tokensFor('agent'))),
  ],
  'agent-unconfined': [
    warning(
      "node-problem-detector's role",
      /agent, which can update nodes\/status/,
      adding(...agent('system:node-problem-detector')),
    ),
    warning("a kubelet's role", /agent, which can update nodes, /, adding(...agent('system:node'))),
    warning('edit', /agent, which can update pods/, adding(...agent('edit', ''))),
    warning('view, with a role that adds to it', /agent, which can update nodes /, (r) => {
      const labels = { 'rbac.authorization.k8s.io/aggregate-to-view': 'true' };
      r.add(...agent('view'), {
        apiVersion: RBAC,
        kind: 'ClusterRole',
        metadata: { name: 'more', labels },
        rules: [rule('', 'nodes', 'patch')],
      });
    }),
    quiet('view', adding(...agent('view'))),
  ],
  'agent-escapes': [
    ...(
      [
        ['write workloads', rule('batch', 'jobs', 'patch')],
        ['read Secrets', rule('', 'secrets', 'list')],
        ['create Secrets', rule('', 'secrets', 'create')],
        ['approve certificate requests', rule('certificates.k8s.io', 'certificatesigningrequests/approval', 'update')],
        ['impersonate others', { ...rule('', 'groups', 'impersonate'), resourceNames: ['system:masters'] }],
        ['reach every kubelet through nodes/proxy', rule('', 'nodes/proxy', 'get')],
        ["write other nodes' Leases", rule('coordination.k8s.io', 'leases', 'update')],
        ['write CSINodes', rule('storage.k8s.io', 'csinodes', 'update')],
        ["read pods' logs", rule('', 'pods/log', 'get')],
        ['reach Services through services/proxy', rule('', 'services/proxy', 'get')],
        ['write roles or bindings', rule('rbac.authorization.k8s.io', 'rolebindings', 'create')],
        [
          'write webhook configurations',
          rule('admissionregistration.k8s.io', 'mutatingwebhookconfigurations', 'patch'),
        ],
        ['write admission policies', rule('admissionregistration.k8s.io', 'validatingadmissionpolicies', 'delete')],
      ] as const
    ).map(([what, grant]) => warning(what, new RegExp(`which can ${what}\\.$`), adding(...agent([grant])))),
    warning(
      'edit in one namespace',
      /write workloads in kube-system, read Secrets in kube-system/,
      adding(...agent('edit', '')),
    ),
    quiet('one Secret by name', adding(...agent([{ ...rule('', 'secrets', 'get'), resourceNames: ['own'] }]))),
    quiet(
      'leader election, in a namespace left open',
      adding(...agent([rule('coordination.k8s.io', 'leases', '*')], '').map((each) => inNamespace(undefined, each))),
    ),
    quiet('workloads that a policy looks at', (r) => {
      r.pluginRules.push(rule('apps', 'deployments', 'create'));
      r.policy.spec.matchConstraints.resourceRules.push({
        apiGroups: ['apps'],
        apiVersions: ['*'],
        operations: ['*'],
        resources: ['*'],
      });
    }),
  ],
  'selector-matches-nothing': [
    info('pods of a custom resource', /Database .* has these labels/, adding(service('db'), database('db'))),
    warning(
      'a custom resource with other labels',
      /app=db, which no pod matches\.$/,
      adding(service('db'), database('other')),
    ),
    info(
      "a label in an operator's API group",
      /store\.example\/role is in the API group/,
      adding(selecting({ 'store.example/role': 'a' }), crd, ...operator([rule('', 'pods', 'create')])),
    ),
    warning(
      'the same, but nothing may write pods',
      /store\.example\/role/,
      adding(selecting({ 'store.example/role': 'a' }), crd, ...operator([])),
    ),
    error(
      "a DeploymentConfig's own template",
      /DeploymentConfig/,
      adding(
        object('apps.openshift.io/v1', 'DeploymentConfig', 'web', {
          spec: { ...web().spec, selector: { app: 'other' } },
        }),
      ),
    ),
  ],
  'service-monitor-target': [
    info("the cluster's own Service", /looks only in default/, adding(monitor('ServiceMonitor', lookingIn('default')))),
    warning(
      'the wrong namespace',
      /app=web/,
      adding(monitor('ServiceMonitor', lookingIn('default')), {
        ...webService,
        metadata: { ...webService.metadata, labels: WEB.matchLabels },
      }),
    ),
  ],
  'pod-monitor-target': [
    warning('no pod', /app=web, which no pod/, adding(monitor('PodMonitor', {}))),
    warning(
      'no such port',
      /port metrics/,
      adding(web(), monitor('PodMonitor', { podMetricsEndpoints: [{ port: 'metrics' }] })),
    ),
    info('pods of a custom resource', /Database/, adding(monitor('PodMonitor', {}), database('web'))),
    quiet(
      'a name and a number',
      adding(web(), monitor('PodMonitor', { podMetricsEndpoints: [{ port: 'http' }, { portNumber: 80 }] })),
    ),
  ],
  'api-service-target': [
    warning('no Service', /Service kube-system\/web/, adding(apiService({ name: 'web', namespace: 'kube-system' }))),
    warning(
      'the default port',
      /port 443 .* offers 80/,
      adding(webService, apiService({ name: 'web', namespace: 'kube-system' })),
    ),
    quiet('a port of the Service', adding(webService, apiService({ name: 'web', namespace: 'kube-system', port: 80 }))),
    quiet('a group of the API server itself', adding(apiService())),
  ],
  'ingress-target': [
    warning('no Service', /Service kube-system\/web/, adding(ingress('web', { number: 80 }))),
    warning('another number', /port 8080 .* offers 80/, adding(webService, ingress('web', { number: 8080 }))),
    warning('another name', /port https .* offers http/, adding(webService, ingress('web', { name: 'https' }))),
    quiet('a port by name', adding(webService, ingress('web', { name: 'http' }))),
    quiet('a backend in an annotation', adding(ingress('redirect', { name: 'use-annotation' }))),
  ],
  'webhook-ca': [
    warning(
      'no such Certificate',
      /a\.example takes its CA from Certificate kube-system\/tls,/,
      adding(mounting('tls'), ...injecting('tls')),
    ),
    warning(
      'another Certificate',
      /but Deployment kube-system\/web serves Secret kube-system\/tls/,
      adding(mounting('tls'), certificate('tls'), certificate('old'), ...injecting('old')),
    ),
    warning('no such Secret', /Secret kube-system\/ca, which nothing/, adding(web(), ...fromSecret)),
    warning(
      'a program that may write another configuration',
      /a\.example has no caBundle/,
      adding(web(), ...webhook(), ...updatesWebhook('other')),
    ),
    quiet('a program that may write its own', adding(web(), ...webhook(), ...updatesWebhook('web'))),
    quiet(
      'a Secret that a program makes',
      adding(web(), ...fromSecret, ...operator([rule('', 'secrets', 'create')], { args: ['--ca-secret=ca'] })),
    ),
    quiet('the Certificate that it mounts', adding(mounting('tls'), certificate('tls'), ...injecting('tls'))),
  ],
  'certificate-names': [
    warning(
      'another webhook',
      /dials web\.kube-system\.svc, but .* web\.default\.svc/,
      adding(mounting('client', 'tls'), certificate('tls', 'web.default.svc'), ...injecting('tls')),
    ),
    quiet(
      'a second certificate for metrics',
      adding(
        mounting('metrics', 'tls'),
        certificate('metrics', 'a'),
        certificate('tls', 'web.kube-system.svc'),
        ...injecting('tls'),
      ),
    ),
    quiet(
      'a certificate beside one that the program makes',
      adding(mounting('metrics', 'own'), certificate('metrics', 'a'), ...webhook()),
    ),
  ],
  'network-policy-peer': [
    warning(
      'a peer in another namespace',
      /nearest is Deployment shop\/client/,
      adding(admitting(podsOf('client')), inNamespace('shop', workload('Deployment', 'client'))),
    ),
    warning(
      'a misspelt peer',
      /app=frontnd, .* nearest is .*frontend/,
      adding(admitting(podsOf('frontnd')), workload('Deployment', 'frontend')),
    ),
    info('an unknown peer', /app=client/, adding(admitting(podsOf('client')))),
    quiet('a peer anywhere', adding(admitting({ ...podsOf('client'), namespaceSelector: {} }))),
    quiet('pods of a custom resource', adding(admitting(podsOf('db')), database('db'))),
  ],
  'volume-source': [
    info(
      'a Secret that a Job is given',
      /Job kube-system\/setup is given its name/,
      adding(mounting('key'), job('setup', '--secret', 'key')),
    ),
    warning(
      'a Job with the word in another flag',
      /supplies\.$/,
      adding(mounting('key'), job('setup', '--release', 'key')),
    ),
    warning(
      'a program that may not create it',
      /supplies\.$/,
      adding(mounting('key'), ...operator([], { args: ['--secret=key'] })),
    ),
  ],
  'env-source': [
    warning(
      'envFrom',
      /ConfigMap kube-system\/settings/,
      adding(web({ envFrom: [{ configMapRef: { name: 'settings' } }] })),
    ),
    warning(
      'no such key',
      /"levels" .* only level/,
      adding(reading({ configMapKeyRef: { name: 'settings', key: 'levels' } }), settings),
    ),
    warning(
      'the wrong kind',
      /Secret kube-system\/settings/,
      adding(reading({ secretKeyRef: { name: 'settings', key: 'level' } }), settings),
    ),
    info(
      'a Secret that a role names',
      /operator is given its name/,
      adding(
        reading({ secretKeyRef: { name: 'password', key: 'a' } }),
        ...operator([rule('', 'secrets', 'create'), { ...rule('', 'secrets', 'get'), resourceNames: ['password'] }]),
      ),
    ),
    info(
      "a user's Secret in HAMi",
      /Secret kube-system\/proxy/,
      (r) => (r.container(PLUGIN).envFrom = [{ secretRef: { name: 'proxy' } }]),
    ),
    quiet('an optional one', adding(reading({ secretKeyRef: { name: 'settings', key: 'level', optional: true } }))),
    quiet('a key that is there', adding(reading({ configMapKeyRef: { name: 'settings', key: 'level' } }), settings)),
  ],
  'autoscaler-target': [
    warning('the wrong kind', /StatefulSet kube-system\/web/, adding(web(), autoscaler('StatefulSet', 'web'))),
    warning(
      'a ScaledObject',
      /Deployment kube-system\/api/,
      adding(object('keda.sh/v1alpha1', 'ScaledObject', 'a', { spec: { scaleTargetRef: { name: 'api' } } })),
    ),
    quiet('a custom resource', adding(database('db'), autoscaler('Database', 'a'))),
  ],
  'disruption-budget-blocks': [
    warning('one replica', /minAvailable: 1, .* only 1/, adding(web(), budget({ minAvailable: 1 }))),
    warning('a percentage that rounds up', /70%, .* only 3/, adding(replicas(3), budget({ minAvailable: '70%' }))),
    warning('none unavailable', /maxUnavailable: 0/, adding(replicas(3), budget({ maxUnavailable: 0 }))),
    warning(
      "an autoscaler's minimum",
      /only 2/,
      adding(replicas(5), autoscaler('Deployment', 'web', 2), budget({ minAvailable: 2 })),
    ),
    quiet(
      'an autoscaler that keeps two',
      adding(web(), autoscaler('Deployment', 'web', 2), budget({ minAvailable: 1 })),
    ),
    quiet('a percentage that leaves one', adding(replicas(3), budget({ minAvailable: '66%' }))),
    quiet('no replicas', adding(replicas(0), budget({ minAvailable: 1 }))),
  ],
  'duplicate-key': [
    error(
      'a missing ---',
      /line 2 and again on line 6, so ConfigMap a is lost/,
      fromText(configMap('a') + configMap('b')),
    ),
    error('two Lists', /the first List is lost/, fromText(list('a') + list('b'))),
    warning(
      'a lost value',
      /data\.x on line 10 and again on line 11/,
      fromText(`${configMap('a')}---\n${configMap('b', '\n  x: a\n  x: b')}`),
    ),
    warning(
      'in an item of a JSON List',
      /type on line 2 and/,
      fromText('{"kind": "List", "items": [\n{"kind": "Secret", "type": "a", "type": "b"}]}'),
    ),
    info('the same value', /same value/, fromText(configMap('a', '{x: a, x: a}'))),
    quiet('a merge that is overridden', fromText(configMap('a', '{<<: {x: a}, x: b}'))),
  ],
};
