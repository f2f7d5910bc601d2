import { Installation, resolveInstallation } from '../hami/installation';
import { InvalidSettingsError, KnownNotice, Report } from '../settings/report';
import { derive } from './derive';
import { Draft } from './draft';
import { ByProp, Given, GivenProp, givenInForce, noticeAt, placesOf } from './given';
import { inControllerOrder } from './layer';
import { mergeEntries } from './merge';
import { valuesNaming } from './naming';
import { remark } from './remarks';
import { readEntries } from './entries';
import type { ValuesFile } from './values-file';
import type { HamiReport } from '../hami/context';
import { hamiTags } from '../hami/versions';

export interface ValuesInput {
  /** Later ones win. */
  readonly files: readonly ValuesFile[];
  readonly given: ByProp<Given>;
  /** How to call a prop that nothing gives. */
  readonly labels?: ByProp<string>;
  readonly allowUnknownKeys?: boolean;
}

export interface ResolvedValues {
  readonly installation: Installation;
  readonly report: HamiReport;
  /** The props that the values stand for. */
  readonly props: unknown;
  /** The notices about keys and files, which the props alone would not give. They are in the report too. */
  readonly aboutValues: readonly KnownNotice[];
}

/** Throws an `InvalidSettingsError` that names each key as the user wrote it. */
export function resolveValues({ files, given, labels = {}, allowUnknownKeys = false }: ValuesInput): ResolvedValues {
  const notices = files.flatMap((file) => file.notices);
  const entries = readEntries(inControllerOrder(files.flatMap((file) => file.layers)), allowUnknownKeys, notices);
  if (files.some((file) => file.broken)) throw new InvalidSettingsError(notices);
  const merged = mergeEntries(entries, notices);

  const override = merged.get('namespaceOverride');
  const inForce = givenInForce(given, files, override, notices);
  const draft = new Draft(merged, entries, notices);
  for (const [prop, one] of Object.entries(inForce)) if (one) draft.set(prop as GivenProp, one.text);
  derive(draft);

  const report: HamiReport = new Report(valuesNaming(entries, placesOf(inForce, labels, merged)));
  report.include(notices);
  const installation = resolveInstallation(draft.props, report, { allowUnknownKeys });
  const reported = notices.length;
  remark(draft, entries, installation);
  if (draft.get('hamiVersion') === undefined) notices.push(...aboutUnstatedVersion(files, installation, report));
  report.include(notices.slice(reported));
  return {
    installation: { ...installation, fixedNamespace: override !== undefined },
    report,
    props: draft.props,
    aboutValues: notices,
  };
}

/** Values that ran under an older chart would otherwise move their owner to another HAMi in silence. */
function aboutUnstatedVersion(
  files: readonly ValuesFile[],
  { hamiVersion, props }: Installation,
  report: HamiReport,
): KnownNotice[] {
  const setting = report.name('hamiVersion');
  const chart = files.findLast((file) => file.chartVersion)?.chartVersion;
  if (chart) {
    const message = `The chart's version is ${chart.text}, but the output is for HAMi ${hamiVersion}. Choose with ${setting}.`;
    return chart.text.replace(/^v/, '') === hamiVersion ? [] : [noticeAt(chart, 'warning', 'chart-version', message)];
  }
  if (hamiTags(props).length > 0) return [];
  const message = `Nothing states the version, so the output is for HAMi ${hamiVersion}. Give the one that you run.`;
  return [noticeAt({ subject: setting }, 'notice', 'default-hami-version', message)];
}
