import { Check, noneOf, Policy, Requests } from '../admission-policy';
import { Cel, changedKeys, keyOr, quote, text, unlisted } from '../cel';
import { HAS_NODE_CLAIM, OWN_NODE, OWN_POD_UID, THIS_REQUEST } from './agent';
import { BOOKKEEPING, NEVER_ALLOWED, NEW_AND_OLD } from './changes';
import { NodeCustomResource } from './writes';

export function customResourceWrites({ group, resource }: NodeCustomResource): Requests {
  return { groups: [group], resources: [resource, `${resource}/status`], operations: ['CREATE', 'UPDATE', 'DELETE'] };
}

export function customResourceSuffix({ group, resource }: NodeCustomResource): string {
  return `own-${resource}.${group}`;
}

/** Each tie holds before and after a write, so an agent can neither take another node's object nor give its own away. */
export function ownCustomResourcePolicy(kind: NodeCustomResource): Policy {
  const { name, label, field } = kind;
  const checks = [HAS_NODE_CLAIM];
  if (name) {
    const [prefix = '', suffix = ''] = name.split('{node}');
    const wanted = [prefix && quote(prefix), OWN_NODE, suffix && quote(suffix)].filter(Boolean).join(' + ');
    checks.push(tie(['metadata', 'name'], wanted, `name is ${name.replace('{node}', 'NODE')}`));
  }
  if (label) checks.push(tie(['metadata', 'labels', label], OWN_NODE, `label ${label} is NODE`));
  if (field) {
    const [path = [], inEntry] = field.split('[].').map((part) => part.split('.'));
    checks.push(...(inEntry ? onlyOwnEntries(path, inEntry) : [tie(path, OWN_NODE, `${field} is NODE`)]));
  }
  return { suffix: customResourceSuffix(kind), requests: [customResourceWrites(kind)], checks };
}

function tie(path: readonly string[], wanted: Cel, rule: string): Check {
  return {
    holds: `${NEW_AND_OLD}.all(o, ${keyOr('o', path, "''")} == ${wanted})`,
    attempt: THIS_REQUEST,
    remedy: `It may write only those whose ${rule}, where NODE is the name of its own node.`,
  };
}

/** For an object that nodes share. Creating it counts as a change to an empty object, with any name and labels. */
function onlyOwnEntries(list: readonly string[], inEntry: readonly string[]): Check[] {
  const target = text`${'request.resource.resource'} ${'variables.name'}`;
  const both = (path: readonly string[], fallback: Cel): [Cel, Cel] => [
    keyOr('variables.before', path, fallback),
    keyOr('variables.after', path, fallback),
  ];
  const [othersBefore, othersAfter] = both(list, '[]').map(
    (entries) => `${entries}.filter(e, ${keyOr('e', inEntry, "''")} != ${OWN_NODE})`,
  );
  // At each step on the way to the list, only the next step may change.
  const besideList = list.map((step, depth) => {
    const parent = list.slice(0, depth);
    const allowed = depth === 0 ? [step, 'apiVersion', 'kind', 'metadata'] : [step];
    const changed = unlisted(changedKeys(...both(parent, '{}')), allowed);
    return depth === 0 ? changed : `${changed}.map(k, ${quote(`${parent.join('.')}.`)} + k)`;
  });
  const metadata = unlisted(changedKeys(...both(['metadata'], '{}')), [...BOOKKEEPING, 'ownerReferences']);
  const finalizers = "('finalizers' in variables.after.metadata ? ['finalizers'] : [])";
  const inMetadata = `(request.operation == 'CREATE' ? ${finalizers} : ${metadata}).map(k, 'metadata.' + k)`;
  const [ownersBefore, ownersAfter] = both(['metadata', 'ownerReferences'], '[]');
  const withoutOwnPod = (owners: Cel): Cel => `${owners}.filter(r, r.uid != ${OWN_POD_UID})`;
  const ownEntries = `the entries of ${list.join('.')} whose ${inEntry.join('.')} is its own node`;
  return [
    {
      variables: {
        before: 'oldObject == null ? dyn({}) : dyn(oldObject)',
        after: 'object == null ? dyn(oldObject) : dyn(object)',
        name: 'variables.after.metadata.name',
      },
      holds: "request.operation != 'DELETE'",
      attempt: text`delete ${target}, which other nodes share`,
      remedy: NEVER_ALLOWED,
    },
    noneOf(
      'otherFields',
      [...besideList, inMetadata].join(' + '),
      (field) => text`change ${field} of ${target}`,
      `It may change only ${ownEntries}.`,
    ),
    {
      holds: `${othersBefore} == ${othersAfter}`,
      attempt: text`change another node's entry in ${target}`,
      remedy: `It may change only ${ownEntries}.`,
    },
    // An object whose only owner is the agent's pod is deleted with that pod.
    {
      holds: [
        `${withoutOwnPod(ownersBefore)} == ${withoutOwnPod(ownersAfter)}`,
        `(request.operation == 'CREATE' || size(${ownersBefore}) > 0 || size(${ownersAfter}) == 0)`,
      ].join(' && '),
      attempt: text`change the owners of ${target}`,
      remedy: 'It may add only its own pod, and only to an object that is new or already has owners.',
    },
  ];
}
