import { within } from '../../settings/report';
import type { Context, HamiPath } from '../context';
import { completeImage, Image, ImageSources, onDockerHub } from './images';
import type { ImageSettings } from './settings';

/** `path` is the prop of the container. */
export function resolveImage(
  { general, report }: Context,
  path: HamiPath,
  sources: ImageSources,
  given: ImageSettings,
  defaultTag?: string,
): Image {
  const image = completeImage(sources, given, general.images, defaultTag);
  const forAll = general.images.registry;
  const registry = within(path, 'image', 'registry');
  if (forAll && given.registry && given.registry !== forAll) {
    report.note('no-effect', registry, `Has no effect, because ${report.name('images.registry')} is set.`);
  }
  if (!forAll && given.registry === undefined && /^[^/]*[.:][^/]*\//.test(image.repository)) {
    report.error(
      within(path, 'image', 'repository'),
      `This would pull ${image.reference}. Move the host to ${report.name(registry)}.`,
    );
  }
  return image;
}

export function hamiImage(context: Context, path: HamiPath, given: ImageSettings): Image {
  const tag = context.general.images.tag ?? `v${context.hamiVersion}`;
  return { ...resolveImage(context, path, onDockerHub('projecthami/hami'), given, tag), follows: 'hami' };
}
