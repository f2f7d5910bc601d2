import * as z from 'zod/mini';
import { networkPeer, rule, topologySpreadConstraints, updateStrategy } from '../../settings/kubernetes-schemas';
import * as is from '../../settings/schemas';
import { bindAddress, boolean, duration, integer } from '../../settings/schemas';
import { section } from '../../settings/setting';
import * as common from '../common/settings';
import { containerRows, NULL_IS_OFF, Settings } from '../common/settings';
import type * as Props from './props';

const disruptionBudget = section({
  minAvailable: { is: is.countOrPercent },
  maxUnavailable: { is: is.countOrPercent },
} satisfies Settings<Props.DisruptionBudgetProps>);

export const kubeSchedulerSettings = section({
  ...containerRows,
  ...common.OPT_OUT,
  extraArgs: { ...containerRows.extraArgs, key: 'extraNewArgs' },
} satisfies Settings<Props.KubeSchedulerProps>);

export const serviceSettings = section({
  ...common.serviceRows,
  port: { is: is.port, default: 443, key: 'httpPort' },
  nodePort: { is: is.port, default: 31998, key: 'schedulerPort' },
  metricsPort: { is: is.port, default: 31993, key: 'monitorPort' },
} satisfies Settings<Props.SchedulerServiceProps>);

export const networkPolicySettings = section(
  {
    ...common.OPT_IN,
    apiServerCidrs: { is: z.array(is.cidr), default: [] },
    extraFrom: { is: z.array(networkPeer), default: [] },
    metricsFrom: { is: z.array(networkPeer) },
  } satisfies Settings<Props.NetworkPolicyProps>,
  { optIn: true },
);

/** Its flags and variables go to the extender's container. */
export const schedulerSettings = section({
  ...common.criticalPodRows,
  ...common.serviceAccountRows,
  replicas: { is: integer(0), default: 1 },
  leaderElection: { is: boolean, key: 'leaderElect', helm: NULL_IS_OFF },
  disruptionBudget: {
    ...disruptionBudget,
    is: rule(
      disruptionBudget.is,
      ({ minAvailable, maxUnavailable }) => minAvailable === undefined || maxUnavailable === undefined,
      'A budget has one bound. Give minAvailable or maxUnavailable.',
    ),
    key: 'podDisruptionBudget',
  },
  strategy: { is: updateStrategy('Recreate') },
  topologySpreadConstraints: { is: topologySpreadConstraints, default: [] },
  nodeName: { is: is.objectName },
  hostNetwork: { is: boolean, default: false },
  port: { is: is.port, default: 9443, key: 'service.httpTargetPort' },
  extenderPort: { is: is.port, default: 9444, since: '2.11' },
  profilingBindAddress: { is: bindAddress, default: '127.0.0.1:6060', since: '2.11', flag: '--profiling-bind-address' },
  nodeAffinityScoreWeight: {
    is: z.number().check(z.gte(0, 'a number, 0 or more')),
    default: 0,
    since: '2.11',
    key: 'defaultSchedulerPolicy.nodeAffinityScoreWeight',
    flag: '--node-affinity-score-weight',
  },
  name: { is: is.objectName, default: 'hami-scheduler', key: '/schedulerName', flag: '--scheduler-name' },
  metricsBindAddress: { is: bindAddress, default: ':9395', flag: '--metrics-bind-address' },
  nodePolicy: {
    is: z.enum(['binpack', 'spread']),
    default: 'binpack',
    key: 'defaultSchedulerPolicy.nodeSchedulerPolicy',
    flag: '--node-scheduler-policy',
  },
  gpuPolicy: {
    is: is.choices('binpack', 'spread', 'topology-aware', 'mutex', 'numa'),
    default: ['spread'],
    key: 'defaultSchedulerPolicy.gpuSchedulerPolicy',
    flag: '--gpu-scheduler-policy',
  },
  forceOverwriteDefaultScheduler: {
    is: boolean,
    default: true,
    helm: NULL_IS_OFF,
    flag: '--force-overwrite-default-scheduler',
  },
  nodeLabelSelector: { is: is.labels, default: {}, flag: '--node-label-selector' },
  nodeLockTimeout: { is: duration, key: 'nodeLockExpire', flag: '--node-lock-timeout' },
  nodeLockRetryTimeout: { is: duration, since: '2.10', flag: '--node-lock-retry-timeout' },
  kubeQps: { is: is.positive, key: 'kubeQPS', flag: '--kube-qps' },
  kubeBurst: { is: integer(1), flag: '--kube-burst' },
  kubeTimeoutSeconds: { is: integer(0), key: 'kubeTimeout', flag: '--kube-timeout' },
  extenderTimeoutSeconds: { is: integer(1), default: 30, key: 'extenderHTTPTimeout' },
  livenessProbe: { is: boolean, default: false },
  extender: section({ ...containerRows, extraArgs: { ...containerRows.extraArgs, default: ['--debug', '-v=4'] } }),
  kubeScheduler: kubeSchedulerSettings,
  service: serviceSettings,
  networkPolicy: networkPolicySettings,
} satisfies Settings<Props.SchedulerProps>);
