namespaceOverride: hami-system
createNamespace: true
devices:
  nvidia:
    deviceSplitCount: 4
