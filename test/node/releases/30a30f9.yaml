# What commit 30a30f9 wrote for: cdk8s-hami synth --kube-version v1.34.3 --hami-version 2.10.0
apiVersion: v1
kind: ServiceAccount
metadata:
  labels:
    app.kubernetes.io/component: hami-scheduler
    app.kubernetes.io/instance: hami
    app.kubernetes.io/managed-by: cdk8s-hami
    app.kubernetes.io/name: hami
    app.kubernetes.io/version: "2.10.0"
  name: hami-scheduler
  namespace: kube-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/component: hami-scheduler
    app.kubernetes.io/instance: hami
    app.kubernetes.io/managed-by: cdk8s-hami
    app.kubernetes.io/name: hami
    app.kubernetes.io/version: "2.10.0"
  name: hami-scheduler
rules:
  - apiGroups:
      - ""
    resources:
      - pods
    verbs:
      - get
      - list
      - watch
      - patch
  - apiGroups:
      - ""
    resources:
      - pods/binding
    verbs:
      - create
  - apiGroups:
      - ""
    resources:
      - nodes
    verbs:
      - get
      - list
      - watch
      - patch
  - apiGroups:
      - ""
    resources:
      - resourcequotas
    verbs:
      - list
      - watch
  - apiGroups:
      - ""
    resources:
      - events
    verbs:
      - create
      - patch
  - apiGroups:
      - resource.k8s.io
    resources:
      - deviceclasses
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - resource.k8s.io
    resources:
      - resourceclaims
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - resource.k8s.io
    resources:
      - resourceslices
    verbs:
      - get
      - list
      - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  labels:
    app.kubernetes.io/component: hami-scheduler
    app.kubernetes.io/instance: hami
    app.kubernetes.io/managed-by: cdk8s-hami
    app.kubernetes.io/name: hami
    app.kubernetes.io/version: "2.10.0"
  name: hami-scheduler
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: hami-scheduler
subjects:
  - kind: ServiceAccount
    name: hami-scheduler
    namespace: kube-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  labels:
    app.kubernetes.io/component: hami-scheduler
    app.kubernetes.io/instance: hami
    app.kubernetes.io/managed-by: cdk8s-hami
    app.kubernetes.io/name: hami
    app.kubernetes.io/version: "2.10.0"
  name: hami-scheduler
  namespace: kube-system
rules:
  - apiGroups:
      - coordination.k8s.io
    resources:
      - leases
    verbs:
      - create
      - list
      - watch
  - apiGroups:
      - coordination.k8s.io
    resourceNames:
      - hami-scheduler
    resources:
      - leases
    verbs:
      - get
      - update
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  labels:
    app.kubernetes.io/component: hami-scheduler
    app.kubernetes.io/instance: hami
    app.kubernetes.io/managed-by: cdk8s-hami
    app.kubernetes.io/name: hami
    app.kubernetes.io/version: "2.10.0"
  name: hami-scheduler
  namespace: kube-system
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: hami-scheduler
subjects:
  - kind: ServiceAccount
    name: hami-scheduler
    namespace: kube-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  labels:
    app.kubernetes.io/component: hami-scheduler
    app.kubernetes.io/instance: hami
    app.kubernetes.io/managed-by: cdk8s-hami
    app.kubernetes.io/name: hami
    app.kubernetes.io/version: "2.10.0"
  name: hami-scheduler-kube
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: system:kube-scheduler
subjects:
  - kind: ServiceAccount
    name: hami-scheduler
    namespace: kube-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  labels:
    app.kubernetes.io/component: hami-scheduler
    app.kubernetes.io/instance: hami
    app.kubernetes.io/managed-by: cdk8s-hami
    app.kubernetes.io/name: hami
    app.kubernetes.io/version: "2.10.0"
  name: hami-scheduler-volume
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: system:volume-scheduler
subjects:
  - kind: ServiceAccount
    name: hami-scheduler
    namespace: kube-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  labels:
    app.kubernetes.io/component: hami-scheduler
    app.kubernetes.io/instance: hami
    app.kubernetes.io/managed-by: cdk8s-hami
    app.kubernetes.io/name: hami
    app.kubernetes.io/version: "2.10.0"
  name: hami-scheduler-auth-reader
  namespace: kube-system
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: extension-apiserver-authentication-reader
subjects:
  - kind: ServiceAccount
    name: hami-scheduler
    namespace: kube-system
---
apiVersion: v1
kind: ConfigMap
metadata:
  labels:
    app.kubernetes.io/component: hami-scheduler
    app.kubernetes.io/instance: hami
    app.kubernetes.io/managed-by: cdk8s-hami
    app.kubernetes.io/name: hami
    app.kubernetes.io/version: "2.10.0"
  name: hami-scheduler-device
  namespace: kube-system
