import { Chart } from 'cdk8s';
import { Construct } from 'constructs';
import type { Finding } from '../checks/finding';
import type { CheckOptions } from '../checks/options';
import { formatFindings } from '../checks/report/text';
import { checkManifests } from '../checks/run';
import { apiObjectsOf } from '../kube/objects';
import { isNoticeId } from '../settings/notice-ids';
import { Notice, printWarning, waives } from '../settings/report';
import { unique } from '../util/data';
import { misprintNotices } from './misprints';

export interface ConsistencyChecksProps extends CheckOptions {
  /**
   * Receives each finding that is not an error.
   * @default - prints warnings to standard error
   */
  readonly onNotice?: (notice: Notice) => void;
}

const guards = new WeakMap<Chart, ChartGuard>();
const guardsInApp = new WeakMap<object, number>();

/**
 * Runs the consistency rules on all of its Chart's finished objects, so that an error fails `app.synth()`. Several in
 * one Chart, such as yours and the one inside `Hami`, run once, with all their waivers and rules.
 */
export class ConsistencyChecks extends Construct {
  constructor(scope: Construct, id: string, props: ConsistencyChecksProps = {}) {
    super(scope, id);
    const chart = Chart.of(this);
    const guard = guards.get(chart) ?? new ChartGuard(chart);
    guards.set(chart, guard);
    guard.props.push(props);
  }
}

class ChartGuard {
  readonly props: ConsistencyChecksProps[] = [];
  private readonly told = new Set<string>();
  private passed = false;

  constructor(private readonly chart: Chart) {
    guardsInApp.set(chart.node.root, (guardsInApp.get(chart.node.root) ?? 0) + 1);
    chart.node.addValidation({ validate: () => this.validate() });
    // cdk8s validates the whole App again for each Chart that it writes. Only this Chart's own turn needs a new verdict.
    const toJson = chart.toJson.bind(chart);
    chart.toJson = () => {
      this.passed = false;
      return toJson();
    };
  }

  private validate(): string[] {
    if (this.passed && (guardsInApp.get(this.chart.node.root) ?? 0) > 1) return [];
    // Chart.toJson would validate again, without end.
    const objects = apiObjectsOf(this.chart).filter((object) => object.chart === this.chart);
    const errors = this.check(objects.map((object) => object.toJson()));
    this.passed = errors.length === 0;
    // A synth is synchronous, so whatever comes later may have changed anything.
    queueMicrotask(() => (this.passed = false));
    return this.passed
      ? []
      : [`This Chart's objects are not consistent:\n${formatFindings(errors, { colour: false })}`];
  }

  /** Tells what is not an error, and gives the errors. */
  private check(objects: readonly unknown[]): Finding[] {
    const waivers = this.props.flatMap((props) => props.waivers ?? []);
    const findings = checkManifests(objects, {
      ...this.props.reduceRight((later, props) => ({ ...later, ...props }), {}),
      kubeVersion: this.props.find((props) => props.kubeVersion)?.kubeVersion,
      waivers: waivers.filter(({ rule }) => !isNoticeId(rule)),
      external: this.props.flatMap((props) => props.external ?? []),
      rules: this.props.flatMap((props) => props.rules ?? []),
    });
    for (const finding of findings) if (finding.severity !== 'error') this.tell(toNotice(finding), finding.rule);
    for (const notice of misprintNotices(objects)) {
      if (!waivers.some((waiver) => waives(waiver, notice))) this.tell(notice);
    }
    return findings.filter(({ severity }) => severity === 'error');
  }

  /** A finding's message ends in its rule already, so only listeners get that as the id. */
  private tell(unplaced: Notice, id = unplaced.id): void {
    const notice = { ...unplaced, chart: this.chart.node.path };
    const key = JSON.stringify(notice);
    if (this.told.has(key)) return;
    this.told.add(key);
    const listeners = unique(this.props.flatMap((props) => props.onNotice ?? []));
    for (const listener of listeners) listener({ ...notice, id });
    if (listeners.length === 0) printWarning(notice);
  }
}

function toNotice({ severity, rule, object, message, remedy }: Finding): Notice {
  return {
    severity: severity === 'warning' ? 'warning' : 'notice',
    subject: object ? `${object.kind}/${object.name}` : 'checks',
    message: `${message} ${remedy} [${rule}]`,
  };
}
