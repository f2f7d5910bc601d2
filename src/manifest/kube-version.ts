import coerce from 'semver/functions/coerce';

export interface KubeVersion {
  readonly minor: number;
  /** The release without a distribution's suffix, such as `v1.31.11`: a real tag of Kubernetes' images. */
  readonly tag: string;
}

/** The first minor version of Kubernetes that has each thing on by default. */
export const KUBE_SINCE = {
  supported: 28,
  /** ValidatingAdmissionPolicy v1, and the node's name in pod-bound tokens. */
  admissionPolicies: 30,
  /** `appArmorProfile` in a security context. */
  appArmorField: 30,
  /** `matchLabelKeys` and `mismatchLabelKeys` in a pod's affinity. */
  affinityLabelKeys: 31,
  /** A CIDR with host bits, or an IPv4 address written as IPv6, is refused. */
  strictCidrs: 36,
  /** ResourceSlices that a driver publishes itself, in resource.k8s.io/v1alpha3. Off by default until draV1. */
  draV1alpha3: 31,
  /** Off by default until draV1. */
  draV1beta1: 32,
  draV1: 34,
  /** `status.devices` on claims. Behind a feature gate in this version, and on from the next. */
  draDeviceStatus: 32,
  /** The admin-access label moved from resource.k8s.io to resource.kubernetes.io. */
  draAdminAccessLabelRenamed: 34,
  /** The server checks resourceclaims/driver and resourceclaims/binding. */
  draGranularStatus: 36,
  /** PodCertificateRequests, behind a feature gate. */
  podCertificates: 34,
  /** The server limits which signers a kubelet may ask. */
  podCertificateSignerLimit: 37,
} as const;

export const HOW_TO_FIND_KUBE_VERSION = '`kubectl version` prints it as "Server Version"';

/** Reads `1.34`, `v1.34.3` or `v1.31.11-eks-56e63d8`. Gives nothing for other text. */
export function parseKubeVersion(text: string): KubeVersion | undefined {
  const version = /^v?1\.\d+(\.\d+)?([-+][\w.+-]*)?$/.test(text) ? coerce(text) : null;
  return version?.major === 1 ? { minor: version.minor, tag: `v${version.version}` } : undefined;
}