data:
  device-config.yaml: |
    nvidia:
      resourceCountName: nvidia.com/gpu
      resourceMemoryName: nvidia.com/gpumem
      resourceCoreName: nvidia.com/gpucores
      resourceMemoryPercentageName: nvidia.com/gpumem-percentage
      resourcePriorityName: nvidia.com/priority
      defaultMemory: 0
      defaultCores: 0
      defaultGPUNum: 1
      preConfiguredDeviceMemory: 0
      memoryFactor: 1
      deviceSplitCount: 10
      deviceMemoryScaling: 1
      deviceCoreScaling: 1
      enableNumaTopology: false
      gpuCorePolicy: default
      libCudaLogLevel: 1
      runtimeClassName: ""
      migProfileAllowlist:
        - models:
            - A30
          profiles:
            - 1g.6gb
            - 2g.12gb
            - 4g.24gb
        - models:
            - A100-SXM4-40GB
            - A100-40GB-PCIe
            - A100-PCIE-40GB
          profiles:
            - 1g.5gb
            - 2g.10gb
            - 3g.20gb
            - 7g.40gb
        - models:
            - A100-SXM4-80GB
            - A100-80GB-PCIe
            - A100-PCIE-80GB
          profiles:
            - 1g.10gb
            - 2g.20gb
            - 3g.40gb
            - 7g.79gb
        - models:
            - H100-PCIE-80GB
            - H100-SXM5-80GB
          profiles:
            - 1g.10gb
            - 2g.20gb
            - 3g.40gb
            - 7g.80gb
        - models:
            - H100-PCIE-94GB
            - H100-SXM5-94GB
          profiles:
            - 1g.12gb
            - 2g.24gb
            - 3g.47gb
            - 7g.94gb
        - models:
            - H20
            - H100 on GH200
          profiles:
            - 1g.12gb
            - 2g.24gb
            - 3g.48gb
            - 7g.96gb
        - models:
            - H200 NVL
            - H200-SXM5
          profiles:
            - 1g.18gb
            - 2g.35gb
            - 3g.71gb
            - 7g.141gb
        - models:
            - B200
          profiles:
            - 1g.23gb
            - 2g.45gb
            - 3g.90gb
            - 7g.180gb
        - models:
            - RTX PRO 6000 Blackwell Server Edition
          profiles:
            - 1g.24gb
            - 2g.48gb
            - 4g.96gb
      overwriteEnv: false
    cambricon:
      resourceCountName: cambricon.com/vmlu
      resourceMemoryName: cambricon.com/mlu.smlu.vmemory
      resourceCoreName: cambricon.com/mlu.smlu.vcore
    hygon:
      resourceCountName: hygon.com/dcunum
      resourceMemoryName: hygon.com/dcumem
      resourceCoreName: hygon.com/dcucores
      memoryFactor: 1
    metax:
      resourceCountName: metax-tech.com/gpu
      resourceVCountName: metax-tech.com/sgpu
      resourceVCoreName: metax-tech.com/vcore
      resourceVMemoryName: metax-tech.com/vmemory
      sgpuTopologyAware: false
    vnpus:
      hamiVnpuCore: false
      configs:
        - chipName: 910A
          commonWord: Ascend910A
          resourceName: huawei.com/Ascend910A
          resourceMemoryName: huawei.com/Ascend910A-memory
          resourceCoreName: huawei.com/Ascend910A-core
          memoryAllocatable: 32768
          memoryCapacity: 32768
          memoryFactor: 1
          aiCore: 30
          templates:
            - name: vir02
              memory: 2184
              aiCore: 2
            - name: vir04
              memory: 4369
              aiCore: 4
            - name: vir08
              memory: 8738
              aiCore: 8
            - name: vir16
              memory: 17476
              aiCore: 16
          runtimeClassName: ""
          overwriteEnv: false
        - chipName: 910B2
          commonWord: Ascend910B2
          resourceName: huawei.com/Ascend910B2
          resourceMemoryName: huawei.com/Ascend910B2-memory
          resourceCoreName: huawei.com/Ascend910B2-core
          memoryAllocatable: 65536
          memoryCapacity: 65536
          memoryFactor: 1
          aiCore: 24
          aiCPU: 6
          templates:
            - name: vir03_1c_8g
              memory: 8192
              aiCore: 3
              aiCPU: 1
            - name: vir06_1c_16g
              memory: 16384
              aiCore: 6
              aiCPU: 1
            - name: vir12_3c_32g
              memory: 32768
              aiCore: 12
              aiCPU: 3
          runtimeClassName: ""
          overwriteEnv: false
        - chipName: 910B3
          commonWord: Ascend910B3
          resourceName: huawei.com/Ascend910B3
          resourceMemoryName: huawei.com/Ascend910B3-memory
          resourceCoreName: huawei.com/Ascend910B3-core
          memoryAllocatable: 65536
          memoryCapacity: 65536
          memoryFactor: 1
          aiCore: 20
          aiCPU: 7
          templates:
            - name: vir05_1c_16g
              memory: 16384
              aiCore: 5
              aiCPU: 1
            - name: vir10_3c_32g
              memory: 32768
              aiCore: 10
              aiCPU: 3
          runtimeClassName: ""
          overwriteEnv: false
        - chipName: 910B4-1
          commonWord: Ascend910B4-1
          resourceName: huawei.com/Ascend910B4-1
          resourceMemoryName: huawei.com/Ascend910B4-1-memory
          resourceCoreName: huawei.com/Ascend910B4-1-core
          memoryAllocatable: 65536
          memoryCapacity: 65536
          memoryFactor: 1
          aiCore: 20
          aiCPU: 7
          templates:
            - name: vir05_1c_16g
              memory: 16384
              aiCore: 5
              aiCPU: 1
            - name: vir10_3c_32g
              memory: 32768
              aiCore: 10
              aiCPU: 3
          runtimeClassName: ""
          overwriteEnv: false
        - chipName: 910B4
          commonWord: Ascend910B4
          resourceName: huawei.com/Ascend910B4
          resourceMemoryName: huawei.com/Ascend910B4-memory
          resourceCoreName: huawei.com/Ascend910B4-core
          memoryAllocatable: 32768
          memoryCapacity: 32768
          memoryFactor: 1
          aiCore: 20
          aiCPU: 7
          templates:
            - name: vir05_1c_8g
              memory: 8192
              aiCore: 5
              aiCPU: 1
            - name: vir10_3c_16g
              memory: 16384
              aiCore: 10
              aiCPU: 3
          runtimeClassName: ""
          overwriteEnv: false
        - chipName: 310P3
          commonWord: Ascend310P
          resourceName: huawei.com/Ascend310P
          resourceMemoryName: huawei.com/Ascend310P-memory
          resourceCoreName: huawei.com/Ascend310P-core
          memoryAllocatable: 21527
          memoryCapacity: 24576
          memoryFactor: 1
          aiCore: 8
          aiCPU: 7
          templates:
            - name: vir01
              memory: 3072
              aiCore: 1
              aiCPU: 1
            - name: vir02
              memory: 6144
              aiCore: 2
              aiCPU: 2
            - name: vir04
              memory: 12288
              aiCore: 4
              aiCPU: 4
          runtimeClassName: ""
          overwriteEnv: false
        - chipName: Ascend910
          commonWord: Ascend910C
          resourceName: huawei.com/Ascend910C
          resourceMemoryName: huawei.com/Ascend910C-memory
          resourceCoreName: huawei.com/Ascend910C-core
          memoryAllocatable: 65536
          memoryCapacity: 65536
          aiCore: 20
          aiCPU: 7
          superPod: true
          templates:
            - name: vir05_1c_16g
              memory: 16384
              aiCore: 5
              aiCPU: 1
            - name: vir10_3c_32g
              memory: 32768
              aiCore: 10
              aiCPU: 3
          runtimeClassName: ""
          overwriteEnv: false
    mthreads:
      resourceCountName: mthreads.com/vgpu
      resourceMemoryName: mthreads.com/sgpu-memory
      resourceCoreName: mthreads.com/sgpu-core
    enflame:
      resourceNameDRSGCU: enflame.com/drs-gcu
      resourceNameGCUMemory: enflame.com/gcu-memory
      resourceNameGCUCore: enflame.com/gcu-core
      resourceNameGCU: enflame.com/gcu
    kunlun:
      resourceCountName: kunlunxin.com/xpu
      resourceVCountName: kunlunxin.com/vxpu
      resourceVMemoryName: kunlunxin.com/vxpu-memory
    awsneuron:
      resourceCountName: aws.amazon.com/neuron
      resourceCoreName: aws.amazon.com/neuroncore
    iluvatars:
      - chipName: MR-V100
        commonWord: MR-V100
        resourceCountName: iluvatar.ai/MR-V100-vgpu
        resourceMemoryName: iluvatar.ai/MR-V100.vMem
        resourceCoreName: iluvatar.ai/MR-V100.vCore
      - chipName: MR-V50
        commonWord: MR-V50
        resourceCountName: iluvatar.ai/MR-V50-vgpu
        resourceMemoryName: iluvatar.ai/MR-V50.vMem
        resourceCoreName: iluvatar.ai/MR-V50.vCore
      - chipName: BI-V150
        commonWord: BI-V150
        resourceCountName: iluvatar.ai/BI-V150-vgpu
        resourceMemoryName: iluvatar.ai/BI-V150.vMem
        resourceCoreName: iluvatar.ai/BI-V150.vCore
      - chipName: BI-V100
        commonWord: BI-V100
        resourceCountName: iluvatar.ai/BI-V100-vgpu
        resourceMemoryName: iluvatar.ai/BI-V100.vMem
        resourceCoreName: iluvatar.ai/BI-V100.vCore
    vastai:
      resourceCountName: vastaitech.com/va
    biren:
      resourceCountName: birentech.com/gpu
    amd:
      resourceCountName: amd.com/gpu
      resourceMemoryName: amd.com/gpumem
      resourceCoreName: amd.com/gpucores
---
apiVersion: v1
kind: Service
metadata:
  labels:
    app.kubernetes.io/component: hami-scheduler
    app.kubernetes.io/instance: hami
    app.kubernetes.io/managed-by: cdk8s-hami
    app.kubernetes.io/name: hami
    app.kubernetes.io/version: "2.10.0"
  name: hami-scheduler
  namespace: kube-system
spec:
  ports:
    - name: http
      port: 443
      protocol: TCP
      targetPort: 9443
    - name: monitor
      port: 31993
      protocol: TCP
      targetPort: metrics
  selector:
    app.kubernetes.io/component: hami-scheduler
    app.kubernetes.io/instance: hami
    app.kubernetes.io/name: hami
    hami.io/scheduler-role: leader
  type: ClusterIP
---
apiVersion: v1
kind: ConfigMap
metadata:
  labels:
    app.kubernetes.io/component: hami-scheduler
    app.kubernetes.io/instance: hami
    app.kubernetes.io/managed-by: cdk8s-hami
    app.kubernetes.io/name: hami
    app.kubernetes.io/version: "2.10.0"
  name: hami-scheduler
  namespace: kube-system
