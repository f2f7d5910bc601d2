# cdk8s-hami synth --fleet fleet.yaml -o clusters
values: [base.yaml]
clusters:
  eu-1: { kubeVersion: v1.34.3, context: production-eu, values: [{ scheduler: { replicas: 3 } }] }
  edge-7: { kubeVersion: v1.33.4+k3s1, values: [{ preset: k3s }] }
