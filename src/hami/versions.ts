import { isDeepStrictEqual } from 'node:util';
import { valueAt, without } from '../util/data';
import { HOW_TO_FIND_KUBE_VERSION, KUBE_SINCE, KubeVersion, parseKubeVersion } from '../manifest/kube-version';
import { DEFAULT_RELEASE, HAMI_RELEASES, HamiRelease, lacks } from './releases';
import { steps } from '../settings/report';
import type { PlacedSetting } from '../settings/setting';
import type { HamiPath, HamiReport } from './context';
import type { HamiProps } from './props';

/** Takes the place of a version that was refused, so that the other errors are still found. */
const ANY_KUBE_VERSION: KubeVersion = { minor: Infinity, tag: 'unknown' };

const TAG_PATHS: readonly HamiPath[] = [
  'images.tag',
  'scheduler.extender.image.tag',
  'devicePlugin.image.tag',
  'devicePlugin.monitor.image.tag',
];
const SUPPORTED = HAMI_RELEASES.map(({ minor }) => minor).join(' or ');

export function resolveKubeVersion({ kubeVersion }: Partial<HamiProps>, report: HamiReport): KubeVersion {
  const version = parseKubeVersion(kubeVersion ?? '');
  if (version === undefined) {
    const cause = kubeVersion === undefined ? 'Is required' : `"${kubeVersion}" is not a Kubernetes version`;
    report.error('kubeVersion', `${cause}. Give the cluster's, such as v1.34.3: ${HOW_TO_FIND_KUBE_VERSION}.`);
  } else if (version.minor < KUBE_SINCE.supported) {
    report.error(
      'kubeVersion',
      `Kubernetes ${kubeVersion} is too old. Use 1.${KUBE_SINCE.supported} or later, in quotes if YAML could read it as a number.`,
    );
  } else {
    return version;
  }
  return ANY_KUBE_VERSION;
}

/** The minor version that a tag such as `v2.11.0-rc1@sha256:...` starts with. */
function minorOf(tag: string): string | undefined {
  return /^v?(\d+\.\d+)(?:$|[.@-])/.exec(tag)?.[1];
}

/** The version of this release that a tag starts with. */
export function versionIn(tag: string, { minor }: HamiRelease): string | undefined {
  const version = /^v?(\d+\.\d+\.\d+)/.exec(tag)?.[1];
  return version?.startsWith(`${minor}.`) ? version : undefined;
}

/** The version comes from `hamiVersion`, else from the image's tag. No tag may contradict it. */
export function resolveHamiVersion(
  props: Partial<HamiProps>,
  report: HamiReport,
): { release: HamiRelease; hamiVersion: string } {
  const tags = TAG_PATHS.flatMap((path) => {
    const tag = valueAt(props, steps(path));
    return typeof tag === 'string' ? [{ path, text: tag }] : [];
  });
  const tagsInUse = tags.length === TAG_PATHS.length ? tags.slice(1) : tags;
  const stated =
    props.hamiVersion === undefined ? undefined : { path: 'hamiVersion' as const, text: props.hamiVersion };
  const source = stated ?? tagsInUse.find(({ text }) => minorOf(text)) ?? tagsInUse[0];
  if (source === undefined) return { release: DEFAULT_RELEASE, hamiVersion: DEFAULT_RELEASE.defaultVersion };

  const minor = stated && !/^v?\d+\.\d+(\.\d+)?$/.test(stated.text) ? undefined : minorOf(source.text);
  const release = HAMI_RELEASES.find((candidate) => candidate.minor === minor);
  if (release === undefined) {
    const setting = report.name('hamiVersion');
    report.error(
      source.path,
      minor === undefined && !stated
        ? `"${source.text}" does not tell the version of HAMi, which the flags depend on. Set ${setting} to ${SUPPORTED}.`
        : `HAMi ${source.text} is not supported: its binaries take other flags. Use ${SUPPORTED}.`,
    );
    return { release: DEFAULT_RELEASE, hamiVersion: DEFAULT_RELEASE.defaultVersion };
  }
  for (const { path, text } of tagsInUse) {
    // A private build may have any tag, but one that reads as another HAMi release is a mistake.
    if (minorOf(text)?.startsWith('2.') && minorOf(text) !== minor) {
      report.error(
        path,
        `The image ${text} would exit on the flags of HAMi ${minor}, which ${report.name(source.path)} asks for. Make the two agree.`,
      );
    }
  }
  return { release, hamiVersion: versionIn(stated?.text ?? '', release) ?? release.defaultVersion };
}

/** Takes out the props that this release cannot act on, and says so. */
export function withoutLacking<Props>(
  props: Props,
  settings: readonly PlacedSetting[],
  release: HamiRelease,
  report: HamiReport,
): Props {
  return settings.reduce((rest, { row, prop }) => {
    const path = steps(prop);
    const value = lacks(release, row) ? valueAt(rest, path) : undefined;
    if (value === undefined) return rest;
    if (isDeepStrictEqual(value, row.before ?? row.default)) {
      report.note('no-effect', path, `Has no effect on HAMi ${release.minor}.`);
    } else {
      report.error(path, `HAMi ${release.minor} does not have this. Remove it, or use HAMi ${row.since}.`);
    }
    return without(rest, path) as Props;
  }, props);
}
