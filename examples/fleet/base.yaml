namespaceOverride: hami-system
createNamespace: true
scheduler:
  # Argo CD's self-heal runs no hooks, so the certificate Jobs would not restore a deleted webhook's CA. cert-manager does.
  certManager:
    enabled: true
devices:
  nvidia:
    deviceSplitCount: 4
