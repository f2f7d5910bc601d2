// A container's own mounts cover those of the device plugin, and so can take HAMi's library or its limits away.
import type { Check } from '../../policies/admission-policy';
import { Cel, fieldOr, listAt, listOf } from '../../policies/cel';
import { unique } from '../../util/data';
import { when } from '../common/objects';
import { asksFor, inNoContainer } from './containers';
import type { Installation } from './needs';
import { namesOf } from './resources';
import type { Tenants } from './resolve';
import { VENDOR_GUARDS } from './vendors';

const MOUNT_PATHS: Cel = `${listAt('c', 'volumeMounts')}.map(m, m.mountPath)`;
/** The kubelet mounts an empty file there, after all other mounts. */
const MESSAGE_PATH: Cel = `[${fieldOr('c', 'terminationMessagePath', "''")}]`;

export function mountChecks({ devices }: Installation, { resources, libraryFolder }: Tenants): Check[] {
  const libraries = unique(resources.map(({ vendor }) => vendor)).flatMap((vendor) => {
    const paths = [...(VENDOR_GUARDS[vendor].libraryPaths ?? []), ...when(vendor === 'nvidia', libraryFolder)];
    return when(paths.length > 0, { hasDevice: asksFor(namesOf(resources, vendor)), paths });
  });
  const overLibraries = (own: Cel): Cel =>
    libraries
      .map(({ hasDevice, paths }) => `(${hasDevice} ? ${own}.filter(p, ${mayLeadInto(paths)}) : [])`)
      .join(' + ');
  const remedy = 'HAMi\'s limits depend on what is there. Write another path, without "..".';
  return [
    ...when(
      libraries.length > 0,
      inNoContainer('libraryMounts', overLibraries(MOUNT_PATHS), 'mount a volume at', remedy),
      inNoContainer('messageMounts', overLibraries(MESSAGE_PATH), 'set terminationMessagePath to', remedy),
    ),
    ...when(
      devices.nvidia,
      inNoContainer(
        'deviceMounts',
        `${MOUNT_PATHS}.filter(p, p.contains('nvidia-container-devices'))`,
        'mount a volume at',
        "NVIDIA's runtime reads it as a request for a card. Remove the mount, and ask for cards under resources.limits.",
      ),
    ),
  ];
}

/** About the path `p`. The runtime cleans it, so `etc//./ld.so.preload` is the same file. With `..` it could be any. */
function mayLeadInto(paths: readonly string[]): Cel {
  const cleaned = "'/' + p.split('/').filter(step, step != '' && step != '.').join('/') + '/'";
  const starts = listOf(paths.map((path) => `${path}/`));
  return `[${cleaned}].exists(path, path.contains('/../') || ${starts}.exists(start, path.startsWith(start)))`;
}
