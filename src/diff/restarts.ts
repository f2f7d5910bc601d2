import { formatRef, ObjectRef } from '../manifest/resource';
import { sourcesOf } from '../manifest/volumes';
import { isWithin } from './fields';
import type { Pair } from './pair';
import type { FieldChange, Restart } from './report';

export const ROLLING_KINDS = ['Deployment', 'DaemonSet', 'StatefulSet'];

/** The pods that a change replaces, and those that it should replace and does not. */
export function restartsOf(pairs: readonly Pair[]): Restart[] {
  const hasNewFiles = (source: ObjectRef): boolean =>
    pairs.some(
      ({ after, fields }) =>
        after.kind === 'ConfigMap' && formatRef(after) === formatRef(source) && fields.some((f) => isWithin(f, 'data')),
    );
  return pairs
    .filter(({ after }) => ROLLING_KINDS.includes(after.kind))
    .flatMap(({ after, fields }): Restart[] => {
      const object = after.ref;
      const parts = [...new Set(fields.filter((field) => isWithin(field, 'spec.template')).map(partOf))];
      if (parts.length > 0) {
        const reason = `changed: ${parts.join(', ')}`;
        return after.get('spec', 'updateStrategy', 'type').text === 'OnDelete'
          ? [{ object, when: 'by-hand', reason: `${reason}; its update strategy is OnDelete` }]
          : [{ object, when: 'on-apply', reason }];
      }
      const stale = after.get('spec', 'template', 'spec', 'volumes').items.flatMap(sourcesOf).filter(hasNewFiles);
      const reason = `changed: ${stale.map(formatRef).join(', ')}, which its pods read only when they start`;
      return stale.length > 0 ? [{ object, when: 'by-hand', reason }] : [];
    });
}

/** Such as `image`, `volumes` or `config files`. */
function partOf({ path }: FieldChange): string {
  if (path.includes('.annotations["checksum/')) return 'config files';
  return /^spec\.template\.\w+\.(?:\w*ontainers\[[^\]]*\]\.)?(\w+)/.exec(path)?.[1] ?? 'metadata';
}
