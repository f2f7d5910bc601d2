import { Chart } from 'cdk8s';
import { Hami } from 'cdk8s-hami';
import { NetworkPolicy, NetworkPolicyPort } from 'cdk8s-plus-28';
import { Construct } from 'constructs';

export class GpuPlatform extends Chart {
  readonly hami: Hami;

  constructor(scope: Construct, id: string, kubeVersion: string) {
    super(scope, id, { namespace: 'hami-system' });
    this.hami = new Hami(this, 'hami', {
      kubeVersion,
      createNamespace: true,
      scheduler: { replicas: 2 },
      // No kubelet can give itself this label.
      devicePlugin: { nodeSelector: { 'node-restriction.kubernetes.io/gpu': 'true' } },
    });

    const scraper = new NetworkPolicy(this, 'scraper', {
      metadata: { name: 'scrape-gpus', namespace: 'gpu-monitoring' },
    });
    const { podSelector, ports } = this.hami.devicePlugin;
    scraper.addEgressRule(podSelector, [NetworkPolicyPort.tcp(ports.metrics)]);
  }
}
