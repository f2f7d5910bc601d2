import { defined, isPlainObject, merge } from '../util/data';
import type { HamiProps, Preset } from './props';

/** For nodes where NVIDIA's container runtime is not the default, as under the GPU Operator from 25.10, which uses CDI. */
const NVIDIA_RUNTIME = { nvidia: { runtimeClassName: 'nvidia' } };
/** For nodes whose /usr/local is read-only. */
const WRITABLE_ROOT = '/var/lib/hami';
const GKE_NVIDIA = '/home/kubernetes/bin/nvidia';
const OPERATOR_DRIVER = { driverRoot: '/run/nvidia/driver', gpuOperatorWait: { enabled: true } };

/** Settings that lie under the user's own. docs/gitops.md gives the source of each. */
export const PRESETS: Readonly<Record<Preset, Partial<HamiProps>>> = {
  'gpu-operator': {
    devices: NVIDIA_RUNTIME,
    devicePlugin: { ...OPERATOR_DRIVER, cdiHookPath: '/usr/local/nvidia/toolkit/nvidia-ctk' },
  },
  k3s: { devices: NVIDIA_RUNTIME },
  rke2: { devices: NVIDIA_RUNTIME },
  talos: { devices: NVIDIA_RUNTIME, devicePlugin: { hostRoot: WRITABLE_ROOT } },
  // Its runtime ignores NVIDIA_VISIBLE_DEVICES in a container that is not privileged.
  bottlerocket: {
    devicePlugin: { hostRoot: WRITABLE_ROOT, deviceListStrategy: ['volume-mounts'], passDeviceSpecs: true },
  },
  // The driver's files are in GKE_NVIDIA, but its device nodes are in /dev, so that folder is not the driver root.
  gke: {
    // A private cluster's firewall lets the API server reach pods only on 443 and 10250.
    scheduler: { port: 10250 },
    devices: NVIDIA_RUNTIME,
    devicePlugin: { hostRoot: GKE_NVIDIA, driverRoot: '/', cdiHookPath: `${GKE_NVIDIA}/toolkit/nvidia-ctk` },
  },
  aks: {
    webhook: { manageNamespaceSelector: false },
    devicePlugin: {
      driverRoot: '/',
      tolerations: [
        { key: 'sku', operator: 'Equal', value: 'gpu', effect: 'NoSchedule' },
        { key: 'nvidia.com/gpu', operator: 'Exists', effect: 'NoSchedule' },
      ],
    },
  },
  openshift: {
    openshift: { enabled: true },
    selinux: { enabled: true },
    devices: NVIDIA_RUNTIME,
    devicePlugin: OPERATOR_DRIVER,
  },
};

/** The props with their preset's under them. A part that they switch off takes nothing from it. */
export function overPreset<Props extends Pick<HamiProps, 'preset' | 'devices' | 'scheduler'>>(props: Props): Props {
  if (props.preset === undefined) return props;
  const { devicePlugin, scheduler, ...rest } = PRESETS[props.preset];
  const preset = {
    ...rest,
    devicePlugin: props.devices?.nvidia?.enabled === false ? undefined : devicePlugin,
    // On the host network, the kubelet has the preset's port.
    scheduler: props.scheduler?.hostNetwork ? undefined : scheduler,
  };
  return merge(defined(whereEnabled(preset, props)), props) as Props;
}

function whereEnabled(preset: unknown, given: unknown): unknown {
  if (!isPlainObject(preset) || !isPlainObject(given)) return preset;
  if (given['enabled'] === false) return undefined;
  return Object.fromEntries(Object.entries(preset).map(([key, part]) => [key, whereEnabled(part, given[key])]));
}
