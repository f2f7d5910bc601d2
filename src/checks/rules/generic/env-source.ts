import type { Field } from '../../../manifest/field';
import { formatRef, ObjectRef } from '../../../manifest/resource';
import { Container, workloadsOf } from '../../../manifest/workload';
import { OR_DECLARE } from '../../links/faults';
import { objectMaker, unlessMade } from '../../links/made-elsewhere';
import { supplyOf } from '../../links/supplies';
import type { Rule } from '../../rule';

export const envSource: Rule = {
  id: 'env-source',
  topic: 'Pods',
  summary: 'A variable refers to a ConfigMap, Secret or key that nothing supplies',
  why: 'The container is never created: the pod stays in CreateContainerConfigError.',
  severities: {
    warning: 'as a rule',
    info: 'when another workload is given the name and may create the object, and for an object that was added to a part of HAMi',
  },
  fix: `Add the object or the key, correct the name, or mark the reference \`optional\`. ${OR_DECLARE}`,
  *check(index) {
    for (const workload of workloadsOf(index)) {
      // Many variables often come from one object.
      const missing = new Set<string>();
      for (const { source, at } of workload.containers.flatMap(referencesOf)) {
        const [supply, key] = [supplyOf(index, source), at.get('key')];
        if (!supply && !missing.has(formatRef(source))) {
          missing.add(formatRef(source));
          const message = `${workload} takes variables from ${formatRef(source)}, which nothing among the objects supplies.`;
          // A product's own manifests have no such reference, so whoever added it also brings the object.
          const severity = index.programs.runIn(workload) ? 'info' : 'warning';
          yield unlessMade({ severity, at: at.get('name'), message }, objectMaker(index, source));
        } else if (key.text && supply?.keys?.includes(key.text) === false) {
          const message = `${workload} reads the key "${key.text}" of ${formatRef(source)}, which has only ${supply.keys.join(', ')}.`;
          yield { severity: 'warning', at: key, related: supply.at, message };
        }
      }
    }
  },
};

/** The references that a container cannot start without. */
function referencesOf({ field, workload: { namespace } }: Container): { source: ObjectRef; at: Field }[] {
  const read = (kind: string, at: Field): { source: ObjectRef; at: Field }[] => {
    const name = at.get('name').text;
    return name === undefined || at.get('optional').isTrue ? [] : [{ source: { kind, name, namespace }, at }];
  };
  const single = field
    .get('env')
    .items.map((entry) => entry.get('valueFrom'))
    .filter(({ exists }) => exists);
  return [
    ...single.flatMap((from) => [
      ...read('ConfigMap', from.get('configMapKeyRef')),
      ...read('Secret', from.get('secretKeyRef')),
    ]),
    ...field
      .get('envFrom')
      .items.flatMap((from) => [
        ...read('ConfigMap', from.get('configMapRef')),
        ...read('Secret', from.get('secretRef')),
      ]),
  ];
}
