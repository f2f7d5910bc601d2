import type { HamiProps, Preset } from './props/hami';

/** Settings that lie under the user's own. docs/gitops.md gives the source of each. */
export const PRESETS: Readonly<Record<Preset, Partial<HamiProps>>> = {
  k3s: { devices: { nvidia: { runtimeClassName: 'nvidia' } } },
  rke2: { devices: { nvidia: { runtimeClassName: 'nvidia' } } },
  talos: { devices: { nvidia: { runtimeClassName: 'nvidia' } }, devicePlugin: { hostRoot: '/var/lib/hami' } },
  bottlerocket: { devicePlugin: { hostRoot: '/var/lib/hami' } },
  gke: { devicePlugin: { hostRoot: '/home/kubernetes/bin/nvidia', driverRoot: '/home/kubernetes/bin/nvidia' } },
  aks: { webhook: { manageNamespaceSelector: false } },
  openshift: { openshift: { enabled: true }, selinux: { enabled: true } },
};
