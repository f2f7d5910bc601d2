import { Chart } from 'cdk8s';
import { NodeAgentPolicy } from 'cdk8s-hami';
import { Construct } from 'constructs';

// For `helm install nfd <the chart node-feature-discovery> --namespace node-feature-discovery`. With another release
// name, take the names from `kubectl get serviceaccounts --namespace node-feature-discovery`.
const namespace = 'node-feature-discovery';
const WORKER = 'nfd-node-feature-discovery-worker';
const TOPOLOGY_UPDATER = 'nfd-node-feature-discovery-topology-updater';

/** Confines node-feature-discovery's two DaemonSets. Its master and its garbage collector are not node agents. */
export class NfdPolicies extends Chart {
  constructor(scope: Construct, id: string, kubeVersion: string) {
    super(scope, id);

    new NodeAgentPolicy(this, 'worker', {
      name: 'nfd-worker',
      kubeVersion,
      serviceAccount: { name: WORKER, namespace },
      customResources: [
        {
          group: 'nfd.k8s-sigs.io',
          resource: 'nodefeatures',
          // The master labels whichever Node this label names.
          label: 'nfd.node.kubernetes.io/node-name',
          // Without this, a worker could take the name that another node's worker needs.
          name: '{node}',
        },
      ],
    });

    // For the chart's topologyUpdater.enable. Remove it if that is off.
    new NodeAgentPolicy(this, 'topology-updater', {
      name: 'nfd-topology-updater',
      kubeVersion,
      serviceAccount: { name: TOPOLOGY_UPDATER, namespace },
      customResources: [{ group: 'topology.node.k8s.io', resource: 'noderesourcetopologies', name: '{node}' }],
    });
  }
}
