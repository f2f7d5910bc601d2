import { defined, isPlainObject, merge } from '../util/data';
import type { HamiProps, Preset } from './props';

/** For nodes where NVIDIA's container runtime is installed but is not the default. */
const NVIDIA_RUNTIME = { nvidia: { runtimeClassName: 'nvidia' } };
/** For nodes whose /usr/local is read-only. */
const WRITABLE_ROOT = '/var/lib/hami';
const GKE_NVIDIA = '/home/kubernetes/bin/nvidia';

/** Settings that lie under the user's own. docs/gitops.md gives the source of each. */
export const PRESETS: Readonly<Record<Preset, Partial<HamiProps>>> = {
  k3s: { devices: NVIDIA_RUNTIME },
  rke2: { devices: NVIDIA_RUNTIME },
  talos: { devices: NVIDIA_RUNTIME, devicePlugin: { hostRoot: WRITABLE_ROOT } },
  // Its runtime ignores NVIDIA_VISIBLE_DEVICES in a container that is not privileged.
  bottlerocket: {
    devicePlugin: { hostRoot: WRITABLE_ROOT, deviceListStrategy: ['volume-mounts'], passDeviceSpecs: true },
  },
  // The driver's files are in GKE_NVIDIA, but its device nodes are in /dev, so that folder is not the driver root.
  gke: {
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
    devicePlugin: { driverRoot: '/run/nvidia/driver', gpuOperatorWait: { enabled: true } },
  },
};

/** The props with their preset's under them. A part that they switch off takes nothing from it. */
export function overPreset<Props extends Pick<HamiProps, 'preset' | 'devices'>>(props: Props): Props {
  if (props.preset === undefined) return props;
  const { devicePlugin, ...rest } = PRESETS[props.preset];
  const preset = props.devices?.nvidia?.enabled === false ? rest : { ...rest, devicePlugin };
  return merge(defined(whereEnabled(preset, props)), props) as Props;
}

function whereEnabled(preset: unknown, given: unknown): unknown {
  if (!isPlainObject(preset) || !isPlainObject(given)) return preset;
  if (given['enabled'] === false) return undefined;
  return Object.fromEntries(Object.entries(preset).map(([key, part]) => [key, whereEnabled(part, given[key])]));
}
