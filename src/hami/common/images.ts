import type { ImagesProps } from '../props';
import type { ImageSettings } from './settings';

export interface Image extends Pick<ImageSettings, 'pullPolicy' | 'pullSecrets'> {
  /** Its own, which a registry for all images replaces in `reference`. */
  readonly registry: string;
  readonly repository: string;
  readonly tag: string;
  /** The tag that the user gave for this container alone. */
  readonly ownTag?: string;
  readonly reference: string;
  /** Whether it is known to be published under this name. */
  readonly published: boolean;
  /** Whose version an empty tag stands for in the Helm chart. */
  readonly follows?: 'hami' | 'cluster';
  /** Patterns that the other objects depend on. An image set at install time must match each just as this one does. */
  readonly decisive?: { readonly tag?: string; readonly repository?: string };
}

interface Source {
  readonly registry: string;
  readonly repository: string;
  readonly tag?: string;
  readonly inChina?: boolean;
}

/** Where an image is published, the default first. The others complete settings that were written for them. */
export type ImageSources = readonly [Source, ...Source[]];

export const ALIYUN = { registry: 'registry.cn-hangzhou.aliyuncs.com', inChina: true };

export function onDockerHub(repository: string): ImageSources {
  return [
    { registry: 'docker.io', repository },
    { registry: 'm.daocloud.io/docker.io', repository, inChina: true },
  ];
}

/** Fills in the parts that are not given. */
export function completeImage(sources: ImageSources, own: ImageSettings, all: ImagesProps, defaultTag = ''): Image {
  const givenRegistry = all.registry || own.registry;
  const inRepository = ({ repository }: Source): boolean => `/${own.repository}`.endsWith(`/${repository}`);
  const wantsChina = all.source === 'cn' && givenRegistry === undefined;
  const candidates = (own.repository === undefined ? sources : sources.filter(inRepository))
    // The longest repository that fits is the most specific.
    .toSorted((a, b) => (own.repository === undefined ? 0 : b.repository.length - a.repository.length));
  const source =
    candidates.find(({ registry, inChina }) => (wantsChina ? inChina : registry === own.registry)) ??
    candidates[0] ??
    sources[0];

  const registry = givenRegistry ?? source.registry;
  const repository = own.repository ?? source.repository;
  const tag = own.tag ?? source.tag ?? defaultTag;
  return {
    ...own,
    registry: own.registry ?? source.registry,
    repository,
    tag,
    ownTag: own.tag,
    published: registry === source.registry && repository === source.repository,
    reference: `${registry && `${registry}/`}${repository}:${tag}`,
  };
}
