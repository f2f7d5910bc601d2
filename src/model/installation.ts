import { defined } from '../util/data';
import type { KubeVersion } from '../manifest/kube-version';
import { Names, resolveNames } from './names';
import { overPreset } from './presets';
import type { ChecksProps, Patch } from './props/hami';
import type { StringMap } from '../settings/kubernetes-types';
import type { HamiRelease } from './releases';
import { InvalidSettingsError, Report } from '../settings/report';
import { checkExistingAccounts } from './resolve/accounts';
import type { Context, ValidProps } from './resolve/context';
import { DevicePlugin, resolveDevicePlugin } from './resolve/device-plugin';
import { Devices, resolveDevices } from './resolve/devices';
import { MockDevicePlugin, resolveMockDevicePlugin } from './resolve/mock-device-plugin';
import { Platform, resolvePlatform } from './resolve/platform';
import { resolveScheduler, Scheduler } from './resolve/scheduler';
import { resolveTls, Tls } from './resolve/tls';
import { resolveHamiVersion, resolveKubeVersion, versionIn, withoutLacking } from './resolve/versions';
import { resolveWebhook, Webhook } from './resolve/webhook';
import { refuseOwnLabels } from './resolve/workload';
import { hamiProps } from './schema/hami';
import { validate } from '../settings/validate';

/** Every fact of one install, checked and stated once. A part that is switched off is absent. */
export interface Installation extends Platform {
  readonly kube: KubeVersion;
  readonly release: HamiRelease;
  readonly hamiVersion: string;
  readonly namespace: string;
  /** The values themselves name the namespace, so it does not follow a Helm release's. */
  readonly fixedNamespace?: boolean;
  readonly names: Names;
  readonly labels: StringMap;
  readonly annotations: StringMap;
  readonly devices: Devices;
  readonly scheduler: Scheduler;
  readonly tls?: Tls;
  readonly webhook?: Webhook;
  readonly devicePlugin?: DevicePlugin;
  /** The account that the scheduler trusts for /refit, also when the plugin is installed some other way. */
  readonly pluginAccountName: string;
  readonly mockDevicePlugin?: MockDevicePlugin;
  readonly serviceMonitors: boolean;
  readonly legacyMetrics: boolean;
  readonly patches: readonly Patch[];
  readonly checks: ChecksProps;
  /** The valid props that it was resolved from, the preset's included. */
  readonly props: ValidProps;
}

export interface ResolveOptions {
  readonly defaultNamespace?: string;
  readonly allowUnknownKeys?: boolean;
}

/** Checks the props and fills in the defaults. Throws an `InvalidSettingsError` with all that is wrong. */
export function resolveInstallation(input: unknown, report: Report, options: ResolveOptions = {}): Installation {
  const { defaultNamespace = 'kube-system', allowUnknownKeys = false } = options;
  const { value, faults } = validate(hamiProps, defined(input ?? {}));
  for (const { path, message, unknownKey } of faults) {
    if (unknownKey && allowUnknownKeys) report.warn(path, message);
    else report.drop(path, message);
  }
  if (value === undefined) throw new InvalidSettingsError(report.notices);

  const given = value as ValidProps;
  const withPreset = overPreset(given);
  const kube = resolveKubeVersion(withPreset, report);
  const { release, hamiVersion } = resolveHamiVersion(withPreset, report);
  const props = withoutLacking(withPreset, release, report);
  const names = resolveNames(props, report);
  const namespace = props.namespace ?? defaultNamespace;
  const context: Context = { props, report, kube, release, hamiVersion, namespace, names };

  refuseOwnLabels(context, 'labels', props.labels);
  const devices = resolveDevices(context);
  const scheduler = resolveScheduler(context);
  const devicePlugin = resolveDevicePlugin(context, devices);
  const mockDevicePlugin = resolveMockDevicePlugin(context, devices);
  const tls = resolveTls(context, devicePlugin?.refit);
  const installation: Installation = {
    ...resolvePlatform(context, Boolean(devicePlugin ?? mockDevicePlugin)),
    kube,
    release,
    hamiVersion: versionIn(scheduler.extender.image.tag, release) ?? hamiVersion,
    namespace,
    names,
    labels: props.labels ?? {},
    annotations: props.annotations ?? {},
    devices,
    scheduler,
    tls,
    webhook: resolveWebhook(context, tls),
    devicePlugin,
    pluginAccountName: devicePlugin?.account.name ?? props.devicePlugin?.serviceAccount ?? names.devicePlugin,
    mockDevicePlugin,
    serviceMonitors: props.serviceMonitors ?? false,
    legacyMetrics: props.legacyMetrics ?? false,
    patches: props.patches ?? [],
    checks: props.checks ?? {},
    props,
  };
  checkExistingAccounts(context, input, { scheduler, devicePlugin, mockDevicePlugin });
  report.throwIfFailed();
  return installation;
}
