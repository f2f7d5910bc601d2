import { Installation, resolveInstallation } from '../model/installation';
import { InvalidSettingsError, Report } from '../settings/report';
import { derive } from './derive';
import { Draft } from './draft';
import { ByProp, Given, givenInForce, noticeAt, placesOf } from './given';
import { mergeSettings } from './merge';
import { valuesNaming } from './naming';
import { remark } from './remarks';
import { readSettings } from './settings';
import type { ValuesFile } from './values-file';

export interface ValuesInput {
  /** Later ones win. */
  readonly files: readonly ValuesFile[];
  readonly given: ByProp<Given>;
  /** How to call a prop that nothing gives. */
  readonly labels?: ByProp<string>;
  readonly allowUnknownKeys?: boolean;
}

/** Throws an `InvalidSettingsError` that names each key as the user wrote it. */
export function resolveValues({ files, given, labels = {}, allowUnknownKeys = false }: ValuesInput): {
  installation: Installation;
  report: Report;
} {
  const notices = files.flatMap((file) => file.notices);
  const settings = readSettings(
    files.flatMap((file) => file.layers),
    allowUnknownKeys,
    notices,
  );
  if (files.some((file) => file.broken)) throw new InvalidSettingsError(notices);
  const merged = mergeSettings(settings, notices);

  const override = merged.get('namespaceOverride');
  const inForce = givenInForce(given, files, override, notices);
  const report = new Report(valuesNaming(settings, placesOf(inForce, labels, merged)));
  report.include(notices);

  const draft = new Draft(merged, settings, report);
  for (const [prop, one] of Object.entries(inForce)) if (one) draft.set(prop, one.text);
  derive(draft);
  const installation = resolveInstallation(draft.props, report, { allowUnknownKeys });
  remark(draft, settings, installation);
  if (draft.get('hamiVersion') === undefined) compareChartVersion(files, installation, report);
  return { installation: { ...installation, fixedNamespace: override !== undefined }, report };
}

function compareChartVersion(files: readonly ValuesFile[], { hamiVersion }: Installation, report: Report): void {
  const stated = files.findLast((file) => file.chartVersion)?.chartVersion;
  if (stated === undefined || stated.text.replace(/^v/, '') === hamiVersion) return;
  const message = `The chart's version is ${stated.text}, but the output is for HAMi ${hamiVersion}. Choose with ${report.name('hamiVersion')}.`;
  report.include([noticeAt(stated, 'warning', message)]);
}
