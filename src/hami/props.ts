import type { StringMap } from '../settings/kubernetes-types';
import type { Notice } from '../settings/report';
import type { DevicePluginProps } from './device-plugin/props';
import type { DevicesProps } from './devices/props';
import type { MockDevicePluginProps } from './mock-plugin/props';
import type { MonitoringProps } from './monitoring/props';
import type { AdmissionPoliciesProps, OpenShiftProps, SelinuxProps } from './platform/props';
import type { SchedulerProps } from './scheduler/props';
import type { TenantsProps } from './tenants/props';
import type { TlsProps } from './tls/props';
import type { WebhookProps } from './webhook/props';

export type * from './ascend-plugin/props';
export type * from './device-plugin/props';
export type * from './devices/props';
export type * from './mock-plugin/props';
export type * from './monitoring/props';
export type * from './platform/props';
export type * from './scheduler/props';
export type * from './tenants/props';
export type * from './tls/props';
export type * from './webhook/props';

export type Preset = 'gpu-operator' | 'k3s' | 'rke2' | 'talos' | 'bottlerocket' | 'gke' | 'aks' | 'openshift';

export interface HamiProps {
  /** The cluster's version, 1.28 or later, as `kubectl version` prints it under "Server Version". */
  readonly kubeVersion: string;
  /**
   * The version of HAMi that flags and config are written for: 2.9, 2.10 or 2.11, with or without a patch number. With
   * 2.11, the image may be of a newer HAMi.
   * @default - that of the image's tag, else 2.11.0
   */
  readonly hamiVersion?: string;
  /**
   * The namespace to install into.
   * @default - the Chart's namespace, else "kube-system"
   */
  readonly namespace?: string;
  /**
   * Whether to generate the Namespace, with the Pod Security labels that the device plugin needs.
   * @default false
   */
  readonly createNamespace?: boolean;
  /**
   * What Helm calls the release name. It is in every selector, so it cannot change after the first install.
   * @default "hami"
   */
  readonly release?: string;
  /**
   * Replaces `hami` as the application's name, in selectors and in object names.
   * @default - none
   */
  readonly nameOverride?: string;
  /**
   * Replaces the prefix of object names.
   * @default - the release, followed by the application's name unless it contains that
   */
  readonly fullnameOverride?: string;
  /**
   * A platform whose defaults lie under your own settings.
   * @default - none
   */
  readonly preset?: Preset;
  /**
   * More labels for every object.
   * @default {}
   */
  readonly labels?: StringMap;
  /**
   * Annotations for the Deployment and the DaemonSets.
   * @default {}
   */
  readonly annotations?: StringMap;
  /** Settings for all images. */
  readonly images?: ImagesProps;
  /** The scheduler: kube-scheduler and HAMi's extender in one pod. */
  readonly scheduler?: SchedulerProps;
  /** The webhook that hands accelerator pods to the scheduler. */
  readonly webhook?: WebhookProps;
  /**
   * Where the scheduler's certificate comes from.
   * @default { source: 'certgen' }
   */
  readonly tls?: TlsProps;
  /** The privileged agent on each NVIDIA node. */
  readonly devicePlugin?: DevicePluginProps;
  /**
   * An agent that advertises memory and core resources to the kubelet.
   * @default false
   */
  readonly mockDevicePlugin?: boolean | MockDevicePluginProps;
  /** The accelerator vendors. */
  readonly devices?: DevicesProps;
  /** The policies that confine HAMi's ServiceAccounts. */
  readonly admissionPolicies?: AdmissionPoliciesProps;
  /**
   * Quotas for teams' namespaces, and policies that stop their pods from opting out of HAMi's limits.
   * @default - none
   */
  readonly tenants?: TenantsProps;
  /**
   * Whether to generate ServiceMonitors for the Prometheus Operator.
   * @default - true with the alerts or the dashboard
   */
  readonly serviceMonitors?: boolean;
  /**
   * The ServiceMonitors' settings, alerts and a dashboard.
   * @default - no alerts and no dashboard
   */
  readonly monitoring?: MonitoringProps;
  /**
   * Whether metrics are served under their old names too.
   * @default false
   */
  readonly legacyMetrics?: boolean;
  /**
   * Grants the plugins a SecurityContextConstraints, and leaves user IDs to OpenShift.
   * @default false
   */
  readonly openshift?: boolean | OpenShiftProps;
  /**
   * Relabels HAMi's host folders, so that confined containers can use them.
   * @default false
   */
  readonly selinux?: boolean | SelinuxProps;
  /**
   * JSON Patches on the generated objects, for anything that has no setting.
   * @default []
   */
  readonly patches?: readonly Patch[];
  /** Settings for the consistency checks that run on every synth. */
  readonly checks?: ChecksProps;
  /**
   * Receives each warning and notice, those of the checks too.
   * @default - prints warnings to standard error
   */
  readonly onNotice?: (notice: Notice) => void;
}

export interface ImagesProps {
  /**
   * A registry that replaces every image's own.
   * @default - none
   */
  readonly registry?: string;
  /**
   * `cn` takes the images from mirrors in China.
   * @default "upstream"
   */
  readonly source?: 'upstream' | 'cn';
  /**
   * The tag of HAMi's image, wherever a container does not set its own.
   * @default - follows the version of HAMi
   */
  readonly tag?: string;
  /**
   * Names of Secrets that every pod pulls with.
   * @default []
   */
  readonly pullSecrets?: readonly string[];
}

export interface Patch {
  /** The object to change. A Job goes by its name without the hash. */
  readonly target: { readonly kind: string; readonly name: string };
  /** The operations of RFC 6902. */
  readonly patch: readonly PatchOperation[];
}

export interface PatchOperation {
  readonly op: 'add' | 'remove' | 'replace' | 'move' | 'copy' | 'test';
  readonly path: string;
  readonly from?: string;
  readonly value?: unknown;
}

export interface ChecksProps {
  /**
   * Whether `Hami` adds `ConsistencyChecks` to its Chart.
   * @default true
   */
  readonly enabled?: boolean;
  /**
   * Findings and notices to accept, each with its id and a reason, and optionally one object or one setting's name.
   * @default []
   */
  readonly waivers?: readonly {
    readonly rule: string;
    readonly reason: string;
    readonly kind?: string;
    readonly name?: string;
    readonly namespace?: string;
  }[];
  /**
   * Objects that are made elsewhere, so that a reference to them is no finding.
   * @default []
   */
  readonly external?: readonly { readonly kind: string; readonly name: string; readonly namespace?: string }[];
}
