import { join } from 'node:path';
import { NEWEST } from '../../cluster/harness/binaries';

export const NODE = 'gpu-1';
/** As in sandbox.sh. */
export const NODE_ADDRESS = '10.200.0.1';
/** Holds busybox. It is also the pods' sandbox image. */
export const WORKLOAD_IMAGE = 'local.test/workload:1';

const POD_NETWORK = '10.244.0.0/24';
const RUNTIME = 'unix:///run/containerd/containerd.sock';

const documents = (...objects: object[]) => objects.map((object) => JSON.stringify(object)).join('\n---\n');

/** The files that sandbox.sh expects in its folder. */
export function configurationFiles(folder: string): Record<string, string> {
  const serviceAccounts = { userGroups: ['system:serviceaccounts'] };
  const ipam = { type: 'host-local', subnet: POD_NETWORK };
  return {
    'kubeadm.yaml': documents(
      {
        apiVersion: 'kubeadm.k8s.io/v1beta4',
        kind: 'InitConfiguration',
        localAPIEndpoint: { advertiseAddress: NODE_ADDRESS, bindPort: 6443 },
        nodeRegistration: { name: NODE, criSocket: RUNTIME },
      },
      {
        apiVersion: 'kubeadm.k8s.io/v1beta4',
        kind: 'ClusterConfiguration',
        kubernetesVersion: `v${NEWEST}`,
        certificatesDir: join(folder, 'pki'),
        encryptionAlgorithm: 'ECDSA-P256',
        networking: { serviceSubnet: '10.96.0.0/16' },
      },
    ),
    'audit.yaml': documents({
      apiVersion: 'audit.k8s.io/v1',
      kind: 'Policy',
      omitStages: ['RequestReceived'],
      rules: [{ level: 'Metadata', ...serviceAccounts }, { level: 'None' }],
    }),
    'kubelet.yaml': documents({
      apiVersion: 'kubelet.config.k8s.io/v1beta1',
      kind: 'KubeletConfiguration',
      // The kubelet then stops if a sysctl is not as it wants, and never writes one.
      protectKernelDefaults: true,
      containerRuntimeEndpoint: RUNTIME,
      cgroupDriver: 'cgroupfs',
      authentication: { x509: { clientCAFile: join(folder, 'pki/ca.crt') } },
      clusterDNS: [NODE_ADDRESS],
      clusterDomain: 'cluster.local',
      resolvConf: '',
      nodeStatusUpdateFrequency: '1s',
      failSwapOn: false,
      oomScoreAdj: 0,
      maxOpenFiles: 20_000,
      imageGCHighThresholdPercent: 100,
      evictionHard: { 'memory.available': '100Mi' },
    }),
    'kube-proxy.yaml': documents({
      apiVersion: 'kubeproxy.config.k8s.io/v1alpha1',
      kind: 'KubeProxyConfiguration',
      clientConnection: { kubeconfig: join(folder, 'super-admin.conf') },
      mode: 'iptables',
      clusterCIDR: POD_NETWORK,
      oomScoreAdj: 0,
      // With any other values, kube-proxy would resize the machine's connection table.
      conntrack: { maxPerCore: 0, tcpEstablishedTimeout: '0s', tcpCloseWaitTimeout: '0s' },
    }),
    'cni/pods.conflist': documents({
      cniVersion: '0.4.0',
      name: 'pods',
      plugins: [{ type: 'bridge', bridge: 'cni0', isDefaultGateway: true, hairpinMode: true, ipam }],
    }),
    'containerd.toml': `
      version = 2
      disabled_plugins = ["io.containerd.internal.v1.opt"]
      [plugins."io.containerd.grpc.v1.cri"]
        sandbox_image = "${WORKLOAD_IMAGE}"
        restrict_oom_score_adj = true
        disable_apparmor = true
        disable_hugetlb_controller = true
        cni = { bin_dir = "/usr/lib/cni", conf_dir = ${JSON.stringify(join(folder, 'cni'))} }`,
  };
}
