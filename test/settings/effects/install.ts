import {
  all,
  CREATE_JOB,
  Effect,
  EXTENDER,
  flag,
  given,
  has,
  KUBE_SCHEDULER,
  MONITOR,
  names,
  ofContainer,
  ofObject,
  ofPod,
  PLUGIN,
  stderr,
} from '../effect';

const image = (container: string) => ofContainer(container, 'image');
const runtimeClass = ofPod(PLUGIN, 'runtimeClassName');
const relabelling = (position: number) => ofContainer('selinux-relabel', `command.${position}`);
const SCC = 'SecurityContextConstraints';

/** The scheduler's pod mounts a ConfigMap that is not among the objects. */
const DANGLING = {
  patches: [
    {
      target: { kind: 'Deployment', name: 'hami-scheduler' },
      patch: [
        { op: 'add', path: '/spec/template/spec/volumes/-', value: { name: 'extra', configMap: { name: 'extra' } } },
      ],
    },
  ],
};
const SILENT_ON_VOLUMES = /^(?![^]*volume-source)/;

export const EFFECTS: Effect[] = [
  ['kubeVersion', 'v1.31.4', image(KUBE_SCHEDULER), 'registry.k8s.io/kube-scheduler:v1.31.4'],
  [
    'hamiVersion',
    '2.10',
    all(image(PLUGIN), flag(EXTENDER, '--extender-bind')),
    ['docker.io/projecthami/hami:v2.10.0', undefined],
  ],
  [
    'namespaceOverride',
    'gpu',
    all(
      ofObject('DaemonSet', 'hami-device-plugin', 'metadata.namespace'),
      flag(EXTENDER, '--leader-elect-resource-namespace'),
    ),
    ['gpu', 'gpu'],
  ],
  ['createNamespace', true, names('Namespace'), ['gpu'], { namespaceOverride: 'gpu' }],
  [
    'nameOverride',
    'vgpu',
    (output) => output.find('Deployment', 'hami-vgpu-scheduler').spec.selector.matchLabels['app.kubernetes.io/name'],
    'vgpu',
  ],
  [
    'fullnameOverride',
    'vgpu',
    all(names('Deployment'), names('DaemonSet')),
    [['vgpu-scheduler'], ['vgpu-device-plugin']],
  ],
  ['preset', 'k3s', runtimeClass, 'nvidia'],
  [
    'global.labels',
    { team: 'ml' },
    (output) => output.objects.every(({ metadata }) => metadata.labels.team === 'ml'),
    true,
  ],
  [
    'global.annotations',
    { owner: 'ml' },
    all(
      ofObject('Deployment', 'hami-scheduler', 'metadata.annotations.owner'),
      ofObject('DaemonSet', 'hami-device-plugin', 'metadata.annotations.owner'),
    ),
    ['ml', 'ml'],
  ],
  [
    'global.imageRegistry',
    'mirror.example.com',
    all(image(KUBE_SCHEDULER), image(MONITOR)),
    ['mirror.example.com/kube-scheduler:v1.34.3', 'mirror.example.com/projecthami/hami:v2.11.0'],
  ],
  [
    'global.imageSource',
    'cn',
    image(KUBE_SCHEDULER),
    'registry.cn-hangzhou.aliyuncs.com/google_containers/kube-scheduler:v1.34.3',
  ],
  [
    'global.imageTag',
    'v2.11.3',
    all(image(EXTENDER), image(PLUGIN), image(MONITOR)),
    Array(3).fill('docker.io/projecthami/hami:v2.11.3'),
  ],
  [
    'global.imagePullSecrets',
    ['pull'],
    all(...[EXTENDER, PLUGIN, CREATE_JOB].map((one) => ofPod(one, 'imagePullSecrets'))),
    Array(3).fill([{ name: 'pull' }]),
  ],
  ['legacyMetrics', true, all(flag(EXTENDER, '--legacy-metrics'), flag(MONITOR, '--legacy-metrics')), ['true', 'true']],
  [
    'prometheus.enabled',
    true,
    names('ServiceMonitor'),
    ['hami-scheduler-metrics-monitor', 'hami-device-plugin-metrics-monitor'],
  ],
  ['admissionPolicies.enabled', false, names('ValidatingAdmissionPolicy'), []],
  [
    'admissionPolicies.mode',
    'audit',
    ofObject('ValidatingAdmissionPolicyBinding', 'hami-device-plugin-own-node', 'spec.validationActions'),
    ['Audit'],
  ],
  [
    'patches',
    [
      {
        target: { kind: 'Deployment', name: 'hami-scheduler' },
        patch: [{ op: 'add', path: '/spec/revisionHistoryLimit', value: 3 }],
      },
    ],
    ofObject('Deployment', 'hami-scheduler', 'spec.revisionHistoryLimit'),
    3,
  ],
  ['checks.waivers', [{ rule: 'volume-source', reason: 'Made by hand.' }], stderr, SILENT_ON_VOLUMES, DANGLING],
  ['checks.external', [{ kind: 'ConfigMap', name: 'extra' }], stderr, SILENT_ON_VOLUMES, DANGLING],

  [
    'platform.openshift',
    true,
    all(names(SCC), ofPod(EXTENDER, 'securityContext.runAsUser')),
    [['hami-device-plugin'], undefined],
    { namespaceOverride: 'gpu' },
  ],
  ...given({ namespaceOverride: 'gpu', 'platform.openshift': true }, [
    [
      'openshift.securityContextConstraints.name',
      'gpu-agents',
      all(names(SCC), has('ClusterRole', 'system:openshift:scc:gpu-agents')),
      [['gpu-agents'], true],
    ],
    ['openshift.securityContextConstraints.create', false, names(SCC), []],
  ]),
  ['selinux.enabled', true, relabelling(2), /chcon/],
  ...given({ 'selinux.enabled': true }, [
    ['selinux.type', 'hami_file_t', relabelling(4), 'hami_file_t'],
    ['selinux.level', 's1', relabelling(5), 's1'],
  ]),
];
