// The inputs of the checks' benchmark.
import { Testing } from 'cdk8s';
import { Hami, KubeObject } from '../../src';

const SLOT = 'zzslot';
const RBAC = 'rbac.authorization.k8s.io';

function times<T>(count: number, make: (index: number) => T[]): T[] {
  return Array.from({ length: count }, (_, index) => make(index)).flat();
}

/** Whole installs of HAMi in one namespace, each with a name, a scheduler and nodes of its own. */
export function installs(objectCount: number): KubeObject[] {
  const chart = Testing.chart();
  new Hami(chart, 'hami', {
    kubeVersion: 'v1.34.3',
    release: SLOT,
    namespace: 'gpu',
    scheduler: { name: SLOT, networkPolicy: { apiServerCidrs: ['192.0.2.0/28'] } },
    devicePlugin: { nodeSelector: { gpu: SLOT }, numaRefit: true },
    onNotice: () => undefined,
  });
  const one = Testing.synth(chart);
  const template = JSON.stringify(one);
  return times(Math.ceil(objectCount / one.length), (slot) => JSON.parse(template.replaceAll(SLOT, `s${slot}`)));
}

function object(apiVersion: string, kind: string, name: string, rest: object = {}): KubeObject {
  return { apiVersion, kind, metadata: { name, namespace: 'apps' }, ...rest };
}

function workload(kind: string, name: string, serviceAccountName?: string): KubeObject {
  const labels = { app: name, tier: 'all' };
  const containers = [{ name: 'main', image: 'example.com/app:1', ports: [{ name: 'http', containerPort: 8080 }] }];
  const template = { metadata: { labels }, spec: { serviceAccountName, containers } };
  return object('apps/v1', kind, name, { spec: { selector: { matchLabels: labels }, template } });
}

/** N DaemonSets that run as one ServiceAccount, which has N roles through N bindings. */
export function sharedAccount(objectCount: number): KubeObject[] {
  const subjects = [{ kind: 'ServiceAccount', name: 'agent', namespace: 'apps' }];
  const objects = times(objectCount / 3, (index) => {
    const name = `agent-${index}`;
    const rules = [{ apiGroups: ['example.com'], resources: [`things${index}`], verbs: ['get', 'update'] }];
    const roleRef = { apiGroup: RBAC, kind: 'ClusterRole', name };
    return [
      workload('DaemonSet', name, 'agent'),
      object(`${RBAC}/v1`, 'ClusterRole', name, { rules, metadata: { name } }),
      object(`${RBAC}/v1`, 'ClusterRoleBinding', name, { roleRef, subjects, metadata: { name } }),
    ];
  });
  return [object('v1', 'ServiceAccount', 'agent'), ...objects];
}

/** N Deployments, and N Services and N NetworkPolicies that each select them all. No two policies have one selector. */
export function selectingAll(objectCount: number): KubeObject[] {
  return times(objectCount / 3, (index) => {
    const name = `app-${index}`;
    const podSelector = { matchExpressions: [{ key: 'app', operator: 'NotIn', values: [`other-${index}`] }] };
    const ingress = [{ from: [{ podSelector: { matchLabels: { tier: 'all' } } }], ports: [{ port: 'http' }] }];
    return [
      workload('Deployment', name),
      object('v1', 'Service', name, { spec: { selector: { tier: 'all' }, ports: [{ port: 80, targetPort: 'http' }] } }),
      object('networking.k8s.io/v1', 'NetworkPolicy', name, { spec: { podSelector, ingress } }),
    ];
  });
}

const TIME = '2026-01-01T00:00:00Z';

function runningPod(app: string, index: number): KubeObject {
  const uid = `00000000-0000-4000-8000-${String(index).padStart(12, '0')}`;
  const container = {
    name: 'main',
    image: 'example.com/app:1',
    args: ['--listen=:8080', '--log-level=info'],
    env: times(8, (at) => [{ name: `SETTING_${at}`, value: `value-${index}-${at}` }]),
    ports: [{ name: 'http', containerPort: 8080, protocol: 'TCP' }],
    readinessProbe: { httpGet: { path: '/ready', port: 'http', scheme: 'HTTP' }, periodSeconds: 10 },
    resources: { limits: { cpu: '1', memory: '1Gi' }, requests: { cpu: '100m', memory: '256Mi' } },
    volumeMounts: [{ name: 'api', mountPath: '/var/run/secrets/kubernetes.io/serviceaccount', readOnly: true }],
  };
  const sources = [
    { serviceAccountToken: { expirationSeconds: 3607, path: 'token' } },
    { configMap: { name: 'kube-root-ca.crt', items: [{ key: 'ca.crt', path: 'ca.crt' }] } },
  ];
  const owner = { apiVersion: 'apps/v1', kind: 'ReplicaSet', name: `${app}-5d8f7c9b6`, controller: true, uid };
  const conditions = ['PodReadyToStartContainers', 'Initialized', 'Ready', 'ContainersReady', 'PodScheduled'];
  return {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: {
      name: `${owner.name}-${index}`,
      namespace: 'apps',
      uid,
      creationTimestamp: TIME,
      labels: { app, tier: 'all', 'pod-template-hash': '5d8f7c9b6' },
      ownerReferences: [owner],
    },
    spec: {
      nodeName: `node-${index % 200}`,
      containers: [container],
      tolerations: ['not-ready', 'unreachable'].map((state) => ({
        key: `node.kubernetes.io/${state}`,
        operator: 'Exists',
        effect: 'NoExecute',
        tolerationSeconds: 300,
      })),
      volumes: [{ name: 'api', projected: { defaultMode: 420, sources } }],
    },
    status: {
      phase: 'Running',
      conditions: conditions.map((type) => ({ type, status: 'True', lastProbeTime: null, lastTransitionTime: TIME })),
      containerStatuses: [
        {
          name: 'main',
          image: container.image,
          imageID: `example.com/app@sha256:${'0123456789abcdef'.repeat(4)}`,
          containerID: `containerd://${uid}${uid}`,
          ready: true,
          restartCount: 0,
          state: { running: { startedAt: TIME } },
          volumeMounts: container.volumeMounts,
        },
      ],
    },
  };
}

/** What `kubectl get all -A` lists for applications of ten pods each. */
export function clusterDump(podCount: number): object {
  const items = times(podCount / 10, (index) => {
    const name = `app-${index}`;
    return [
      ...times(10, (replica) => [runningPod(name, 10 * index + replica)]),
      object('v1', 'Service', name, { spec: { selector: { app: name }, ports: [{ port: 80, targetPort: 'http' }] } }),
      workload('Deployment', name),
    ];
  });
  return { apiVersion: 'v1', items, kind: 'List', metadata: { resourceVersion: '' } };
}
