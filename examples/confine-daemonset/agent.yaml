# Alone, a token from any one of these pods can change every Node. `cdk8s-hami check agent.yaml` says so.
apiVersion: v1
kind: ServiceAccount
metadata: { name: health-agent, namespace: monitoring }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: { name: health-agent }
rules:
  - { apiGroups: [''], resources: [nodes], verbs: [get, patch] }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: { name: health-agent }
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: health-agent }
subjects:
  - { kind: ServiceAccount, name: health-agent, namespace: monitoring }
---
apiVersion: apps/v1
kind: DaemonSet
metadata: { name: health-agent, namespace: monitoring }
spec:
  selector:
    matchLabels: { app: health-agent }
  template:
    metadata:
      labels: { app: health-agent }
    spec:
      serviceAccountName: health-agent
      containers:
        - { name: agent, image: 'registry.example.com/health-agent:v1' }
