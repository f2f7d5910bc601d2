import { Chart, Yaml } from 'cdk8s';
import type { Finding } from '../checks/finding';
import type { CheckOptions } from '../checks/options';
import { formatFindings } from '../checks/report/text';
import { checkManifests } from '../checks/run';
import type { Notice } from '../settings/report';
import { isRecord } from '../util/data';
import { needsQuotes } from '../yaml/quote';
import { apiObjectsOf } from './patches';

interface Install {
  readonly options: CheckOptions;
  readonly onNotice: (notice: Notice) => void;
}

const guards = new WeakMap<Chart, ChartGuard>();
const guardsInApp = new WeakMap<object, number>();

/** Runs the consistency checks on all of a Chart's finished objects when its App is synthesised. */
export function guardChart(chart: Chart, install: Install): void {
  const guard = guards.get(chart) ?? new ChartGuard(chart);
  guards.set(chart, guard);
  guard.installs.push(install);
}

class ChartGuard {
  readonly installs: Install[] = [];
  private readonly told = new Set<string>();
  private last?: { readonly fingerprint: string; readonly errors: string[] };

  constructor(private readonly chart: Chart) {
    guardsInApp.set(chart.node.root, (guardsInApp.get(chart.node.root) ?? 0) + 1);
    chart.node.addValidation({ validate: () => this.validate() });
  }

  /** cdk8s validates the whole App again for each Chart that it writes, so among many the verdict must be kept. */
  private validate(): string[] {
    const objects = apiObjectsOf(this.chart).filter((object) => object.chart === this.chart);
    const fingerprint = objects
      .map((object) => (Reflect.get(object, 'patches') as unknown[] | undefined)?.length)
      .join();
    const amongMany = (guardsInApp.get(this.chart.node.root) ?? 0) > 1;
    if (!amongMany || this.last?.fingerprint !== fingerprint) {
      // Chart.toJson would validate again, without end.
      this.last = { fingerprint, errors: this.check(objects.map((object) => object.toJson())) };
      // A synth is synchronous, so whatever comes later may have changed anything.
      queueMicrotask(() => (this.last = undefined));
    }
    return this.last?.errors ?? [];
  }

  private check(objects: readonly unknown[]): string[] {
    const options = this.installs.map((install) => install.options);
    const findings = checkManifests(objects, {
      kubeVersion: options[0]?.kubeVersion,
      waivers: options.flatMap(({ waivers = [] }) => waivers),
      external: options.flatMap(({ external = [] }) => external),
    });
    const errors = findings.filter(({ severity }) => severity === 'error');
    const others = findings.filter(({ severity }) => severity !== 'error').map(toNotice);
    for (const notice of [...others, ...textsThatCdk8sMisprints(objects).map(misprintNotice)]) this.tell(notice);
    return errors.length === 0
      ? []
      : [`HAMi's objects are not consistent:\n${formatFindings(errors, { colour: false })}`];
  }

  private tell(notice: Notice): void {
    const key = JSON.stringify(notice);
    if (this.told.has(key)) return;
    this.told.add(key);
    this.installs[0]?.onNotice(notice);
  }
}

function toNotice({ severity, rule, object, message, remedy }: Finding): Notice {
  return {
    severity: severity === 'warning' ? 'warning' : 'notice',
    subject: object ? `${object.kind}/${object.name}` : 'checks',
    message: `${message} ${remedy} [${rule}]`,
  };
}

/** cdk8s leaves a few texts bare that kubectl reads as something else, such as `0o755`. */
function textsThatCdk8sMisprints(value: unknown): string[] {
  if (Array.isArray(value) || isRecord(value)) return Object.values(value).flatMap(textsThatCdk8sMisprints);
  if (typeof value !== 'string' || !needsQuotes(value)) return [];
  const readAsNumber = /^[-+]?(0[obx]|[\d_.]+e)/i.test(value) && Yaml.stringify(value) === `${value}\n`;
  return readAsNumber || /[\u0085\u2028\u2029]/.test(value) ? [value] : [];
}

function misprintNotice(text: string): Notice {
  return {
    severity: 'warning',
    subject: JSON.stringify(text),
    message:
      'cdk8s writes this text so that kubectl misreads it. Change it, or write the Chart with toYaml(chart.toJson()).',
  };
}
