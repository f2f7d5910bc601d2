import { rootCertificates } from 'node:tls';
import type { HamiProps } from '../../src';

/** The main shapes of an install, for snapshots and for real servers. */
export const SHAPES: Record<string, Partial<HamiProps>> = {
  default: {},
  'HAMi 2.10': { hamiVersion: '2.10' },
  'three replicas, refit, cert-manager and a NetworkPolicy': {
    namespace: 'hami-system',
    createNamespace: true,
    serviceMonitors: true,
    tls: { source: 'cert-manager' },
    scheduler: { replicas: 3, livenessProbe: true, networkPolicy: { apiServerCidrs: ['192.0.2.0/28'] } },
    devicePlugin: { numaRefit: true, reportNodeCapacity: true },
  },
  'the GPU Operator, CDI, a RuntimeClass and the mock plugin': {
    devices: { nvidia: { runtimeClassName: 'nvidia' }, ascend: { enabled: true }, iluvatar: { enabled: true } },
    devicePlugin: {
      gpuOperatorWait: true,
      createRuntimeClass: true,
      deviceListStrategy: 'cdi-cri',
      hostPidBroker: true,
    },
    mockDevicePlugin: true,
    selinux: true,
  },
  'HAMi 2.9 with the Ascend plugin': {
    hamiVersion: '2.9',
    devices: { ascend: { hamiVnpuMode: 'hami-core', plugin: { nodes: [{ name: 'npu-1', vDeviceCount: 8 }] } } },
  },
  'no webhook, no kube-scheduler and no plugin': {
    webhook: { enabled: false },
    scheduler: { kubeScheduler: { enabled: false } },
    devicePlugin: { enabled: false },
  },
  'an existing Secret, port 443 and NodePorts': {
    tls: { source: 'secret', secretName: 'own-tls', caBundle: rootCertificates[0] },
    scheduler: { port: 443, service: { type: 'NodePort' } },
    devicePlugin: { service: { type: 'NodePort' }, hostNetwork: true },
  },
};
