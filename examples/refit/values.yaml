# cdk8s-hami synth -f values.yaml --kube-version v1.34.3 -n hami-system
createNamespace: true
devicePlugin:
  numaRefit:
    enabled: true
    # Refit then has a Service of its own, and followers can answer the webhook while the leader changes.
    schedulerEndpoint: https://hami-scheduler-leader.hami-system.svc
scheduler:
  certManager:
    enabled: true
  networkPolicy:
    enabled: true
    # The addresses that your API servers call from.
    apiServerCidrs: [192.0.2.0/28]
    metricsFrom:
      - namespaceSelector:
          matchLabels: { kubernetes.io/metadata.name: monitoring }
