import type { Field } from '../../manifest/field';
import type { Container } from '../../manifest/workload';
import { memoize } from '../../util/maps';
import { VERSIONED_FLAGS } from './flags';

/** The minor versions of HAMi 2 whose flags, config files and API calls are known here. */
export const KNOWN_MINORS = { oldest: 9, newest: 11 } as const;

export interface HamiVersion {
  /** 10 for HAMi 2.10. */
  readonly minor: number;
  /** Only an image's tag is proof. A label or a flag is a hint, on which no error may rest. */
  readonly source: 'image' | 'label' | 'flags';
  readonly at: Field;
}

function minorOf(version: string | undefined): number | undefined {
  const minor = /^v?2\.(\d+)\.\d+$/.exec(version ?? '')?.[1];
  return minor === undefined ? undefined : Number(minor);
}

/** The version of HAMi that a container of its image runs. */
export const versionOf = memoize((container: Container): HamiVersion => {
  const tagged = minorOf(container.image.tag);
  if (tagged !== undefined) return { minor: tagged, source: 'image', at: container.field.get('image') };
  const { resource, template, containers } = container.workload;
  for (const holder of [template, resource.root]) {
    const at = holder.get('metadata', 'labels', 'app.kubernetes.io/version');
    const minor = minorOf(at.text);
    if (minor !== undefined) return { minor, source: 'label', at };
  }
  const isNewest = containers.some(({ flags }) =>
    flags.some(({ name }) => VERSIONED_FLAGS.get(name)?.since === KNOWN_MINORS.newest),
  );
  return { minor: KNOWN_MINORS.newest - (isNewest ? 0 : 1), source: 'flags', at: container.commandField };
});

export function describeVersion({ minor, source }: HamiVersion): string {
  return `HAMi 2.${minor} (by its ${source === 'image' ? 'image tag' : source === 'label' ? 'version label' : 'flags'})`;
}

/** How bad it is that something does not fit this version. */
export function misfitSeverity({ minor, source }: HamiVersion): 'error' | 'warning' {
  return source === 'image' && minor <= KNOWN_MINORS.newest ? 'error' : 'warning';
}
