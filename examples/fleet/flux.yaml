# In the cluster eu-1. Do not set targetNamespace: the namespace is also in flags, policies and the certificate.
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: hami
  namespace: flux-system
spec:
  interval: 10m
  sourceRef: { kind: GitRepository, name: flux-system }
  path: ./clusters/eu-1
  prune: true
