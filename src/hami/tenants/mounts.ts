// A container's own mounts cover those of NVIDIA's device plugin, and so can take HAMi's library or its limits away.
import type { Check } from '../../policies/admission-policy';
import { Cel, listAt, listOf } from '../../policies/cel';
import { when } from '../common/objects';
import { asksFor, inNoContainer } from './containers';
import type { Installation } from './needs';
import type { Tenants } from './resolve';

/** The first loads HAMi's library. The library takes variables from the second, over the container's own. */
const LIBRARY_FILES = ['/etc/ld.so.preload', '/overrideEnv'];

export function mountChecks({ devices }: Installation, { resources, libraryFolder }: Tenants): Check[] {
  const hasCard = asksFor(resources.filter(({ vendor }) => vendor === 'nvidia').map(({ name }) => name));
  const refuseMounts = (name: string, condition: Cel, remedy: string): Check =>
    inNoContainer(name, `${listAt('c', 'volumeMounts')}.map(m, ${condition}, m.mountPath)`, 'mount a volume at', remedy);
  return when(
    devices.nvidia,
    refuseMounts(
      'libraryMounts',
      `${hasCard} && ${mayLeadInto([...LIBRARY_FILES, libraryFolder])}`,
      'HAMi\'s limits depend on what is there. Write another path, without "..".',
    ),
    refuseMounts(
      'deviceMounts',
      "m.mountPath.contains('nvidia-container-devices')",
      "NVIDIA's runtime reads it as a request for a card. Remove the mount, and ask for cards under resources.limits.",
    ),
  );
}

/** The runtime cleans a path, so `etc//./ld.so.preload` is the same file. With `..` it could be any. */
function mayLeadInto(paths: readonly string[]): Cel {
  const cleaned = "'/' + m.mountPath.split('/').filter(step, step != '' && step != '.').join('/') + '/'";
  const starts = listOf(paths.map((path) => `${path}/`));
  return `[${cleaned}].exists(path, path.contains('/../') || ${starts}.exists(start, path.startsWith(start)))`;
}
