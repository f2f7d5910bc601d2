import type { ObjectRef, Resource } from '../manifest/resource';
import { kubectlOn } from './commands';
import { isWithin } from './fields';
import type { FieldChange, ImmutableChange } from './report';

interface ImmutableField {
  readonly kinds: readonly string[];
  readonly paths: readonly string[];
  readonly holds?: (before: Resource) => boolean;
  /** What deleting the object costs, and any other way round. */
  readonly cost: string;
}

const IMMUTABLE_FIELDS: readonly ImmutableField[] = [
  {
    kinds: ['Deployment', 'DaemonSet', 'StatefulSet'],
    paths: ['spec.selector'],
    cost: 'All its pods stop at once. To avoid that, keep the selector: give the installed --release and nameOverride.',
  },
  {
    kinds: ['RoleBinding', 'ClusterRoleBinding'],
    paths: ['roleRef'],
    cost: 'Its subjects lack these rights in between.',
  },
  {
    kinds: ['Job'],
    paths: ['spec.template', 'spec.selector', 'spec.completions', 'spec.completionMode'],
    cost: 'The Job runs again.',
  },
  { kinds: ['Service'], paths: ['spec.clusterIP'], cost: 'The Service gets another address.' },
  { kinds: ['RuntimeClass'], paths: ['handler'], cost: 'Pods that name it cannot be created in between.' },
  { kinds: ['Secret'], paths: ['type'], cost: 'Pods that mount it cannot start in between.' },
  {
    kinds: ['ConfigMap', 'Secret'],
    paths: ['data', 'binaryData', 'immutable'],
    holds: (before) => before.get('immutable').isTrue,
    cost: 'Pods that mount it cannot start in between.',
  },
];

export function deleteCommand(object: ObjectRef): string {
  return kubectlOn('delete', object);
}

export function immutableChanges(before: Resource, fields: readonly FieldChange[]): ImmutableChange[] {
  return IMMUTABLE_FIELDS.filter(
    ({ kinds, holds }) => kinds.includes(before.kind) && (holds?.(before) ?? true),
  ).flatMap(({ paths, cost }) =>
    paths
      .filter((path) => fields.some((field) => isWithin(field, path)))
      .map((path) => ({ object: before.ref, path, remedy: `Run \`${deleteCommand(before)}\`, then apply. ${cost}` })),
  );
}
