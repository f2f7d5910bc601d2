// The props that come from beside the values: flags, a fleet's fields, or a HelmRelease's or an Application's.
import type { KnownNotice } from '../settings/report';
import type { Json } from '../util/data';
import type { Place } from './naming';
import type { NoticeId } from '../settings/notice-ids';

export interface Given extends Place {
  readonly text: string;
}

export type GivenProp = 'kubeVersion' | 'hamiVersion' | 'release' | 'namespace';
export type ByProp<T> = Readonly<Partial<Record<GivenProp, T>>>;

export function noticeAt(place: Place, severity: 'notice' | 'warning', id: NoticeId, message: string): KnownNotice {
  return { severity, id, subject: place.subject, location: place.location, message };
}

/** The flags and wrapper fields that apply. They override the values, except that `namespaceOverride` wins, as in Helm. */
export function givenInForce(
  given: ByProp<Given>,
  files: readonly ByProp<Given>[],
  namespaceOverride: Json | undefined,
  notices: KnownNotice[],
): ByProp<Given> {
  // A wrapper says where HAMi runs. Installing it elsewhere would take its cluster-wide objects.
  const orWrappers = (prop: 'release' | 'namespace'): Given | undefined => {
    const stated = given[prop] ? undefined : files.findLast((file) => file[prop])?.[prop];
    if (stated) notices.push(noticeAt(stated, 'notice', 'wrapper-target', `The ${prop} is ${stated.text}.`));
    return given[prop] ?? stated;
  };
  const [release, namespace] = [orWrappers('release'), orWrappers('namespace')];
  if (namespaceOverride === undefined) return { ...given, release, namespace };
  if (namespace && namespace.text !== namespaceOverride) {
    notices.push(
      noticeAt(
        namespace,
        'warning',
        'no-effect',
        `Has no effect, because namespaceOverride is ${String(namespaceOverride)}.`,
      ),
    );
  }
  return { ...given, release, namespace: undefined };
}

/** How messages name each of these props: by where it was given, or by its flag if nothing sets it. */
export function placesOf(
  inForce: ByProp<Given>,
  labels: ByProp<string>,
  values: ReadonlyMap<string, Json>,
): ByProp<Place> {
  const places: Record<string, Place> = {};
  for (const [prop, subject] of Object.entries(labels)) {
    if (!values.has(prop === 'namespace' ? 'namespaceOverride' : prop)) places[prop] = { subject };
  }
  for (const [prop, one] of Object.entries(inForce))
    if (one) places[prop] = { subject: one.subject, location: one.location };
  return places;
}
