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
const MINORS: readonly string[] = HAMI_RELEASES.map(({ minor }) => minor);
const [OLDEST = '', NEWEST = ''] = [MINORS[0], MINORS.at(-1)];
const SUPPORTED = `${MINORS.slice(0, -1).join(', ')} or ${NEWEST}`;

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

function isNewerThanKnown(minor: string): boolean {
  return minor.localeCompare(NEWEST, 'en', { numeric: true }) > 0;
}

interface Stated {
  readonly path: HamiPath;
  readonly text: string;
}

/** The tags that the props give for HAMi's image, without one that every container overrides. */
export function hamiTags(props: Partial<HamiProps>): Stated[] {
  const tags = TAG_PATHS.flatMap((path) => {
    const tag = valueAt(props, steps(path));
    return typeof tag === 'string' ? [{ path, text: tag }] : [];
  });
  return tags.length === TAG_PATHS.length ? tags.slice(1) : tags;
}

/** The version comes from `hamiVersion`, else from the image's tag. */
export function resolveHamiVersion(
  props: Partial<HamiProps>,
  report: HamiReport,
): { release: HamiRelease; hamiVersion: string } {
  const tags = hamiTags(props);
  const stated =
    props.hamiVersion === undefined ? undefined : { path: 'hamiVersion' as const, text: props.hamiVersion };
  const source = stated ?? tags.find(({ text }) => minorOf(text)) ?? tags[0];
  const minor = stated && !/^v?\d+\.\d+(\.\d+)?$/.test(stated.text) ? undefined : minorOf(source?.text ?? '');
  const release = HAMI_RELEASES.find((candidate) => candidate.minor === minor);
  if (source === undefined || release === undefined) {
    if (source) report.error(source.path, whyUnknown(source, minor, report));
    return { release: DEFAULT_RELEASE, hamiVersion: DEFAULT_RELEASE.defaultVersion };
  }
  for (const tag of tags) checkTag(tag, release, source, report);
  return { release, hamiVersion: versionIn(stated?.text ?? '', release) ?? release.defaultVersion };
}

function whyUnknown({ path, text }: Stated, minor: string | undefined, report: HamiReport): string {
  const [setting, isTag] = [report.name('hamiVersion'), path !== 'hamiVersion'];
  if (minor === undefined)
    return `"${text}" does not tell the version of HAMi, which the flags depend on. Set ${setting} to ${SUPPORTED}.`;
  if (isNewerThanKnown(minor)) {
    const andTag = isTag ? '' : `, and ${report.name('images.tag')} to the image's tag`;
    return `HAMi ${text} is newer than any that this cdk8s-hami knows. Upgrade cdk8s-hami or, to run it with the flags of ${NEWEST}, set ${setting} to ${NEWEST}${andTag}.`;
  }
  const ownBuild = isTag ? ` If this is your own build of one of those, name it with ${setting}.` : '';
  return `HAMi ${text} is not supported: ${OLDEST} is the oldest that is. Upgrade HAMi with this move, by setting this to ${SUPPORTED.replace(/\d+\.\d+/g, isTag ? 'v$&.0' : '$&')}.${ownBuild}`;
}

/** A private build may have any tag. One that reads as another release of HAMi is a mistake, unless it is a newer one. */
function checkTag({ path, text }: Stated, release: HamiRelease, source: Stated, report: HamiReport): void {
  const minor = minorOf(text);
  if (minor === undefined || minor === release.minor || !/^[23]\./.test(minor)) return;
  if (!isNewerThanKnown(minor)) {
    const message = `The image ${text} does not fit the flags and config of HAMi ${release.minor}, which ${report.name(source.path)} asks for. Make the two agree.`;
    return report.error(path, message);
  }
  const cause = `HAMi ${text} is newer than any that this cdk8s-hami knows`;
  if ((source.path === 'hamiVersion' && release.minor === NEWEST) || minor.startsWith('3.')) {
    const message = `${cause}. It gets the flags, config and permissions of ${release.minor}, so read its release notes for changes to those.`;
    report.warn('newer-hami', path, message);
  } else {
    report.error(
      path,
      `${cause}. To run it with the flags of ${NEWEST}, set ${report.name('hamiVersion')} to ${NEWEST}.`,
    );
  }
}

/** Takes out the props that this release cannot act on, and says so. */
export function withoutLacking<Props>(
  props: Props,
  settings: readonly PlacedSetting[],
  release: HamiRelease,
  report: HamiReport,
): Props {
  return settings.reduce((rest, { row, prop }) => {
    if (!lacks(release, row)) return rest;
    const path = steps(prop);
    const value = valueAt(rest, path);
    if (value === undefined) return rest;
    if (isDeepStrictEqual(value, row.before ?? row.default)) {
      report.note('no-effect', path, `Has no effect on HAMi ${release.minor}.`);
    } else {
      report.error(path, `HAMi ${release.minor} does not have this. Remove it, or use HAMi ${row.since ?? row.until}.`);
    }
    return without(rest, path) as Props;
  }, props);
}
