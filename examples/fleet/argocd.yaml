# An Application for each folder. Argo CD must know each cluster under its folder's name.
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata:
  name: hami
  namespace: argocd
spec:
  goTemplate: true
  generators:
    - git:
        repoURL: https://git.example.com/platform.git
        revision: main
        directories:
          - path: clusters/*
  template:
    metadata:
      name: 'hami-{{ .path.basename }}'
      annotations:
        # Without this, ServerSideApply selects a diff strategy that Argo CD is discontinuing.
        argocd.argoproj.io/compare-options: ServerSideDiff=true
    spec:
      project: default
      source:
        repoURL: https://git.example.com/platform.git
        targetRevision: main
        path: '{{ .path.path }}'
      destination:
        name: '{{ .path.basename }}'
      syncPolicy:
        automated: { prune: true, selfHeal: true }
        syncOptions: [ServerSideApply=true]
