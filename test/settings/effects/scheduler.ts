import {
  argsEffect,
  containerEffects,
  nodeSelectorEffect,
  podEffects,
  serviceAccountEffect,
  serviceEffects,
} from '../common-effects';
import {
  all,
  Effect,
  env,
  EXTENDER,
  flag,
  given,
  KUBE_SCHEDULER,
  names,
  ofContainer,
  ofFile,
  ofObject,
  ofPod,
  Output,
} from '../effect';

const deployment = (path: string) => ofObject('Deployment', 'hami-scheduler', path);
const service = (path: string) => ofObject('Service', 'hami-scheduler', path);
const budget = (path: string) => ofObject('PodDisruptionBudget', 'hami-scheduler', path);
const config = (path: string) => ofFile('config.yaml', path);
const extenderFlag = (name: string) => flag(EXTENDER, name);
const containerPort = (name: string) => (output: Output) =>
  output.container(EXTENDER).ports.find((port: any) => port.name === name).containerPort;
const callers = (port: number | string) => (output: Output) =>
  output
    .find('NetworkPolicy')
    .spec.ingress.filter(({ ports }: any) => ports.some((one: any) => one.port === port))
    .flatMap(({ from }: any) => from ?? 'anyone');
const blocks = (port: number | string) => (output: Output) =>
  callers(port)(output).flatMap(({ ipBlock }: any) => ipBlock?.cidr ?? []);

const ZONES = {
  maxSkew: 1,
  topologyKey: 'zone',
  whenUnsatisfiable: 'ScheduleAnyway',
  labelSelector: { matchLabels: { a: 'b' } },
};

