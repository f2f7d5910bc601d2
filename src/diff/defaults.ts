import { isDeepStrictEqual } from 'node:util';
import { isRecord } from '../util/data';

type Parent = Readonly<Record<string, unknown>>;
/** A value, or a function of the map that holds the field. */
type Default = string | number | boolean | object | ((parent: Parent) => unknown);
/** The place is a pattern for the path of a map, such as `Service.spec.ports`. List positions are left out. */
type Defaults = readonly [place: RegExp, fields: Readonly<Record<string, Default>>];

function pullPolicy({ image }: Parent): string {
  const [name = '', digest] = String(image).split('@');
  const tag = /:([^/:]+)$/.exec(name)?.[1];
  return tag === 'latest' || (tag === undefined && digest === undefined) ? 'Always' : 'IfNotPresent';
}

function rbacGroup({ kind }: Parent): string {
  return kind === 'ServiceAccount' ? '' : 'rbac.authorization.k8s.io';
}

/** What the API server fills in or leaves out, for the kinds that an install has. Inner maps are emptied first. */
const DEFAULTS: readonly Defaults[] = [
  [/(^\w+|\.template)\.metadata$/, { labels: {}, annotations: {} }],
  [/^(ConfigMap|Secret)$/, { data: {}, binaryData: {}, type: 'Opaque', immutable: false }],
  [/^Namespace$/, { spec: { finalizers: ['kubernetes'] } }],
  [
    /^Namespace\.metadata\.labels$/,
    { 'kubernetes.io/metadata.name': (labels: Parent) => labels['kubernetes.io/metadata.name'] },
  ],

  [/^Deployment\.spec$/, { replicas: 1, progressDeadlineSeconds: 600, paused: false, strategy: {} }],
  [/^(Deployment|DaemonSet)\.spec$/, { revisionHistoryLimit: 10, minReadySeconds: 0, updateStrategy: {} }],
  [/\.spec\.(strategy|updateStrategy)$/, { type: 'RollingUpdate', rollingUpdate: {} }],
  [/\.strategy\.rollingUpdate$/, { maxSurge: '25%', maxUnavailable: '25%' }],
  [/\.updateStrategy\.rollingUpdate$/, { maxSurge: 0, maxUnavailable: 1 }],
  [/^Job\.spec$/, { backoffLimit: 6, completions: 1, parallelism: 1, completionMode: 'NonIndexed', suspend: false }],
  [/^Job\.spec$/, { manualSelector: false, podReplacementPolicy: 'TerminatingOrFailed' }],

  [/\.template$/, { metadata: {} }],
  [
    /\.template\.spec$/,
    {
      ...{ dnsPolicy: 'ClusterFirst', restartPolicy: 'Always', schedulerName: 'default-scheduler' },
      ...{ terminationGracePeriodSeconds: 30, securityContext: {}, nodeSelector: {}, affinity: {} },
      ...{ hostNetwork: false, hostPID: false, hostIPC: false, priorityClassName: '', nodeName: '' },
      serviceAccount: (pod: Parent) => pod.serviceAccountName,
    },
  ],
  [
    /\.(containers|initContainers)$/,
    {
      ...{ terminationMessagePath: '/dev/termination-log', terminationMessagePolicy: 'File' },
      ...{ imagePullPolicy: pullPolicy, resources: {}, securityContext: {} },
    },
  ],
  [/ontainers\.resources$/, { limits: {}, requests: {} }],
  [/\.ports$/, { protocol: 'TCP' }],
  [/\.env$/, { value: '' }],
  [/\.fieldRef$/, { apiVersion: 'v1' }],
  [/\.resourceFieldRef$/, { divisor: '0' }],
  [
    /Probe$/,
    { initialDelaySeconds: 0, timeoutSeconds: 1, periodSeconds: 10, successThreshold: 1, failureThreshold: 3 },
  ],
  [/\.httpGet$/, { scheme: 'HTTP', path: '/' }],
  [/\.volumeMounts$/, { readOnly: false, subPath: '' }],
  [/\.volumes\.(configMap|secret|projected|downwardAPI)$/, { defaultMode: 0o644 }],
  [/\.hostPath$/, { type: '' }],
  [/\.tolerations$/, { operator: 'Equal', key: '', value: '', effect: '' }],
  [/[sS]elector$/, { matchLabels: {} }],

  [/^Service\.spec$/, { type: 'ClusterIP', sessionAffinity: 'None', ipFamilyPolicy: 'SingleStack' }],
  [/^Service\.spec$/, { internalTrafficPolicy: 'Cluster', externalTrafficPolicy: 'Cluster' }],
  [/^Service\.spec$/, { allocateLoadBalancerNodePorts: true, publishNotReadyAddresses: false }],
  [/^Service\.spec\.ports$/, { targetPort: (port: Parent) => port.port }],
  [
    /^NetworkPolicy\.spec$/,
    { podSelector: {}, policyTypes: (spec: Parent) => ['Ingress', ...(spec.egress ? ['Egress'] : [])] },
  ],
  [/RoleBinding\.(subjects|roleRef)$/, { apiGroup: rbacGroup }],

  [/\.webhooks$/, { failurePolicy: 'Fail', reinvocationPolicy: 'Never', timeoutSeconds: 10 }],
  [
    /\.(webhooks|matchConstraints|matchResources)$/,
    { matchPolicy: 'Equivalent', namespaceSelector: {}, objectSelector: {} },
  ],
  [/\.clientConfig\.service$/, { port: 443 }],
  [/\.(webhooks\.rules|resourceRules|excludeResourceRules)$/, { scope: '*' }],
  [/AdmissionPolicy\.spec$/, { failurePolicy: 'Fail' }],
];

/** The same value without nulls, empty lists, and fields that only state their default. `place` starts as the kind. */
export function withoutDefaults(value: unknown, place: string): unknown {
  if (Array.isArray(value)) return Array.from(value, (item) => withoutDefaults(item, place));
  if (!isRecord(value)) return value;
  const stated = Object.entries(value)
    .filter(([, child]) => child !== null && child !== undefined && !(Array.isArray(child) && child.length === 0))
    .map(([key, child]) => [key, withoutDefaults(child, `${place}.${key}`)] as const);
  const parent = Object.fromEntries(stated);
  return Object.fromEntries(stated.filter(([key, child]) => !isDeepStrictEqual(child, defaultAt(place, key, parent))));
}

export function defaultAt(place: string, key: string, parent: Parent): unknown {
  const usual = DEFAULTS.find(([pattern, fields]) => Object.hasOwn(fields, key) && pattern.test(place))?.[1][key];
  return typeof usual === 'function' ? usual(parent) : usual;
}
