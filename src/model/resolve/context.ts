import type { KubeVersion } from '../../manifest/kube-version';
import type { Names } from '../names';
import type * as Plugin from '../props/device-plugin';
import type { HamiProps, OpenShiftProps, SelinuxProps } from '../props/hami';
import type { GpuPolicy, NetworkPolicyProps, SchedulerProps } from '../props/scheduler';
import type { HamiRelease } from '../releases';
import type { Report } from '../../settings/report';

type With<T, Changes> = Omit<T, keyof Changes> & Readonly<Partial<Changes>>;

export type ValidSchedulerProps = With<
  SchedulerProps,
  { serviceAccount: string; gpuPolicy: readonly GpuPolicy[]; networkPolicy: NetworkPolicyProps }
>;

export type ValidPluginProps = With<
  Plugin.DevicePluginProps,
  {
    serviceAccount: string;
    deviceListStrategy: readonly Plugin.DeviceListStrategy[];
    nodeConfig: string;
    gpuOperatorWait: Plugin.GpuOperatorWaitProps;
    numaRefit: Plugin.NumaRefitProps;
  }
>;

/** Props that passed the schema, with every shorthand written out. */
export type ValidProps = With<
  HamiProps,
  {
    kubeVersion: string;
    scheduler: ValidSchedulerProps;
    devicePlugin: ValidPluginProps;
    mockDevicePlugin: With<Plugin.MockDevicePluginProps, { serviceAccount: string }>;
    openshift: OpenShiftProps;
    selinux: SelinuxProps;
  }
>;

/** What each part of an installation is resolved from. */
export interface Context {
  readonly props: ValidProps;
  readonly report: Report;
  readonly kube: KubeVersion;
  readonly release: HamiRelease;
  /** The version for an image without a tag, such as `2.11.0`. */
  readonly hamiVersion: string;
  readonly namespace: string;
  readonly names: Names;
}
