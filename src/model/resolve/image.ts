import { completeImage, Image, ImageKind } from '../images';
import type { ImageProps } from '../props/workload';
import type { Context } from './context';

/** `path` is the prop that holds the image. */
export function resolveImage(
  { props, report }: Context,
  path: string,
  kind: ImageKind,
  given: ImageProps = {},
  defaultTag?: string,
): Image {
  const image = completeImage(kind, given, props.images, defaultTag);
  const forAll = props.images?.registry;
  if (forAll && given.registry && given.registry !== forAll) {
    report.note(`${path}.registry`, `Has no effect, because ${report.name('images.registry')} is set.`);
  }
  if (!forAll && given.registry === undefined && /^[^/]*[.:][^/]*\//.test(image.repository)) {
    report.error(
      `${path}.repository`,
      `This would pull ${image.reference}. Move the host to ${report.name(`${path}.registry`)}.`,
    );
  }
  return image;
}

export function hamiImage(context: Context, path: string, given: ImageProps | undefined): Image {
  return resolveImage(context, `${path}.image`, 'hami', given, context.props.images?.tag ?? `v${context.hamiVersion}`);
}