data:
  config.yaml: |
    apiVersion: kubescheduler.config.k8s.io/v1
    kind: KubeSchedulerConfiguration
    leaderElection:
      leaderElect: true
      resourceName: hami-scheduler
      resourceNamespace: "kube-system"
    profiles:
      - schedulerName: hami-scheduler
    extenders:
      - urlPrefix: https://127.0.0.1:9443
        enableHTTPS: true
        tlsConfig:
          insecure: true
        filterVerb: filter
        bindVerb: bind
        nodeCacheCapable: true
        weight: 1
        httpTimeout: 30s
        managedResources:
          - name: nvidia.com/gpu
            ignoredByScheduler: true
          - name: nvidia.com/gpumem
            ignoredByScheduler: true
          - name: nvidia.com/gpucores
            ignoredByScheduler: true
          - name: nvidia.com/gpumem-percentage
            ignoredByScheduler: true
          - name: nvidia.com/priority
            ignoredByScheduler: true
          - name: cambricon.com/vmlu
            ignoredByScheduler: true
          - name: hygon.com/dcunum
            ignoredByScheduler: true
          - name: hygon.com/dcumem
            ignoredByScheduler: true
          - name: hygon.com/dcucores
            ignoredByScheduler: true
          - name: metax-tech.com/gpu
            ignoredByScheduler: true
          - name: metax-tech.com/sgpu
            ignoredByScheduler: true
          - name: metax-tech.com/vcore
            ignoredByScheduler: true
          - name: metax-tech.com/vmemory
            ignoredByScheduler: true
          - name: mthreads.com/vgpu
            ignoredByScheduler: true
          - name: enflame.com/drs-gcu
            ignoredByScheduler: true
          - name: enflame.com/gcu-memory
            ignoredByScheduler: true
          - name: enflame.com/gcu-core
            ignoredByScheduler: true
          - name: enflame.com/gcu
            ignoredByScheduler: true
          - name: kunlunxin.com/xpu
            ignoredByScheduler: true
          - name: kunlunxin.com/vxpu
            ignoredByScheduler: true
          - name: kunlunxin.com/vxpu-memory
            ignoredByScheduler: true
          - name: aws.amazon.com/neuron
            ignoredByScheduler: true
          - name: aws.amazon.com/neuroncore
            ignoredByScheduler: true
          - name: vastaitech.com/va
            ignoredByScheduler: true
          - name: birentech.com/gpu
            ignoredByScheduler: true
          - name: amd.com/gpu
            ignoredByScheduler: true
          - name: amd.com/gpumem
            ignoredByScheduler: true
          - name: amd.com/gpucores
            ignoredByScheduler: true
---
apiVersion: apps/v1
kind: Deployment
metadata:
  labels:
    app.kubernetes.io/component: hami-scheduler
    app.kubernetes.io/instance: hami
    app.kubernetes.io/managed-by: cdk8s-hami
    app.kubernetes.io/name: hami
    app.kubernetes.io/version: "2.10.0"
  name: hami-scheduler
  namespace: kube-system
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/component: hami-scheduler
      app.kubernetes.io/instance: hami
      app.kubernetes.io/name: hami
  strategy:
    rollingUpdate:
      maxSurge: 25%
      maxUnavailable: 25%
    type: RollingUpdate
  template:
    metadata:
      annotations:
        checksum/hami-scheduler-config: 92d131f90a8e595270c8d9f06fdf0ce62d813ee5187858b1bd708a3aa19860cd
        checksum/hami-scheduler-device-config: 8b144697041ab93da58e73f141af0e353ed6c0a915a619c3a0dc6c6a7a6cb2c9
      labels:
        app.kubernetes.io/component: hami-scheduler
        app.kubernetes.io/instance: hami
        app.kubernetes.io/name: hami
        hami.io/webhook: ignore
    spec:
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - podAffinityTerm:
                labelSelector:
                  matchExpressions:
                    - key: app.kubernetes.io/component
                      operator: In
                      values:
                        - hami-scheduler
                topologyKey: kubernetes.io/hostname
              weight: 100
      automountServiceAccountToken: true
      containers:
        - command:
            - kube-scheduler
            - --config=/config/config.yaml
            - -v=4
          image: registry.k8s.io/kube-scheduler:v1.34.3
          imagePullPolicy: IfNotPresent
          name: kube-scheduler
          resources: {}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop:
                - ALL
          volumeMounts:
            - mountPath: /config
              name: scheduler-config
        - command:
            - scheduler
            - --http_bind=0.0.0.0:9443
            - --cert_file=/tls/tls.crt
            - --key_file=/tls/tls.key
            - --scheduler-name=hami-scheduler
            - --metrics-bind-address=:9395
            - --node-scheduler-policy=binpack
            - --gpu-scheduler-policy=spread
            - --force-overwrite-default-scheduler=true
            - --device-config-file=/device-config.yaml
            - --leader-elect=true
            - --leader-elect-resource-name=hami-scheduler
            - --leader-elect-resource-namespace=kube-system
            - --debug
            - -v=4
          env:
            - name: POD_NAME
              valueFrom:
                fieldRef:
                  fieldPath: metadata.name
            - name: POD_NAMESPACE
              valueFrom:
                fieldRef:
                  fieldPath: metadata.namespace
            - name: HAMI_NODELOCK_EXPIRE
              value: 5m
          image: docker.io/projecthami/hami:v2.10.0
          imagePullPolicy: IfNotPresent
          name: vgpu-scheduler-extender
          ports:
            - containerPort: 9443
              name: https
              protocol: TCP
            - containerPort: 9395
              name: metrics
              protocol: TCP
          readinessProbe:
            failureThreshold: 3
            httpGet:
              path: /readyz
              port: https
              scheme: HTTPS
            initialDelaySeconds: 10
            periodSeconds: 10
            timeoutSeconds: 5
          resources: {}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop:
                - ALL
          volumeMounts:
            - mountPath: /device-config.yaml
              name: device-config
              subPath: device-config.yaml
            - mountPath: /tls
              name: tls-config
      priorityClassName: system-node-critical
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        seccompProfile:
          type: RuntimeDefault
      serviceAccountName: hami-scheduler
      volumes:
        - name: tls-config
          secret:
            secretName: hami-scheduler-tls
        - configMap:
            name: hami-scheduler
          name: scheduler-config
        - configMap:
            name: hami-scheduler-device
          name: device-config
---
apiVersion: v1
kind: ServiceAccount
metadata:
  labels:
    app.kubernetes.io/component: hami-device-plugin
    app.kubernetes.io/instance: hami
    app.kubernetes.io/managed-by: cdk8s-hami
    app.kubernetes.io/name: hami
    app.kubernetes.io/version: "2.10.0"
  name: hami-device-plugin
  namespace: kube-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/component: hami-device-plugin
    app.kubernetes.io/instance: hami
    app.kubernetes.io/managed-by: cdk8s-hami
    app.kubernetes.io/name: hami
    app.kubernetes.io/version: "2.10.0"
  name: hami-device-plugin-monitor
rules:
  - apiGroups:
      - ""
    resources:
      - pods
    verbs:
      - get
      - list
      - watch
      - patch
  - apiGroups:
      - ""
    resources:
      - nodes
    verbs:
      - get
      - patch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  labels:
    app.kubernetes.io/component: hami-device-plugin
    app.kubernetes.io/instance: hami
    app.kubernetes.io/managed-by: cdk8s-hami
    app.kubernetes.io/name: hami
    app.kubernetes.io/version: "2.10.0"
  name: hami-device-plugin
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: hami-device-plugin-monitor
subjects:
  - kind: ServiceAccount
    name: hami-device-plugin
    namespace: kube-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  labels:
    app.kubernetes.io/component: hami-device-plugin
    app.kubernetes.io/instance: hami
    app.kubernetes.io/managed-by: cdk8s-hami
    app.kubernetes.io/name: hami
    app.kubernetes.io/version: "2.10.0"
  name: hami-device-plugin-events
  namespace: default
