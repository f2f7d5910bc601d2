#!/usr/bin/env bash
# Runs a one-node cluster as PID 1 of new namespaces. machine.ts starts it, in a folder that holds its configuration.
set -euo pipefail
[[ $$ == 1 ]] || { echo 'This script changes mounts and networks, so it runs only in namespaces of its own.' >&2; exit 2; }
folder=$PWD
hostname gpu-1

# Everything that the daemons and pods write lands in the folder, which may itself lie under /tmp.
mkdir lib varlog upper work sysctl && mkdir -m 1777 tmp
mount --bind . /mnt && mount --bind tmp /tmp && mkdir -p "$folder" && mount --move /mnt "$folder" && cd "$folder"
mount -t tmpfs tmpfs /run && mount --bind lib /var/lib && mount --bind varlog /var/log
mount -t overlay overlay -o "lowerdir=/usr/local,upperdir=$folder/upper,workdir=$folder/work" /usr/local

mount -t sysfs sysfs /sys && mount -o remount,bind,ro /sys && mount -t tmpfs tmpfs /sys/fs/cgroup
while IFS=: read -r _ controllers _; do
  [[ -n $controllers ]] || continue
  path=/sys/fs/cgroup/${controllers#name=}
  mkdir "$path" && mount -t cgroup -o "${controllers/#name=/none,name=}" cgroup "$path"
done </proc/self/cgroup

# These are machine-wide. The kubelet insists on some values there, so it reads them from private files.
for tree in vm kernel fs; do mount --bind -o ro "/proc/sys/$tree" "/proc/sys/$tree"; done
for setting in vm/overcommit_memory=1 vm/panic_on_oom=0 kernel/panic=10 kernel/panic_on_oops=1 \
  kernel/keys/root_maxkeys=1000000 kernel/keys/root_maxbytes=25000000; do
  file=sysctl/$(basename "${setting%=*}")
  echo "${setting#*=}" >"$file" && mount --bind -o ro "$file" "/proc/sys/${setting%=*}"
done
mount --make-rshared /

# There is no default route. These two sysctls belong to the network namespace.
ip link set lo up && ip link add node0 type bridge && ip addr add 10.200.0.1/24 dev node0 && ip link set node0 up
ip route add 10.96.0.0/16 dev node0
echo 1 >/proc/sys/net/ipv4/ip_forward && echo 1 >/proc/sys/net/bridge/bridge-nf-call-iptables

kubeadm init phase certs all --config kubeadm.yaml
kubeadm init phase kubeconfig all --config kubeadm.yaml --kubeconfig-dir "$folder"
export KUBECONFIG=$folder/super-admin.conf KUBECACHEDIR=$folder/cache

start() { "$@" >>"log/$1.log" 2>&1 & }
start containerd -c containerd.toml
start etcd --data-dir /run/etcd --listen-client-urls http://127.0.0.1:2379 --advertise-client-urls http://127.0.0.1:2379 \
  --listen-peer-urls http://127.0.0.1:2380
start kube-apiserver --etcd-servers=http://127.0.0.1:2379 --advertise-address=10.200.0.1 --allow-privileged=true \
  --service-cluster-ip-range=10.96.0.0/16 --authorization-mode=Node,RBAC --enable-admission-plugins=NodeRestriction \
  --tls-cert-file=pki/apiserver.crt --tls-private-key-file=pki/apiserver.key --client-ca-file=pki/ca.crt \
  --kubelet-client-certificate=pki/apiserver-kubelet-client.crt --kubelet-client-key=pki/apiserver-kubelet-client.key \
  --kubelet-preferred-address-types=InternalIP --requestheader-client-ca-file=pki/front-proxy-ca.crt \
  --requestheader-allowed-names=front-proxy-client --requestheader-username-headers=X-Remote-User \
  --service-account-issuer=https://kubernetes.default.svc --service-account-key-file=pki/sa.pub \
  --service-account-signing-key-file=pki/sa.key \
  --audit-policy-file=audit.yaml --audit-log-path=log/audit.jsonl --audit-log-maxsize=2000
until kubectl get --raw /readyz; do sleep 0.5; done
kubectl create clusterrolebinding api-server-to-kubelet --clusterrole system:kubelet-api-admin --user kube-apiserver-kubelet-client

start kube-controller-manager --kubeconfig controller-manager.conf --leader-elect=false --secure-port=0 \
  --use-service-account-credentials --root-ca-file=pki/ca.crt --service-account-private-key-file=pki/sa.key \
  --flex-volume-plugin-dir=/run/flex
start kube-scheduler --kubeconfig scheduler.conf --leader-elect=false --secure-port=0
start kube-proxy --config kube-proxy.yaml
start node dns.js

# A line written to the pipe restarts the kubelet, which then knows of no device plugin.
mkfifo restart-kubelet && exec 3<>restart-kubelet
while :; do
  start kubelet --config kubelet.yaml --kubeconfig kubelet.conf --node-ip 10.200.0.1 --volume-plugin-dir=/run/flex -v=2
  read -r -u 3 request
  kill -9 $! && wait $! || true
  rm -rf /var/lib/kubelet/device-plugins/*
  touch "$request"
done
