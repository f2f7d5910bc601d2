import type { Field } from '../../../manifest/field';
import type { ObjectIndex } from '../../../manifest/object-index';
import { describeValue } from '../../../manifest/shape';
import { workloadsOf } from '../../../manifest/workload';
import type { Rule } from '../../rule';

export const invalidChoice: Rule = {
  id: 'invalid-choice',
  topic: 'Input',
  summary: 'A pull policy, a Service type, an update strategy or the like is none of its choices',
  why: 'Charts pass such values through unchecked. The API server refuses the object, often after the others were applied.',
  severities: { error: 'always' },
  fix: 'Use one of the choices. Their case matters.',
  *check(index) {
    for (const [at, choices] of choiceFields(index)) {
      if (at.text === undefined || choices.includes(at.text)) continue;
      const message = `${at.path.at(-1)} is ${describeValue(at.text)}, which the API server refuses.`;
      yield { severity: 'error', at, message, remedy: `Give one of ${choices.join(', ')}.` };
    }
  },
};

function* choiceFields(index: ObjectIndex): Iterable<[Field, readonly string[]]> {
  for (const resource of index.resources.filter(({ isKnown }) => isKnown)) {
    const spec = resource.get('spec');
    if (resource.kind === 'Service')
      yield [spec.get('type'), ['ClusterIP', 'NodePort', 'LoadBalancer', 'ExternalName']];
    if (resource.kind === 'Deployment') yield [spec.get('strategy', 'type'), ['RollingUpdate', 'Recreate']];
    if (resource.kind === 'DaemonSet') yield [spec.get('updateStrategy', 'type'), ['RollingUpdate', 'OnDelete']];
    for (const webhook of resource.get('webhooks').items) {
      yield [webhook.get('failurePolicy'), ['Fail', 'Ignore']];
      yield [webhook.get('reinvocationPolicy'), ['Never', 'IfNeeded']];
    }
  }
  for (const { resource, spec, containers } of workloadsOf(index)) {
    if (!resource.isKnown) continue;
    for (const { field } of containers) yield [field.get('imagePullPolicy'), ['Always', 'IfNotPresent', 'Never']];
    for (const toleration of spec.get('tolerations').items) {
      yield [toleration.get('operator'), ['Exists', 'Equal', 'Gt', 'Lt']];
      yield [toleration.get('effect'), ['NoSchedule', 'PreferNoSchedule', 'NoExecute']];
    }
  }
}