rules:
  - apiGroups:
      - ""
    resources:
      - events
    verbs:
      - list
      - create
      - update
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  labels:
    app.kubernetes.io/component: hami-device-plugin
    app.kubernetes.io/instance: hami
    app.kubernetes.io/managed-by: cdk8s-hami
    app.kubernetes.io/name: hami
    app.kubernetes.io/version: "2.10.0"
  name: hami-device-plugin-events
  namespace: default
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: hami-device-plugin-events
subjects:
  - kind: ServiceAccount
    name: hami-device-plugin
    namespace: kube-system
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  labels:
    app.kubernetes.io/component: hami-device-plugin
    app.kubernetes.io/instance: hami
    app.kubernetes.io/managed-by: cdk8s-hami
    app.kubernetes.io/name: hami
    app.kubernetes.io/version: "2.10.0"
  name: hami-device-plugin-own-node
spec:
  failurePolicy: Fail
  matchConditions:
    - expression: request.userInfo.username == 'system:serviceaccount:kube-system:hami-device-plugin'
      name: is-the-agent
  matchConstraints:
    resourceRules:
      - apiGroups:
          - ""
        apiVersions:
          - "*"
        operations:
          - UPDATE
        resources:
          - nodes
          - nodes/status
  validations:
    - expression: variables.node != ''
      messageExpression: "variables.who + ' may not ' + request.operation.lowerAscii() + (request.operation == 'CONNECT' ? ' to ' : ' ') + request.resource.resource + (has(request.subResource) ? '/' + request.subResource : '') + (has(request.name) ? ' ' + request.name : '') + '. Use the token that the kubelet mounts in the pod: only that one names the node.'"
      reason: Forbidden
    - expression: request.name == variables.node
      messageExpression: "variables.who + ' may not ' + 'update ' + 'Node ' + request.name + '. It may update only its own Node: check that it takes its node name from spec.nodeName.'"
      reason: Forbidden
    - expression: object.spec == oldObject.spec
      messageExpression: "variables.who + ' may not ' + 'change the spec of ' + 'Node ' + request.name + '. No node agent may: leave this to a controller with an account of its own.'"
      reason: Forbidden
    - expression: size(variables.metadataViolations) == 0
      messageExpression: "variables.who + ' may not ' + 'change metadata.' + variables.metadataViolations[0] + ' of ' + 'Node ' + request.name + '. No node agent may: leave this to a controller with an account of its own.'"
      reason: Forbidden
    - expression: size(variables.reservedLabels) == 0
      messageExpression: "variables.who + ' may not ' + 'change the label ' + variables.reservedLabels[0] + ' of ' + 'Node ' + request.name + '. Not even a kubelet may: have an administrator set it.'"
      reason: Forbidden
    - expression: size(variables.labelViolations) == 0
      messageExpression: variables.who + ' may not ' + 'change the label ' + variables.labelViolations[0] + ' of ' + 'Node ' + request.name + '. If HAMi needs this write, set admissionPolicies.mode to warn and report it to cdk8s-hami; if not, suspect the node.'
      reason: Forbidden
    - expression: size(variables.annotationViolations) == 0
      messageExpression: variables.who + ' may not ' + 'change the annotation ' + variables.annotationViolations[0] + ' of ' + 'Node ' + request.name + '. If HAMi needs this write, set admissionPolicies.mode to warn and report it to cdk8s-hami; if not, suspect the node.'
      reason: Forbidden
    - expression: size(variables.statusViolations) == 0
      messageExpression: "variables.who + ' may not ' + 'change status.' + variables.statusViolations[0] + ' of ' + 'Node ' + request.name + '. No node agent may: leave this to a controller with an account of its own.'"
      reason: Forbidden
    - expression: size(variables.resourceViolations) == 0
      messageExpression: variables.who + ' may not ' + 'change the resource ' + variables.resourceViolations[0] + ' of ' + 'Node ' + request.name + '. If HAMi needs this write, set admissionPolicies.mode to warn and report it to cdk8s-hami; if not, suspect the node.'
      reason: Forbidden
    - expression: size(variables.conditionViolations) == 0
      messageExpression: variables.who + ' may not ' + 'change the condition ' + variables.conditionViolations[0] + ' of ' + 'Node ' + request.name + '. If HAMi needs this write, set admissionPolicies.mode to warn and report it to cdk8s-hami; if not, suspect the node.'
      reason: Forbidden
  variables:
    - expression: "has(request.userInfo.extra) && 'authentication.kubernetes.io/node-name' in request.userInfo.extra && size(request.userInfo.extra['authentication.kubernetes.io/node-name']) == 1 ? request.userInfo.extra['authentication.kubernetes.io/node-name'][0] : ''"
      name: node
    - expression: "request.userInfo.username + (variables.node == '' ? ' with no node in its token' : ' on node ' + variables.node)"
      name: who
    - expression: "(has(oldObject.metadata) && has(oldObject.metadata.labels) ? oldObject.metadata.labels : {})"
      name: labelsBefore
    - expression: "(has(object.metadata) && has(object.metadata.labels) ? object.metadata.labels : {})"
      name: labelsAfter
    - expression: variables.labelsAfter.filter(k, !(k in variables.labelsBefore) || variables.labelsBefore[k] != variables.labelsAfter[k]) + variables.labelsBefore.filter(k, !(k in variables.labelsAfter))
      name: labels
    - expression: "(has(oldObject.metadata) && has(oldObject.metadata.annotations) ? oldObject.metadata.annotations : {})"
      name: annotationsBefore
    - expression: "(has(object.metadata) && has(object.metadata.annotations) ? object.metadata.annotations : {})"
      name: annotationsAfter
    - expression: variables.annotationsAfter.filter(k, !(k in variables.annotationsBefore) || variables.annotationsBefore[k] != variables.annotationsAfter[k]) + variables.annotationsBefore.filter(k, !(k in variables.annotationsAfter))
      name: annotations
    - expression: "(has(oldObject.status) && has(oldObject.status.capacity) ? oldObject.status.capacity : {})"
      name: capacityBefore
    - expression: "(has(object.status) && has(object.status.capacity) ? object.status.capacity : {})"
      name: capacityAfter
    - expression: variables.capacityAfter.filter(k, !(k in variables.capacityBefore) || variables.capacityBefore[k] != variables.capacityAfter[k]) + variables.capacityBefore.filter(k, !(k in variables.capacityAfter))
      name: capacity
    - expression: "(has(oldObject.status) && has(oldObject.status.allocatable) ? oldObject.status.allocatable : {})"
      name: allocatableBefore
    - expression: "(has(object.status) && has(object.status.allocatable) ? object.status.allocatable : {})"
      name: allocatableAfter
    - expression: variables.allocatableAfter.filter(k, !(k in variables.allocatableBefore) || variables.allocatableBefore[k] != variables.allocatableAfter[k]) + variables.allocatableBefore.filter(k, !(k in variables.allocatableAfter))
      name: allocatable
    - expression: (dyn(object.metadata).filter(k, !(k in dyn(oldObject.metadata)) || dyn(oldObject.metadata)[k] != dyn(object.metadata)[k]) + dyn(oldObject.metadata).filter(k, !(k in dyn(object.metadata)))).filter(k, !(k in ['labels', 'annotations', 'managedFields', 'resourceVersion', 'generation']))
      name: metadataViolations
    - expression: variables.labels.filter(k, k.matches('^([^/]*[.])?(kubernetes|k8s)[.]io/') && !k.matches('^([^/]*[.])?(kubelet|node)[.]kubernetes[.]io/') && !(k in ['kubernetes.io/hostname', 'kubernetes.io/os', 'kubernetes.io/arch', 'beta.kubernetes.io/os', 'beta.kubernetes.io/arch', 'beta.kubernetes.io/instance-type', 'topology.kubernetes.io/zone', 'topology.kubernetes.io/region', 'failure-domain.beta.kubernetes.io/zone', 'failure-domain.beta.kubernetes.io/region']))
      name: reservedLabels
    - expression: variables.labels
      name: labelViolations
    - expression: (variables.annotations).filter(k, !(k.startsWith('hami.io/')))
      name: annotationViolations
    - expression: "has(request.subResource) ? (dyn(object.status).filter(k, !(k in dyn(oldObject.status)) || dyn(oldObject.status)[k] != dyn(object.status)[k]) + dyn(oldObject.status).filter(k, !(k in dyn(object.status)))).filter(k, !(k in ['capacity', 'allocatable', 'conditions'])) : []"
      name: statusViolations
    - expression: "(has(request.subResource) ? variables.capacity + variables.allocatable : [])"
      name: resourceViolations
    - expression: "(has(dyn(oldObject).status) && has(dyn(oldObject).status.conditions) && dyn(oldObject).status.conditions != null ? dyn(oldObject).status.conditions : [])"
      name: conditionsBefore
    - expression: "(has(dyn(object).status) && has(dyn(object).status.conditions) && dyn(object).status.conditions != null ? dyn(object).status.conditions : [])"
      name: conditionsAfter
    - expression: variables.conditionsAfter.filter(e, !(e in variables.conditionsBefore)) + variables.conditionsBefore.filter(e, !(e in variables.conditionsAfter))
      name: conditions
    - expression: "(has(request.subResource) ? variables.conditions.map(c, c.type) : [])"
      name: conditionViolations
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  labels:
    app.kubernetes.io/component: hami-device-plugin
    app.kubernetes.io/instance: hami
    app.kubernetes.io/managed-by: cdk8s-hami
    app.kubernetes.io/name: hami
    app.kubernetes.io/version: "2.10.0"
  name: hami-device-plugin-own-node
