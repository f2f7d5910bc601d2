import { Chart } from 'cdk8s';
import { Construct } from 'constructs';
import { resolveInstallation } from '../model/installation';
import type { HamiProps } from '../model/props/hami';
import { formatNotice, Notice, Report } from '../settings/report';
import { guardChart } from './chart-guard';
import type { HamiComponent, HamiServedComponent } from './component';
import { addComponents, Components } from './components';

function printWarning(notice: Notice): void {
  if (notice.severity === 'warning') console.warn(`cdk8s-hami: ${formatNotice(notice)}`);
}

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
  /** The warnings and notices about the props. */
  readonly notices: readonly Notice[];
  private readonly components: Components;

  constructor(scope: Construct, id: string, props: HamiProps) {
    super(scope, id);
    const chart = Chart.of(this);
    const report = new Report();
    const installation = resolveInstallation(props, report, { defaultNamespace: chart.namespace });
    this.components = addComponents(this, installation, report);
    this.namespace = installation.namespace;
    this.hamiVersion = installation.hamiVersion;
    this.schedulerName = installation.scheduler.name;
    this.resourceNames = installation.devices.allResources;
    this.notices = report.notices;

    const { onNotice = printWarning } = props;
    for (const notice of this.notices) onNotice(notice);
    guardChart(chart, { options: { ...installation.checks, kubeVersion: installation.kube.tag }, onNotice });
  }

  /** The scheduler. Its port `webhook` serves /refit too. */
  get scheduler(): HamiServedComponent<'webhook' | 'metrics'> {
    return this.components.scheduler;
  }

  /** NVIDIA's device plugin. Throws if it is switched off. */
  get devicePlugin(): HamiServedComponent {
    return this.components.devicePlugin ?? this.switchedOff('devicePlugin');
  }

  /** The mock plugin. Throws if it is switched off. */
  get mockDevicePlugin(): HamiComponent {
    return this.components.mockDevicePlugin ?? this.switchedOff('mockDevicePlugin');
  }

  private switchedOff(prop: string): never {
    throw new Error(`${this.node.path} has no ${prop}. Set ${prop}.enabled to true.`);
  }
}
