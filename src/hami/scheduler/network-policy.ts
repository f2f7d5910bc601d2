import * as k8s from '../../../imports/k8s';
import { COMPONENT_LABELS, selectorLabels } from '../names';
import type { NetworkPeer, Plain } from '../../settings/kubernetes-types';
import type { NetworkPolicy } from './resolve-network-policy';
import type { Objects } from '../common/objects';
import { scalar } from '../common/pod';
import { mainPortName } from './extender';
import type { Installation } from './needs';

/** Where an API server runs as a pod, or the agents that tunnel its calls do. */
const CONTROL_PLANE_PODS: NetworkPeer = {
  namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': 'kube-system' } },
};

/** A rule without peers would admit everyone, so an empty list gives no rule. */
function admit(port: number | string, from: readonly NetworkPeer[] | undefined): Plain<k8s.NetworkPolicyIngressRule>[] {
  return from?.length === 0 ? [] : [{ from, ports: [{ protocol: 'TCP', port: scalar(port) }] }];
}

export function addNetworkPolicy(
  objects: Objects<Installation>,
  { apiServerCidrs, extraFrom, metricsFrom }: NetworkPolicy,
): void {
  const { names, scheduler } = objects.installation;
  const callers = [
    { podSelector: { matchLabels: selectorLabels(names, COMPONENT_LABELS.devicePlugin) } },
    CONTROL_PLANE_PODS,
    ...apiServerCidrs.map((cidr) => ({ ipBlock: { cidr } })),
    ...extraFrom,
  ];
  objects.add(
    k8s.KubeNetworkPolicy,
    { name: names.scheduler },
    {
      spec: {
        podSelector: { matchLabels: objects.selector },
        policyTypes: ['Ingress'],
        ingress: [...admit(mainPortName(objects.installation), callers), ...admit(scheduler.metrics.port, metricsFrom)],
      },
    },
  );
}