spec:
  policyName: hami-device-plugin-own-node
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  labels:
    app.kubernetes.io/component: hami-device-plugin
    app.kubernetes.io/instance: hami
    app.kubernetes.io/managed-by: cdk8s-hami
    app.kubernetes.io/name: hami
    app.kubernetes.io/version: "2.10.0"
  name: hami-device-plugin-own-pods
spec:
  failurePolicy: Fail
  matchConditions:
    - expression: request.userInfo.username == 'system:serviceaccount:kube-system:hami-device-plugin'
      name: is-the-agent
  matchConstraints:
    resourceRules:
      - apiGroups:
          - ""
        apiVersions:
          - "*"
        operations:
          - UPDATE
        resources:
          - pods
          - pods/status
  validations:
    - expression: variables.node != ''
      messageExpression: "variables.who + ' may not ' + request.operation.lowerAscii() + (request.operation == 'CONNECT' ? ' to ' : ' ') + request.resource.resource + (has(request.subResource) ? '/' + request.subResource : '') + (has(request.name) ? ' ' + request.name : '') + '. Use the token that the kubelet mounts in the pod: only that one names the node.'"
      reason: Forbidden
    - expression: variables.podNode == variables.node
      messageExpression: "variables.who + ' may not ' + 'update ' + 'pod ' + request.namespace + '/' + request.name + ', which is bound to ' + (variables.podNode == '' ? 'no node' : variables.podNode) + '. It may update only pods that are bound to its own node: check how it picks them.'"
      reason: Forbidden
    - expression: object.spec == oldObject.spec
      messageExpression: "variables.who + ' may not ' + 'change the spec of ' + 'pod ' + request.namespace + '/' + request.name + '. No node agent may: leave this to a controller with an account of its own.'"
      reason: Forbidden
    - expression: size(variables.metadataViolations) == 0
      messageExpression: "variables.who + ' may not ' + 'change metadata.' + variables.metadataViolations[0] + ' of ' + 'pod ' + request.namespace + '/' + request.name + '. No node agent may: leave this to a controller with an account of its own.'"
      reason: Forbidden
    - expression: size(variables.annotationViolations) == 0
      messageExpression: variables.who + ' may not ' + 'change the annotation ' + variables.annotationViolations[0] + ' of ' + 'pod ' + request.namespace + '/' + request.name + '. If HAMi needs this write, set admissionPolicies.mode to warn and report it to cdk8s-hami; if not, suspect the node.'
      reason: Forbidden
    - expression: size(variables.claimStatuses) == 0
      messageExpression: "variables.who + ' may not ' + 'change status.' + variables.claimStatuses[0] + ' of ' + 'pod ' + request.namespace + '/' + request.name + '. It decides which devices the pod gets: leave it to the control plane.'"
      reason: Forbidden
    - expression: size(variables.statusViolations) == 0
      messageExpression: "variables.who + ' may not ' + 'change status.' + variables.statusViolations[0] + ' of ' + 'pod ' + request.namespace + '/' + request.name + '. No node agent may: leave this to a controller with an account of its own.'"
      reason: Forbidden
    - expression: size(variables.conditionViolations) == 0
      messageExpression: variables.who + ' may not ' + 'change the condition ' + variables.conditionViolations[0] + ' of ' + 'pod ' + request.namespace + '/' + request.name + '. If HAMi needs this write, set admissionPolicies.mode to warn and report it to cdk8s-hami; if not, suspect the node.'
      reason: Forbidden
  variables:
    - expression: "has(request.userInfo.extra) && 'authentication.kubernetes.io/node-name' in request.userInfo.extra && size(request.userInfo.extra['authentication.kubernetes.io/node-name']) == 1 ? request.userInfo.extra['authentication.kubernetes.io/node-name'][0] : ''"
      name: node
    - expression: "request.userInfo.username + (variables.node == '' ? ' with no node in its token' : ' on node ' + variables.node)"
      name: who
    - expression: "(has(oldObject.spec) && has(oldObject.spec.nodeName) ? oldObject.spec.nodeName : '')"
      name: podNode
    - expression: "(has(oldObject.metadata) && has(oldObject.metadata.annotations) ? oldObject.metadata.annotations : {})"
      name: annotationsBefore
    - expression: "(has(object.metadata) && has(object.metadata.annotations) ? object.metadata.annotations : {})"
      name: annotationsAfter
    - expression: variables.annotationsAfter.filter(k, !(k in variables.annotationsBefore) || variables.annotationsBefore[k] != variables.annotationsAfter[k]) + variables.annotationsBefore.filter(k, !(k in variables.annotationsAfter))
      name: annotations
    - expression: (dyn(object.metadata).filter(k, !(k in dyn(oldObject.metadata)) || dyn(oldObject.metadata)[k] != dyn(object.metadata)[k]) + dyn(oldObject.metadata).filter(k, !(k in dyn(object.metadata)))).filter(k, !(k in ['annotations', 'managedFields', 'resourceVersion', 'generation']))
      name: metadataViolations
    - expression: (variables.annotations).filter(k, !(k.startsWith('hami.io/')))
      name: annotationViolations
    - expression: "has(request.subResource) ? (dyn(object.status).filter(k, !(k in dyn(oldObject.status)) || dyn(oldObject.status)[k] != dyn(object.status)[k]) + dyn(oldObject.status).filter(k, !(k in dyn(object.status)))).filter(k, k in ['resourceClaimStatuses', 'extendedResourceClaimStatus', 'nodeAllocatableResourceClaimStatuses']) : []"
      name: claimStatuses
    - expression: "has(request.subResource) ? (dyn(object.status).filter(k, !(k in dyn(oldObject.status)) || dyn(oldObject.status)[k] != dyn(object.status)[k]) + dyn(oldObject.status).filter(k, !(k in dyn(object.status)))).filter(k, !(k in ['conditions'])) : []"
      name: statusViolations
    - expression: "(has(dyn(oldObject).status) && has(dyn(oldObject).status.conditions) && dyn(oldObject).status.conditions != null ? dyn(oldObject).status.conditions : [])"
      name: conditionsBefore
    - expression: "(has(dyn(object).status) && has(dyn(object).status.conditions) && dyn(object).status.conditions != null ? dyn(object).status.conditions : [])"
      name: conditionsAfter
    - expression: variables.conditionsAfter.filter(e, !(e in variables.conditionsBefore)) + variables.conditionsBefore.filter(e, !(e in variables.conditionsAfter))
      name: conditions
    - expression: "(has(request.subResource) ? variables.conditions.map(c, c.type) : [])"
      name: conditionViolations
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  labels:
    app.kubernetes.io/component: hami-device-plugin
    app.kubernetes.io/instance: hami
    app.kubernetes.io/managed-by: cdk8s-hami
    app.kubernetes.io/name: hami
    app.kubernetes.io/version: "2.10.0"
  name: hami-device-plugin-own-pods