export const EFFECTS: Effect[] = [
  ...podEffects('scheduler', EXTENDER),
  nodeSelectorEffect('scheduler', EXTENDER),
  serviceAccountEffect('scheduler', EXTENDER, 'hami-scheduler'),
  [
    'schedulerName',
    'gpu-scheduler',
    all(
      extenderFlag('--scheduler-name'),
      extenderFlag('--leader-elect-resource-name'),
      config('profiles.0.schedulerName'),
      config('leaderElection.resourceName'),
    ),
    Array(4).fill('gpu-scheduler'),
  ],
  ['scheduler.replicas', 3, deployment('spec.replicas'), 3],
  ['scheduler.strategy', { type: 'Recreate' }, deployment('spec.strategy'), { type: 'Recreate' }],
  ['scheduler.topologySpreadConstraints', [ZONES], ofPod(EXTENDER, 'topologySpreadConstraints'), [ZONES]],
  [
    'scheduler.topologySpreadConstraints',
    [{ ...ZONES, labelSelector: undefined }],
    ofPod(EXTENDER, 'topologySpreadConstraints.0.labelSelector.matchLabels'),
    {
      'app.kubernetes.io/component': 'hami-scheduler',
      'app.kubernetes.io/instance': 'hami',
      'app.kubernetes.io/name': 'hami',
    },
  ],
  ['scheduler.nodeName', 'node-1', ofPod(EXTENDER, 'nodeName'), 'node-1'],
  ['scheduler.hostNetwork', true, ofPod(EXTENDER, 'hostNetwork'), true],
  [
    'scheduler.leaderElect',
    false,
    all(extenderFlag('--leader-elect'), config('leaderElection.leaderElect')),
    ['false', false],
  ],
  [
    'scheduler.livenessProbe',
    true,
    all(...[EXTENDER, KUBE_SCHEDULER].map((one) => ofContainer(one, 'livenessProbe.httpGet.path'))),
    ['/healthz', '/healthz'],
  ],
  ...given({ 'scheduler.replicas': 4 }, [
    ['scheduler.podDisruptionBudget.minAvailable', 2, budget('spec.minAvailable'), 2],
    [
      'scheduler.podDisruptionBudget.maxUnavailable',
      '25%',
      all(budget('spec.maxUnavailable'), budget('spec.minAvailable')),
      ['25%', undefined],
    ],
  ]),

  ...containerEffects('scheduler.extender', EXTENDER, 'v2.11.3'),
  argsEffect('scheduler.extender.extraArgs', EXTENDER),
  ['scheduler.defaultSchedulerPolicy.nodeSchedulerPolicy', 'spread', extenderFlag('--node-scheduler-policy'), 'spread'],
  [
    'scheduler.defaultSchedulerPolicy.gpuSchedulerPolicy',
    'numa,binpack',
    extenderFlag('--gpu-scheduler-policy'),
    'numa,binpack',
  ],
  ['scheduler.defaultSchedulerPolicy.nodeAffinityScoreWeight', 3, extenderFlag('--node-affinity-score-weight'), '3'],
  ['scheduler.forceOverwriteDefaultScheduler', false, extenderFlag('--force-overwrite-default-scheduler'), 'false'],
  ['scheduler.nodeLabelSelector', { gpu: 'on', pool: 'a' }, extenderFlag('--node-label-selector'), 'gpu=on,pool=a'],
  // 2.10 overwrites the variable with the flag's default, so the flag must be there too.
  [
    'scheduler.nodeLockExpire',
    '7m',
    all(env(EXTENDER, 'HAMI_NODELOCK_EXPIRE'), extenderFlag('--node-lock-timeout')),
    ['7m', '7m'],
    { hamiVersion: '2.10' },
  ],
  ['scheduler.nodeLockRetryTimeout', '20s', extenderFlag('--node-lock-retry-timeout'), '20s'],
  ['scheduler.kubeQPS', 7, all(extenderFlag('--kube-qps'), extenderFlag('--kube-burst')), ['7', undefined]],
  ['scheduler.kubeBurst', 70, all(extenderFlag('--kube-qps'), extenderFlag('--kube-burst')), [undefined, '70']],
  ['scheduler.kubeTimeout', 15, extenderFlag('--kube-timeout'), '15'],
  [
    'scheduler.extenderPort',
    9555,
    all(extenderFlag('--extender-bind'), config('extenders.0.urlPrefix')),
    ['127.0.0.1:9555', 'https://127.0.0.1:9555'],
  ],
  [
    'scheduler.metricsBindAddress',
    ':9500',
    all(extenderFlag('--metrics-bind-address'), containerPort('metrics')),
    [':9500', 9500],
  ],
  ['scheduler.profilingBindAddress', '127.0.0.1:7070', extenderFlag('--profiling-bind-address'), '127.0.0.1:7070'],

  ...containerEffects('scheduler.kubeScheduler', KUBE_SCHEDULER, 'v1.34.1'),
  argsEffect('scheduler.kubeScheduler.extraNewArgs', KUBE_SCHEDULER),
  [
    'scheduler.kubeScheduler.enabled',
    false,
    (output) => output.pod(EXTENDER).containers.map(({ name }: any) => name),
    [EXTENDER],
  ],
  ['scheduler.extenderHTTPTimeout', 45, config('extenders.0.httpTimeout'), '45s'],

  ...serviceEffects('scheduler.service', 'hami-scheduler'),
  [
    'scheduler.service.httpPort',
    8443,
    all(service('spec.ports.0.port'), (output) => output.webhooks[0].clientConfig.service.port),
    [8443, 8443],
  ],
  [
    'scheduler.service.httpTargetPort',
    8444,
    all(extenderFlag('--http_bind'), containerPort('https'), service('spec.ports.0.targetPort')),
    ['0.0.0.0:8444', 8444, 'https'],
  ],
  ['scheduler.service.monitorPort', 31000, service('spec.ports.1.port'), 31000],
  [
    'scheduler.service.monitorTargetPort',
    9500,
    all(extenderFlag('--metrics-bind-address'), containerPort('metrics')),
    [':9500', 9500],
  ],
  [
    'scheduler.service.schedulerPort',
    31001,
    service('spec.ports.0.nodePort'),
    31001,
    { 'scheduler.service.type': 'NodePort' },
  ],

  ['scheduler.networkPolicy.enabled', true, names('NetworkPolicy'), ['hami-scheduler']],
  ...given({ 'scheduler.networkPolicy.enabled': true }, [
    ['scheduler.networkPolicy.apiServerCidrs', ['192.0.2.0/28'], blocks('https'), ['192.0.2.0/28']],
    ['scheduler.networkPolicy.extraFrom', [{ ipBlock: { cidr: '192.0.2.64/26' } }], blocks('https'), ['192.0.2.64/26']],
    [
      'scheduler.networkPolicy.metricsFrom',
      [{ ipBlock: { cidr: '192.0.2.128/26' } }],
      callers(9395),
      [{ ipBlock: { cidr: '192.0.2.128/26' } }],
    ],
  ]),
];
