import { Chart } from 'cdk8s';
import { Construct } from 'constructs';
import { ConsistencyChecks } from '../guard/consistency-checks';
import { isNoticeId } from '../settings/notice-ids';
import { Notice, printWarning, Report, waives } from '../settings/report';
import type { HamiReport } from './context';
import { exposeDeviceConfig } from './devices/expose';
import { Built, resolveInstallation } from './installation';
import type { HamiDeviceConfig, HamiDevicePlugin, HamiNodeAgent, HamiScheduler, HamiWebhook } from './members';
import { checkLaterPatches } from './patched-objects';
import type { HamiProps } from './props';
import { addComponents } from './synthesise';

/**
 * A complete install of HAMi. Wrong props throw an `InvalidSettingsError` here, and objects of the Chart that do not
 * fit together fail `app.synth()`.
 */
export class Hami extends Construct {
  /** The namespace that it is installed into. */
  readonly namespace: string;
  /** The version of HAMi that flags and config are written for, such as `2.11.0`. */
  readonly hamiVersion: string;
  /** The `schedulerName` of pods that HAMi schedules. */
  readonly schedulerName: string;
  /** The resource names that make a pod an accelerator pod. */
  readonly resourceNames: readonly string[];
  /** The ConfigMap that the scheduler and the plugins share, for a vendor's own plugin to mount. */
  readonly deviceConfig: HamiDeviceConfig;
  /** The warnings and notices about the props, without the waived ones. */
  readonly notices: readonly Notice[];
  private readonly built: Built;

  constructor(scope: Construct, id: string, props: HamiProps) {
    super(scope, id);
    const chart = Chart.of(this);
    const report: HamiReport = new Report(undefined, chart.node.path);
    const installation = resolveInstallation(props, report, { defaultNamespace: chart.namespace });
    this.built = addComponents(this, installation, report);
    this.namespace = installation.namespace;
    this.hamiVersion = installation.hamiVersion;
    this.schedulerName = installation.scheduler.name;
    this.resourceNames = installation.devices.allResources;
    this.deviceConfig = exposeDeviceConfig(this.built.scheduler.deviceConfig, installation.devices);

    const { checks, onNotice } = installation.general;
    const { enabled, waivers, external } = checks;
    if (enabled) {
      new ConsistencyChecks(this, 'checks', { waivers, external, kubeVersion: installation.kube.tag, onNotice });
      checkLaterPatches(this, (notice) => {
        if (!waivers.some((waiver) => waives(waiver, notice)))
          (onNotice ?? printWarning)({ ...notice, chart: chart.node.path });
      });
    } else if (external.length > 0 || waivers.some(({ rule }) => !isNoticeId(rule))) {
      const message =
        'Waivers of findings, and external objects, have no effect. Give them to your own ConsistencyChecks.';
      report.note('no-effect', 'checks.enabled', message);
    }
    report.warnOfUnusedWaivers('checks.waivers');
    this.notices = report.notices;
    for (const notice of this.notices) (onNotice ?? printWarning)(notice);
  }

  /** The scheduler. Its port `webhook` serves /refit too. */
  get scheduler(): HamiScheduler {
    return this.built.scheduler;
  }

  /** NVIDIA's device plugin. Throws if it is switched off. */
  get devicePlugin(): HamiDevicePlugin {
    return this.built.devicePlugin ?? this.switchedOff('devicePlugin');
  }

  /** The mock plugin. Throws if it is switched off. */
  get mockDevicePlugin(): HamiNodeAgent {
    return this.built.mockDevicePlugin ?? this.switchedOff('mockDevicePlugin');
  }

  /** Ascend's device plugin. Throws if it is switched off. */
  get ascendPlugin(): HamiNodeAgent {
    return this.built.ascendPlugin ?? this.switchedOff('devices.ascend.plugin');
  }

  /** The webhook. Throws if it is switched off. */
  get webhook(): HamiWebhook {
    return this.built.webhook ?? this.switchedOff('webhook');
  }

  private switchedOff(prop: string): never {
    throw new Error(`${this.node.path} has no ${prop}. Set ${prop}.enabled to true.`);
  }
}