spec:
  policyName: hami-device-plugin-own-pods
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  labels:
    app.kubernetes.io/component: hami-device-plugin
    app.kubernetes.io/instance: hami
    app.kubernetes.io/managed-by: cdk8s-hami
    app.kubernetes.io/name: hami
    app.kubernetes.io/version: "2.10.0"
  name: hami-device-plugin-own-events
spec:
  failurePolicy: Fail
  matchConditions:
    - expression: request.userInfo.username == 'system:serviceaccount:kube-system:hami-device-plugin'
      name: is-the-agent
  matchConstraints:
    resourceRules:
      - apiGroups:
          - ""
          - events.k8s.io
        apiVersions:
          - "*"
        operations:
          - CREATE
          - UPDATE
        resources:
          - events
  validations:
    - expression: variables.node != ''
      messageExpression: "variables.who + ' may not ' + request.operation.lowerAscii() + (request.operation == 'CONNECT' ? ' to ' : ' ') + request.resource.resource + (has(request.subResource) ? '/' + request.subResource : '') + (has(request.name) ? ' ' + request.name : '') + '. Use the token that the kubelet mounts in the pod: only that one names the node.'"
      reason: Forbidden
    - expression: size(variables.others) == 0
      messageExpression: "variables.who + ' may not ' + 'write an event about ' + (has(variables.others[0].kind) ? variables.others[0].kind : 'object') + ' ' + (has(variables.others[0].name) ? variables.others[0].name : 'without a name') + '. It may report only on its own Node: refer to that by kind and name, with no namespace.'"
      reason: Forbidden
    - expression: "!has(object.metadata.ownerReferences) && !has(object.metadata.finalizers)"
      messageExpression: "variables.who + ' may not ' + 'write an event that has owners or finalizers' + '. No node agent may: leave this to a controller with an account of its own.'"
      reason: Forbidden
  variables:
    - expression: "has(request.userInfo.extra) && 'authentication.kubernetes.io/node-name' in request.userInfo.extra && size(request.userInfo.extra['authentication.kubernetes.io/node-name']) == 1 ? request.userInfo.extra['authentication.kubernetes.io/node-name'][0] : ''"
      name: node
    - expression: "request.userInfo.username + (variables.node == '' ? ' with no node in its token' : ' on node ' + variables.node)"
      name: who
    - expression: "[dyn(object), dyn(oldObject)].filter(e, e != null).map(e, (has(e.regarding) ? e.regarding : (has(e.involvedObject) ? e.involvedObject : {})))"
      name: subjects
    - expression: "variables.subjects.filter(r, !((has(r.kind) ? r.kind : '') == 'Node' && (has(r.name) ? r.name : '') == variables.node && (has(r.apiVersion) ? r.apiVersion : 'v1') == 'v1' && !has(r.namespace)))"
      name: others
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  labels:
    app.kubernetes.io/component: hami-device-plugin
    app.kubernetes.io/instance: hami
    app.kubernetes.io/managed-by: cdk8s-hami
    app.kubernetes.io/name: hami
    app.kubernetes.io/version: "2.10.0"
  name: hami-device-plugin-own-events
spec:
  policyName: hami-device-plugin-own-events
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  labels:
    app.kubernetes.io/component: hami-device-plugin
    app.kubernetes.io/instance: hami
    app.kubernetes.io/managed-by: cdk8s-hami
    app.kubernetes.io/name: hami
    app.kubernetes.io/version: "2.10.0"
  name: hami-device-plugin-no-other-writes
