import type { Field } from '../../../manifest/field';
import { memoize, once } from '../../../util/maps';
import type { CheckIndex } from '../../check-index';
import type { Severity } from '../../finding';
import type { Target } from '../../rule';
import { configOf } from '../configs';
import { Install, installsOf } from '../installs';
import { KNOWN_MINORS, versionOf } from '../version';
import { defaultDevicesOf, Device, devicesIn, Meaning, meaningsOf } from './devices';
import { POD_TREATMENTS, PodTreatment, podTreatmentOf } from './releases';

export const DEFAULT_SCHEDULER = 'default-scheduler';

/** HAMi as an application's pods meet it: an install among the objects, or the defaults of a version. */
export interface Platform {
  /** Absent when the defaults stand in. */
  readonly install?: Install;
  readonly minor: number;
  readonly treatment: PodTreatment;
  /** The severity of what cannot work in this version, and works in others. */
  readonly misfit: Severity;
  /** Those that are switched on. The defaults have every vendor on, since nothing shows which ones a cluster uses. */
  readonly devices: readonly Device[];
  readonly meanings: ReadonlyMap<string, Meaning>;
  /** False when an install's device config is not among the objects, so that its names may be any. */
  readonly knowsNames: boolean;
  /** The device config, when it is among the objects. */
  readonly config?: Field;
  readonly schedulerName: string;
  /** Whether the webhook takes over pods that have `default-scheduler`, which the API server fills in. */
  readonly takesDefaultScheduler: boolean;
}

export const KNOWN_VERSIONS = [...POD_TREATMENTS.keys()].map((minor) => `2.${minor}`).join(', ');

/** The minor version in `2.10` or `v2.10.0`, if it is a known one. */
export function hamiMinorOf(version: string | undefined): number | undefined {
  const minor = Number(/^v?2\.(\d+)(\.\d+)?$/.exec(version ?? '')?.[1]);
  return POD_TREATMENTS.has(minor) ? minor : undefined;
}

const installedPlatformsOf = memoize((index: CheckIndex): readonly Platform[] =>
  installsOf(index).map((install) => {
    const { extender } = install;
    const { minor, source } = versionOf(extender);
    const [treatment, config] = [podTreatmentOf(minor), configOf(index, extender)];
    // Most inputs hold no application's pod or quota, and never ask.
    const devices = once(() =>
      (config ? devicesIn(config) : defaultDevicesOf(treatment)).filter(
        ({ flag }) => flag === undefined || extender.booleanFlag(flag),
      ),
    );
    const meanings = once(() => meaningsOf(devices()));
    const isCertain = source === 'image' && minor >= KNOWN_MINORS.oldest && minor <= KNOWN_MINORS.newest;
    return {
      install,
      minor,
      treatment,
      misfit: isCertain ? 'error' : 'warning',
      get devices(): Platform['devices'] {
        return devices();
      },
      get meanings(): Platform['meanings'] {
        return meanings();
      },
      knowsNames: config !== undefined,
      config,
      schedulerName: extender.flag('scheduler-name')?.value || DEFAULT_SCHEDULER,
      takesDefaultScheduler: extender.booleanFlag('force-overwrite-default-scheduler') ?? true,
    };
  }),
);

/** None when the objects hold no install and no version is given: the cluster may then have no HAMi at all. */
export function platformsOf(index: CheckIndex, { hamiVersion }: Target): readonly Platform[] {
  const [installed, minor] = [installedPlatformsOf(index), hamiMinorOf(hamiVersion)];
  if (installed.length > 0 || minor === undefined) return installed;
  const treatment = podTreatmentOf(minor);
  const devices = defaultDevicesOf(treatment);
  return [
    {
      minor,
      treatment,
      misfit: 'error',
      devices,
      meanings: meaningsOf(devices),
      knowsNames: true,
      schedulerName: 'hami-scheduler',
      takesDefaultScheduler: true,
    },
  ];
}

export function describePlatform({ install, minor }: Platform): string {
  return install ? `this install of HAMi 2.${minor}` : `HAMi 2.${minor} with its defaults`;
}
