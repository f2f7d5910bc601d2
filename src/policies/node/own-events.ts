import { Policy, Requests } from '../admission-policy';
import { Cel, fieldOr, listOf, text } from '../cel';
import { HAS_NODE_CLAIM, OWN_NODE } from './agent';
import { NEVER_ALLOWED } from './changes';

export const EVENT_WRITES: Requests = {
  groups: ['', 'events.k8s.io'],
  resources: ['events'],
  operations: ['CREATE', 'UPDATE'],
};

const field = (reference: Cel, name: string, fallback = "''"): Cel => fieldOr(reference, name, fallback);

/** Events, old and new, in both of their APIs: the core one says `involvedObject` where the other says `regarding`. */
export function ownEventsPolicy(namespaces: readonly string[] = []): Policy {
  const inNamespace = namespaces.length > 0 ? ` or one of ${namespaces.join(', ')}` : '';
  const isOwnNode = [
    `${field('r', 'kind')} == 'Node'`,
    `${field('r', 'name')} == ${OWN_NODE}`,
    `${field('r', 'apiVersion', "'v1'")} == 'v1'`,
    namespaces.length > 0 ? `${field('r', 'namespace')} in ${listOf(['', ...namespaces])}` : '!has(r.namespace)',
  ].join(' && ');
  const first = 'variables.others[0]';
  return {
    suffix: 'own-events',
    requests: [EVENT_WRITES],
    variables: {
      subjects: `[dyn(object), dyn(oldObject)].filter(e, e != null).map(e, ${field('e', 'regarding', field('e', 'involvedObject', '{}'))})`,
      others: `variables.subjects.filter(r, !(${isOwnNode}))`,
    },
    checks: [
      HAS_NODE_CLAIM,
      {
        holds: 'size(variables.others) == 0',
        attempt: text`write an event about ${field(first, 'kind', "'object'")} ${field(first, 'name', "'without a name'")}`,
        remedy: `It may report only on its own Node: refer to that by kind and name, with no namespace${inNamespace}.`,
      },
      {
        holds: '!has(object.metadata.ownerReferences) && !has(object.metadata.finalizers)',
        attempt: text`write an event that has owners or finalizers`,
        remedy: NEVER_ALLOWED,
      },
    ],
  };
}