spec:
  failurePolicy: Fail
  matchConditions:
    - expression: request.userInfo.username == 'system:serviceaccount:kube-system:hami-device-plugin'
      name: is-the-agent
  matchConstraints:
    excludeResourceRules:
      - apiGroups:
          - ""
        apiVersions:
          - "*"
        operations:
          - UPDATE
        resources:
          - nodes
          - nodes/status
      - apiGroups:
          - ""
        apiVersions:
          - "*"
        operations:
          - UPDATE
        resources:
          - pods
          - pods/status
      - apiGroups:
          - ""
          - events.k8s.io
        apiVersions:
          - "*"
        operations:
          - CREATE
          - UPDATE
        resources:
          - events
    resourceRules:
      - apiGroups:
          - ""
        apiVersions:
          - "*"
        operations:
          - "*"
        resources:
          - nodes
          - nodes/*
          - pods
          - pods/*
          - bindings
          - serviceaccounts/token
      - apiGroups:
          - ""
          - events.k8s.io
        apiVersions:
          - "*"
        operations:
          - "*"
        resources:
          - events
  validations:
    - expression: "!(variables.resource in ['serviceaccounts/token'] && request.operation in ['CREATE'])"
      messageExpression: "variables.who + ' may not ' + request.operation.lowerAscii() + (request.operation == 'CONNECT' ? ' to ' : ' ') + request.resource.resource + (has(request.subResource) ? '/' + request.subResource : '') + (has(request.name) ? ' ' + request.name : '') + '. A new token could name another node: mount a projected service account token instead.'"
      reason: Forbidden
    - expression: (variables.resource in ['serviceaccounts/token'] && request.operation in ['CREATE'])
      messageExpression: "variables.who + ' may not ' + request.operation.lowerAscii() + (request.operation == 'CONNECT' ? ' to ' : ' ') + request.resource.resource + (has(request.subResource) ? '/' + request.subResource : '') + (has(request.name) ? ' ' + request.name : '') + '. No node agent may: leave this to a controller with an account of its own.'"
      reason: Forbidden
  variables:
    - expression: "has(request.userInfo.extra) && 'authentication.kubernetes.io/node-name' in request.userInfo.extra && size(request.userInfo.extra['authentication.kubernetes.io/node-name']) == 1 ? request.userInfo.extra['authentication.kubernetes.io/node-name'][0] : ''"
      name: node
    - expression: "request.userInfo.username + (variables.node == '' ? ' with no node in its token' : ' on node ' + variables.node)"
      name: who
    - expression: "request.resource.resource + (has(request.subResource) ? '/' + request.subResource : '')"
      name: resource
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  labels:
    app.kubernetes.io/component: hami-device-plugin
    app.kubernetes.io/instance: hami
    app.kubernetes.io/managed-by: cdk8s-hami
    app.kubernetes.io/name: hami
    app.kubernetes.io/version: "2.10.0"
  name: hami-device-plugin-no-other-writes
spec:
  policyName: hami-device-plugin-no-other-writes
  validationActions:
    - Deny
---
apiVersion: v1
kind: Service
metadata:
  labels:
    app.kubernetes.io/component: hami-device-plugin
    app.kubernetes.io/instance: hami
    app.kubernetes.io/managed-by: cdk8s-hami
    app.kubernetes.io/name: hami
    app.kubernetes.io/version: "2.10.0"
  name: hami-device-plugin-monitor
  namespace: kube-system
spec:
  ports:
    - name: monitorport
      port: 31992
      protocol: TCP
      targetPort: 9394
  selector:
    app.kubernetes.io/component: hami-device-plugin
    app.kubernetes.io/instance: hami
    app.kubernetes.io/name: hami
  type: ClusterIP
---
apiVersion: v1
kind: ConfigMap
metadata:
  labels:
    app.kubernetes.io/component: hami-device-plugin
    app.kubernetes.io/instance: hami
    app.kubernetes.io/managed-by: cdk8s-hami
    app.kubernetes.io/name: hami
    app.kubernetes.io/version: "2.10.0"
  name: hami-device-plugin
  namespace: kube-system
data:
  config.json: |
    {
      "nodeconfig": []
    }
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  labels:
    app.kubernetes.io/component: hami-device-plugin
    app.kubernetes.io/instance: hami
    app.kubernetes.io/managed-by: cdk8s-hami
    app.kubernetes.io/name: hami
    app.kubernetes.io/version: "2.10.0"
  name: hami-device-plugin
  namespace: kube-system
spec:
  selector:
    matchLabels:
      app.kubernetes.io/component: hami-device-plugin
      app.kubernetes.io/instance: hami
      app.kubernetes.io/name: hami
  template:
    metadata:
      annotations:
        checksum/hami-device-plugin-config: 5be1e0955d85fc731064cee51dd80a6bb7b1ac6a1f26ef6a667bbb616f9bb454
        checksum/hami-scheduler-device-config: 8b144697041ab93da58e73f141af0e353ed6c0a915a619c3a0dc6c6a7a6cb2c9
      labels:
        app.kubernetes.io/component: hami-device-plugin
        app.kubernetes.io/instance: hami
        app.kubernetes.io/name: hami
        hami.io/webhook: ignore
    spec:
      automountServiceAccountToken: true
      containers:
        - command:
            - nvidia-device-plugin
            - --config-file=/device-config.yaml
            - --mig-strategy=none
            - --disable-core-limit=false
            - -v=4
          env:
            - name: NODE_NAME
              valueFrom:
                fieldRef:
                  fieldPath: spec.nodeName
            - name: NVIDIA_MIG_MONITOR_DEVICES
              value: all
            - name: DEVICE_LIST_STRATEGY
              value: envvar
            - name: HOOK_PATH
              value: /usr/local
            - name: PASS_DEVICE_SPECS
              value: "false"
          image: docker.io/projecthami/hami:v2.10.0
          imagePullPolicy: IfNotPresent
          lifecycle:
            postStart:
              exec:
                command:
                  - /bin/sh
                  - -c
                  - /k8s-vgpu/bin/vgpu-init.sh /usr/local/vgpu/
          name: device-plugin
          resources: {}
          securityContext:
            allowPrivilegeEscalation: true
            capabilities:
              add:
                - SYS_ADMIN
              drop:
                - ALL
            privileged: true
          volumeMounts:
            - mountPath: /var/lib/kubelet/device-plugins
              name: device-plugin
            - mountPath: /usr/local/vgpu
              name: lib
            - mountPath: /usrbin
              name: usrbin
            - mountPath: /config
              name: deviceconfig
            - mountPath: /tmp
              name: hosttmp
            - mountPath: /device-config.yaml
              name: device-config
              subPath: device-config.yaml
            - mountPath: /var/run/cdi
              name: cdi-root
        - command:
            - vGPUmonitor
            - -v=4
          env:
            - name: NODE_NAME
              valueFrom:
                fieldRef:
                  fieldPath: spec.nodeName
            - name: NVIDIA_VISIBLE_DEVICES
              value: all
            - name: NVIDIA_MIG_MONITOR_DEVICES
              value: all
            - name: HOOK_PATH
              value: /usr/local/vgpu
            - name: HAMI_RESYNC_INTERVAL
              value: 5m
          image: docker.io/projecthami/hami:v2.10.0
          imagePullPolicy: IfNotPresent
          name: vgpu-monitor
          ports:
            - containerPort: 9394
              name: metrics
              protocol: TCP
          resources: {}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              add:
                - SYS_ADMIN
              drop:
                - ALL
          volumeMounts:
            - mountPath: /usr/local/vgpu/containers
              name: ctrs
            - mountPath: /run/docker
              name: dockers
            - mountPath: /run/containerd
              name: containerds
            - mountPath: /sysinfo
              name: sysinfo
            - mountPath: /hostvar
              name: hostvar
            - mountPath: /tmp
              name: hosttmp
      hostPID: true
      nodeSelector:
        gpu: "on"
      priorityClassName: system-node-critical
      serviceAccountName: hami-device-plugin
      tolerations:
        - effect: NoSchedule
          key: nvidia.com/gpu
          operator: Exists
      volumes:
        - hostPath:
            path: /var/lib/kubelet/device-plugins
          name: device-plugin
        - hostPath:
            path: /usr/local/vgpu
          name: lib
        - hostPath:
            path: /usr/bin
          name: usrbin
        - configMap:
            name: hami-device-plugin
          name: deviceconfig
        - hostPath:
            path: /tmp
          name: hosttmp
        - configMap:
            name: hami-scheduler-device
          name: device-config
        - hostPath:
            path: /var/run/cdi
            type: DirectoryOrCreate
          name: cdi-root
        - hostPath:
            path: /usr/local/vgpu/containers
          name: ctrs
        - hostPath:
            path: /run/docker
          name: dockers
        - hostPath:
            path: /run/containerd
          name: containerds
        - hostPath:
            path: /sys
          name: sysinfo
        - hostPath:
            path: /var
          name: hostvar
  updateStrategy:
    rollingUpdate:
      maxUnavailable: 1
    type: RollingUpdate
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  labels:
    app.kubernetes.io/component: admission-webhook
    app.kubernetes.io/instance: hami
    app.kubernetes.io/managed-by: cdk8s-hami
    app.kubernetes.io/name: hami
    app.kubernetes.io/version: "2.10.0"
  name: hami-webhook
webhooks:
  - admissionReviewVersions:
      - v1beta1
    clientConfig:
      service:
        name: hami-scheduler
        namespace: kube-system
        path: /webhook
        port: 443
    failurePolicy: Fail
    matchConditions:
      - expression: request.operation == 'CREATE' && ['containers', 'initContainers'].exists(list, list in object.spec && object.spec[list].exists(c, ['limits', 'requests'].exists(kind, has(c.resources) && kind in c.resources && c.resources[kind].exists(name, name in ["nvidia.com/gpu", "nvidia.com/gpumem", "nvidia.com/gpucores", "nvidia.com/gpumem-percentage", "nvidia.com/priority", "cambricon.com/vmlu", "hygon.com/dcunum", "hygon.com/dcumem", "hygon.com/dcucores", "metax-tech.com/gpu", "metax-tech.com/sgpu", "metax-tech.com/vcore", "metax-tech.com/vmemory", "mthreads.com/vgpu", "enflame.com/drs-gcu", "enflame.com/gcu-memory", "enflame.com/gcu-core", "enflame.com/gcu", "kunlunxin.com/xpu", "kunlunxin.com/vxpu", "kunlunxin.com/vxpu-memory", "aws.amazon.com/neuron", "aws.amazon.com/neuroncore", "vastaitech.com/va", "birentech.com/gpu", "amd.com/gpu", "amd.com/gpumem", "amd.com/gpucores", "cambricon.com/mlu.smlu.vmemory", "cambricon.com/mlu.smlu.vcore", "mthreads.com/sgpu-memory", "mthreads.com/sgpu-core"]))))
        name: creates-an-accelerator-pod
    matchPolicy: Equivalent
    name: vgpu.hami.io
    namespaceSelector:
      matchExpressions:
        - key: hami.io/webhook
          operator: NotIn
          values:
            - ignore
    objectSelector:
      matchExpressions:
        - key: hami.io/webhook
          operator: NotIn
          values:
            - ignore
    reinvocationPolicy: Never
    rules:
      - apiGroups:
          - ""
        apiVersions:
          - v1
        operations:
          - CREATE
        resources:
          - pods
        scope: "*"
    sideEffects: None
    timeoutSeconds: 10
  - admissionReviewVersions:
      - v1beta1
    clientConfig:
      service:
        name: hami-scheduler
        namespace: kube-system
        path: /webhook
        port: 443
    failurePolicy: Ignore
    matchConditions:
      - expression: "!(request.operation == 'CREATE' && ['containers', 'initContainers'].exists(list, list in object.spec && object.spec[list].exists(c, ['limits', 'requests'].exists(kind, has(c.resources) && kind in c.resources && c.resources[kind].exists(name, name in [\"nvidia.com/gpu\", \"nvidia.com/gpumem\", \"nvidia.com/gpucores\", \"nvidia.com/gpumem-percentage\", \"nvidia.com/priority\", \"cambricon.com/vmlu\", \"hygon.com/dcunum\", \"hygon.com/dcumem\", \"hygon.com/dcucores\", \"metax-tech.com/gpu\", \"metax-tech.com/sgpu\", \"metax-tech.com/vcore\", \"metax-tech.com/vmemory\", \"mthreads.com/vgpu\", \"enflame.com/drs-gcu\", \"enflame.com/gcu-memory\", \"enflame.com/gcu-core\", \"enflame.com/gcu\", \"kunlunxin.com/xpu\", \"kunlunxin.com/vxpu\", \"kunlunxin.com/vxpu-memory\", \"aws.amazon.com/neuron\", \"aws.amazon.com/neuroncore\", \"vastaitech.com/va\", \"birentech.com/gpu\", \"amd.com/gpu\", \"amd.com/gpumem\", \"amd.com/gpucores\", \"cambricon.com/mlu.smlu.vmemory\", \"cambricon.com/mlu.smlu.vcore\", \"mthreads.com/sgpu-memory\", \"mthreads.com/sgpu-core\"])))))"
        name: anything-else
    matchPolicy: Equivalent
    name: other.vgpu.hami.io
    namespaceSelector:
      matchExpressions:
        - key: hami.io/webhook
          operator: NotIn
          values:
            - ignore
    objectSelector:
      matchExpressions:
        - key: hami.io/webhook
          operator: NotIn
          values:
            - ignore
    reinvocationPolicy: Never
    rules:
      - apiGroups:
          - ""
        apiVersions:
          - v1
        operations:
          - CREATE
        resources:
          - pods
        scope: "*"
    sideEffects: None
    timeoutSeconds: 10
---
apiVersion: v1
kind: ServiceAccount
metadata:
  labels:
    app.kubernetes.io/component: admission-webhook
    app.kubernetes.io/instance: hami
    app.kubernetes.io/managed-by: cdk8s-hami
    app.kubernetes.io/name: hami
    app.kubernetes.io/version: "2.10.0"
  name: hami-admission
  namespace: kube-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  labels:
    app.kubernetes.io/component: admission-webhook
    app.kubernetes.io/instance: hami
    app.kubernetes.io/managed-by: cdk8s-hami
    app.kubernetes.io/name: hami
    app.kubernetes.io/version: "2.10.0"
  name: hami-admission
  namespace: kube-system
rules:
  - apiGroups:
      - ""
    resourceNames:
      - hami-scheduler-tls
    resources:
      - secrets
    verbs:
      - get
  - apiGroups:
      - ""
    resources:
      - secrets
    verbs:
      - create
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  labels:
    app.kubernetes.io/component: admission-webhook
    app.kubernetes.io/instance: hami
    app.kubernetes.io/managed-by: cdk8s-hami
    app.kubernetes.io/name: hami
    app.kubernetes.io/version: "2.10.0"
  name: hami-admission
  namespace: kube-system
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: hami-admission
subjects:
  - kind: ServiceAccount
    name: hami-admission
    namespace: kube-system
---
apiVersion: batch/v1
kind: Job
metadata:
  annotations:
    argocd.argoproj.io/hook: Sync
    argocd.argoproj.io/hook-delete-policy: BeforeHookCreation,HookSucceeded
    kustomize.toolkit.fluxcd.io/force: enabled
  labels:
    app.kubernetes.io/component: admission-webhook
    app.kubernetes.io/instance: hami
    app.kubernetes.io/managed-by: cdk8s-hami
    app.kubernetes.io/name: hami
    app.kubernetes.io/version: "2.10.0"
  name: hami-admission-create-938a465a
  namespace: kube-system
spec:
  backoffLimit: 20
  template:
    metadata:
      labels:
        app.kubernetes.io/component: admission-webhook
        app.kubernetes.io/instance: hami
        app.kubernetes.io/name: hami
        hami.io/webhook: ignore
    spec:
      automountServiceAccountToken: true
      containers:
        - args:
            - create
            - --cert-name=tls.crt
            - --key-name=tls.key
            - --host=hami-scheduler.kube-system.svc,127.0.0.1
            - --namespace=kube-system
            - --secret-name=hami-scheduler-tls
          image: registry.k8s.io/ingress-nginx/kube-webhook-certgen:v1.6.9@sha256:01038e7de14b78d702d2849c3aad72fd25903c4765af63cf16aa3398f5d5f2dd
          imagePullPolicy: IfNotPresent
          name: create
          resources: {}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop:
                - ALL
      restartPolicy: OnFailure
      securityContext:
        runAsNonRoot: true
        runAsUser: 2000
        seccompProfile:
          type: RuntimeDefault
      serviceAccountName: hami-admission
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/component: admission-webhook
    app.kubernetes.io/instance: hami
    app.kubernetes.io/managed-by: cdk8s-hami
    app.kubernetes.io/name: hami
    app.kubernetes.io/version: "2.10.0"
  name: hami-admission
rules:
  - apiGroups:
      - admissionregistration.k8s.io
    resourceNames:
      - hami-webhook
    resources:
      - mutatingwebhookconfigurations
    verbs:
      - get
      - update
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  labels:
    app.kubernetes.io/component: admission-webhook
    app.kubernetes.io/instance: hami
    app.kubernetes.io/managed-by: cdk8s-hami
    app.kubernetes.io/name: hami
    app.kubernetes.io/version: "2.10.0"
  name: hami-admission
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: hami-admission
subjects:
  - kind: ServiceAccount
    name: hami-admission
    namespace: kube-system
---
apiVersion: batch/v1
kind: Job
metadata:
  annotations:
    argocd.argoproj.io/hook: Sync
    argocd.argoproj.io/hook-delete-policy: BeforeHookCreation,HookSucceeded
    kustomize.toolkit.fluxcd.io/force: enabled
  labels:
    app.kubernetes.io/component: admission-webhook
    app.kubernetes.io/instance: hami
    app.kubernetes.io/managed-by: cdk8s-hami
    app.kubernetes.io/name: hami
    app.kubernetes.io/version: "2.10.0"
  name: hami-admission-patch-f458b379
  namespace: kube-system
spec:
  backoffLimit: 20
  template:
    metadata:
      labels:
        app.kubernetes.io/component: admission-webhook
        app.kubernetes.io/instance: hami
        app.kubernetes.io/name: hami
        hami.io/webhook: ignore
    spec:
      automountServiceAccountToken: true
      containers:
        - args:
            - patch
            - --webhook-name=hami-webhook
            - --patch-validating=false
            - --namespace=kube-system
            - --secret-name=hami-scheduler-tls
          image: registry.k8s.io/ingress-nginx/kube-webhook-certgen:v1.6.9@sha256:01038e7de14b78d702d2849c3aad72fd25903c4765af63cf16aa3398f5d5f2dd
          imagePullPolicy: IfNotPresent
          name: patch
          resources: {}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop:
                - ALL
      restartPolicy: OnFailure
      securityContext:
        runAsNonRoot: true
        runAsUser: 2000
        seccompProfile:
          type: RuntimeDefault
      serviceAccountName: hami-admission
