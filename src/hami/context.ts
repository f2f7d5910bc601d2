import type { KubeVersion } from '../manifest/kube-version';
import type { Report } from '../settings/report';
import type { AnyRows, Filled, Given, PathIn } from '../settings/setting';
import type { Names } from './names';
import type { HamiProps } from './props';
import type { HamiRelease } from './releases';
import type { generalSettings } from './settings';

/** The dotted path of a prop of `Hami`. */
export type HamiPath = PathIn<HamiProps>;
export type HamiReport = Report<HamiPath>;

/** The facts that every component shares. */
export interface SharedFacts {
  readonly kube: KubeVersion;
  readonly release: HamiRelease;
  /** The version for an image without a tag, such as `2.11.0`. */
  readonly hamiVersion: string;
  readonly namespace: string;
  readonly names: Names;
  readonly general: Filled<typeof generalSettings>;
}

/** What each component is resolved from. */
export interface Context extends SharedFacts {
  readonly report: HamiReport;
  /** The props as they came, where a ServiceAccount may still be a construct. */
  readonly input: unknown;
  /** The settings of any component's section, with their defaults. */
  settings<Inner extends AnyRows>(section: { readonly rows: Inner }): Filled<Inner>;
  /** Only what the user or the preset gave for a section. */
  given<Inner extends AnyRows>(section: { readonly rows: Inner }): Given<Inner>;
}
