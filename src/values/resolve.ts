import { Installation, resolveInstallation } from '../model/installation';
import { InvalidSettingsError, Notice, Report } from '../model/report';
import { derive } from './derive';
import { Draft } from './draft';
import { mergeSettings } from './merge';
import { Place, valuesNaming } from './naming';
import { remark } from './remarks';
import { readSettings } from './settings';
import type { ValuesFile } from './values-file';

/** A prop that is given beside the values: by a flag, or by a field of a fleet's cluster. */
export interface Given extends Place {
  readonly text: string;
}

export type GivenProp = 'kubeVersion' | 'hamiVersion' | 'release' | 'namespace';

export interface ValuesInput {
  /** Later ones win. */
  readonly files: readonly ValuesFile[];
  readonly given: Readonly<Partial<Record<GivenProp, Given>>>;
  /** How to call a prop that nothing gives. */
  readonly labels?: Readonly<Partial<Record<GivenProp, string>>>;
  readonly allowUnknownKeys?: boolean;
}

/** Throws an `InvalidSettingsError` that names each key as the user wrote it. */
export function resolveValues({ files, given, labels = {}, allowUnknownKeys = false }: ValuesInput): {
  installation: Installation;
  report: Report;
} {
  const read = files.flatMap((file) => file.layers).map((layer) => readSettings(layer, allowUnknownKeys));
  const notices = [...files, ...read].flatMap((part) => part.notices);
  if (files.some((file) => file.broken)) throw new InvalidSettingsError(notices);
  const settings = read.flatMap((part) => part.settings);
  const merged = mergeSettings(settings, notices);

  const outside = {
    release: adopt(files, 'release', given, notices),
    namespace: adopt(files, 'namespace', given, notices),
  };
  // As in Helm, namespaceOverride beats the release's namespace.
  const override = merged.get('namespaceOverride');
  if (override !== undefined && outside.namespace && outside.namespace.text !== override) {
    const { subject, location } = outside.namespace;
    notices.push({
      severity: 'warning',
      subject,
      location,
      message: `Has no effect, because namespaceOverride is ${String(override)}.`,
    });
  }
  const inForce = { ...given, ...outside, ...(override !== undefined && { namespace: undefined }) };
  const unset = Object.entries(labels).filter(
    ([prop]) => !merged.has(prop === 'namespace' ? 'namespaceOverride' : prop),
  );
  const places = Object.entries(inForce).flatMap(([prop, one]) =>
    one ? [[prop, { subject: one.subject, location: one.location }]] : [],
  );
  const report = new Report(
    valuesNaming(settings, Object.fromEntries([...unset.map(([prop, subject]) => [prop, { subject }]), ...places])),
  );
  report.include(notices);

  const draft = new Draft(merged, settings, report);
  for (const [prop, one] of Object.entries(inForce)) if (one) draft.set(prop, one.text);
  derive(draft);
  const installation = resolveInstallation(draft.props, report, { allowUnknownKeys });
  remark(draft, settings, installation);
  if (draft.get('hamiVersion') === undefined) compareChartVersion(files, installation, report);
  return { installation: { ...installation, fixedNamespace: override !== undefined }, report };
}

/** A HelmRelease or an Application says where HAMi runs. Installing it elsewhere would take its cluster-wide objects. */
function adopt(
  files: readonly ValuesFile[],
  prop: 'release' | 'namespace',
  given: ValuesInput['given'],
  notices: Notice[],
): Given | undefined {
  const stated = files.findLast((file) => file[prop])?.[prop];
  if (given[prop] || stated === undefined) return given[prop];
  notices.push({
    severity: 'notice',
    subject: stated.subject,
    location: stated.location,
    message: `The ${prop} is ${stated.text}.`,
  });
  return stated;
}

function compareChartVersion(files: readonly ValuesFile[], { hamiVersion }: Installation, report: Report): void {
  const stated = files.findLast((file) => file.chartVersion)?.chartVersion;
  if (stated === undefined || stated.text.replace(/^v/, '') === hamiVersion) return;
  const message = `The chart's version is ${stated.text}, but the output is for HAMi ${hamiVersion}. Choose with ${report.name('hamiVersion')}.`;
  report.include([{ severity: 'warning', subject: stated.subject, location: stated.location, message }]);
}
