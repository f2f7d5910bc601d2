import type { Field } from '../../../manifest/field';
import { containerIn } from '../../hami/components';
import { Metric, METRICS, REMOVED_METRICS } from '../../hami/metrics';
import { KNOWN_MINORS } from '../../hami/version';
import { describePlatform, Platform, platformsOf } from '../../hami/workloads/platform';
import { misspelt } from '../../hami/workloads/spelling';
import { queriesOf, recordedMetricsOf } from '../../links/queries';
import type { Rule } from '../../rule';

interface Absence {
  /** Completes "which HAMi ...". */
  readonly why: string;
  readonly instead?: string;
}

const CURRENT_NAMES = [...METRICS.values()].filter(({ replacedBy }) => !replacedBy).map(({ name }) => name);

export const metricNames: Rule = {
  id: 'metric-names',
  topic: 'HAMi',
  summary: 'An alert rule or a dashboard uses a metric name that the install does not export',
  why: 'Such a query returns nothing, so the alert never fires and the panel stays empty. HAMi 2.9 renamed every metric, and serves the old names only on request.',
  severities: { warning: 'always' },
  fix: 'Use the `hami_` names and their labels, or set `legacyMetrics: true` in the install.',
  *check(index, target) {
    const platforms = platformsOf(index, target);
    const [first] = platforms;
    if (!first || platforms.some(({ minor }) => minor < KNOWN_MINORS.oldest)) return;
    const recorded = recordedMetricsOf(index);
    // A dashboard is one field that repeats a name in many panels.
    const reported = new Map<Field, Set<string>>();
    for (const { at, words } of queriesOf(index)) {
      const names = reported.get(at) ?? new Set();
      reported.set(at, names);
      for (const name of words) {
        const absence = absenceOf(name, first);
        if (!absence || names.has(name) || recorded.has(name)) continue;
        // `old or new` is written on purpose, for a fleet with several versions.
        if (words.has(absence.instead ?? '') || platforms.some((each) => !absenceOf(name, each))) continue;
        names.add(name);
        yield {
          severity: 'warning',
          at,
          related: first.install?.extender.commandField,
          message: `${at.owner} queries ${name}, which ${describePlatform(first)} ${absence.why}, so it returns nothing.`,
          remedy: absence.instead
            ? `Use ${absence.instead}, and check the labels.`
            : 'Remove the query, or upgrade HAMi.',
        };
      }
    }
  },
};

function absenceOf(name: string, platform: Platform): Absence | undefined {
  const metric = METRICS.get(name);
  if (!metric) {
    // HAMi's WebUI and vendors' exporters use the prefix too, so only a near miss counts.
    const instead = REMOVED_METRICS.get(name) ?? (name.startsWith('hami_') ? misspelt(name, CURRENT_NAMES) : undefined);
    return instead === undefined ? undefined : { why: 'does not export', instead };
  }
  if (platform.minor < metric.since) return { why: `lacks (it came with 2.${metric.since})` };
  if (!metric.replacedBy || servesOldNames(platform, metric)) return undefined;
  return { why: 'exports only with legacyMetrics', instead: metric.replacedBy };
}

function servesOldNames({ install }: Platform, { exporter }: Metric): boolean {
  const exporters = [...(install?.workloads ?? [])].flatMap((workload) => containerIn(workload, exporter) ?? []);
  return exporters.some((container) => container.booleanFlag('legacy-metrics'));
}
