import * as z from 'zod/mini';
import type * as Props from '../props/scheduler';
import * as is from '../../settings/schemas';
import { boolean, integer, object } from '../../settings/schemas';
import { networkPeer, rule, updateStrategy } from '../../settings/kubernetes-schemas';
import { accountFields, containerFields, podFields, serviceFields } from './workload';

export const scheduler = object<Props.SchedulerProps>({
  ...podFields,
  ...accountFields,
  name: is.objectName,
  replicas: integer(0),
  leaderElection: boolean,
  disruptionBudget: rule<Props.DisruptionBudgetProps>(
    object<Props.DisruptionBudgetProps>({ minAvailable: is.countOrPercent, maxUnavailable: is.countOrPercent }),
    ({ minAvailable, maxUnavailable }) => minAvailable === undefined || maxUnavailable === undefined,
    'A budget has one bound. Give minAvailable or maxUnavailable.',
  ),
  strategy: updateStrategy('Recreate'),
  nodeName: is.objectName,
  hostNetwork: boolean,
  nodePolicy: z.enum(['binpack', 'spread']),
  gpuPolicy: is.choices('binpack', 'spread', 'topology-aware', 'mutex', 'numa'),
  nodeAffinityScoreWeight: z.number().check(z.gte(0, 'a number, 0 or more')),
  forceOverwriteDefaultScheduler: boolean,
  nodeLabelSelector: is.labels,
  nodeLockTimeout: is.duration,
  nodeLockRetryTimeout: is.duration,
  extenderTimeoutSeconds: integer(1),
  kubeQps: is.positive,
  kubeBurst: integer(1),
  kubeTimeoutSeconds: integer(0),
  port: is.port,
  extenderPort: is.port,
  metricsBindAddress: is.bindAddress,
  profilingBindAddress: is.bindAddress,
  livenessProbe: boolean,
  extender: object(containerFields),
  kubeScheduler: object<Props.KubeSchedulerProps>({ ...containerFields, enabled: boolean }),
  service: object<Props.SchedulerServiceProps>({ ...serviceFields, port: is.port, nodePort: is.port }),
  networkPolicy: is.optIn(
    object<Props.NetworkPolicyProps>({
      enabled: boolean,
      apiServerCidrs: z.array(is.cidr),
      extraFrom: z.array(networkPeer),
      metricsFrom: z.array(networkPeer),
    }),
  ),
});
