import { Chart } from 'cdk8s';
import { DraKubeletPluginPolicy, NodeAgentPolicy } from 'cdk8s-hami';
import { Construct } from 'constructs';

// For `helm install dra <NVIDIA's chart dra-driver-nvidia-gpu> --namespace nvidia-dra`. With another release name or
// version, take the names from `kubectl get serviceaccounts --namespace nvidia-dra`.
const namespace = 'nvidia-dra';
const KUBELET_PLUGIN = 'dra-dra-driver-nvidia-gpu-service-account-kubeletplugin';
const COMPUTE_DOMAIN_DAEMON = 'compute-domain-daemon-service-account';

/** Confines the two ServiceAccounts of NVIDIA's DRA driver that run on GPU nodes. Its controller is not a node agent. */
export class NvidiaDraPolicies extends Chart {
  constructor(scope: Construct, id: string, kubeVersion: string) {
    super(scope, id);

    new DraKubeletPluginPolicy(this, 'kubelet-plugin', {
      name: 'nvidia-dra-kubelet-plugin',
      kubeVersion,
      serviceAccount: { name: KUBELET_PLUGIN, namespace },
      // One pod serves both drivers. A construct for each would deny the other's writes.
      driverName: ['gpu.nvidia.com', 'compute-domain.nvidia.com'],
      restrictPoolNames: true,
      node: { labels: ['resource.nvidia.com/computeDomain'] },
      // With the MPSSupport feature gate, it starts an MPS control daemon on its node.
      workloads: { labels: ['app'] },
    });

    new NodeAgentPolicy(this, 'compute-domain-daemon', {
      name: 'nvidia-compute-domain-daemon',
      kubeVersion,
      serviceAccount: { name: COMPUTE_DOMAIN_DAEMON, namespace },
      pods: { ownLabels: ['resource.nvidia.com/computeDomain.cliqueID'] },
      // The daemons of a domain share these objects, and each has one entry in them.
      customResources: [
        { group: 'resource.nvidia.com', resource: 'computedomaincliques', field: 'daemons[].nodeName' },
        // Written only with the ComputeDomainCliques feature gate off.
        { group: 'resource.nvidia.com', resource: 'computedomains', field: 'status.nodes[].name' },
      ],
    });
  }
}
