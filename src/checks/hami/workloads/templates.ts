import type { Field } from '../../../manifest/field';
import type { ObjectIndex } from '../../../manifest/object-index';
import { Workload, workloadsOf } from '../../../manifest/workload';

/** RayJob's workers, at 5, are the deepest of the common kinds. */
const MAX_DEPTH = 8;

/** Every pod template: those of Kubernetes' own kinds, and whatever has that shape in the spec of a custom one. */
export function podTemplatesOf(index: ObjectIndex): Workload[] {
  const others = index.resources
    .filter((resource) => !resource.isKnown && !index.replaced.has(resource))
    .flatMap((resource) => {
      const root = resource.get(resource.kind === 'PodTemplate' ? 'template' : 'spec');
      return [...templatesUnder(root, new Set())].map((template) => new Workload(resource, template));
    });
  return [...workloadsOf(index), ...others];
}

/** `ancestors` ends the walk in an object that holds itself. */
function* templatesUnder(field: Field, ancestors: Set<unknown>): Iterable<Field> {
  if (typeof field.value !== 'object' || ancestors.has(field.value) || ancestors.size > MAX_DEPTH) return;
  // A policy engine's patterns have containers too, but seldom an image.
  if (field.get('spec', 'containers').items.some((container) => /^[\w$]/.test(container.get('image').text ?? ''))) {
    yield field;
    return;
  }
  ancestors.add(field.value);
  for (const child of [...field.items, ...field.keys.map((key) => field.get(key))]) {
    yield* templatesUnder(child, ancestors);
  }
  ancestors.delete(field.value);
}
