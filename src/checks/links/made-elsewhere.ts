import type { Field } from '../../manifest/field';
import { NamespacedMap } from '../../manifest/namespaced-map';
import { rbacOf } from '../../manifest/rbac';
import type { ObjectRef } from '../../manifest/resource';
import { LabelIndex, Selector } from '../../manifest/selector';
import { Workload, workloadsOf } from '../../manifest/workload';
import { memoize } from '../../util/maps';
import type { CheckIndex } from '../check-index';
import type { Problem } from '../rule';
import { certgenCommand } from './certgen';
import { selectPods } from './pods';

/** The fix for a missing object that something else probably makes. */
export const IF_NOT_SO = 'Nothing, if that is so. Otherwise correct the reference.';

/** What shows that a missing thing is made at run time. */
export interface Evidence {
  readonly at: Field;
  /** A sentence, to follow the one that says what is missing. */
  readonly reason: string;
}

const residentsOf = memoize((index: CheckIndex) => {
  const namespaces = [...workloadsOf(index), ...index.all('Service', 'ServiceAccount')].map(
    ({ namespace }) => namespace,
  );
  return new Set([...namespaces, ...index.all('Namespace').map(({ name }) => name)]);
});

/** Whether the objects install nothing in a namespace, so that whatever is there belongs to someone else. */
export function isForeign(index: CheckIndex, namespace: string | undefined): boolean {
  // An object without a namespace may be meant for this one.
  return namespace !== undefined && !residentsOf(index).has(namespace) && !residentsOf(index).has(undefined);
}

function mayWrite(
  index: CheckIndex,
  { account, namespace }: Workload,
  verbs: readonly string[],
  resource: string,
): boolean {
  return verbs.some((verb) => rbacOf(index).grantFor(account, { verb, group: '', resource, within: { namespace } }));
}

const MADE_AT_RUN_TIME = [
  { kind: 'Secret', resource: 'secrets', setting: /secret/i },
  { kind: 'ConfigMap', resource: 'configmaps', setting: /config.?map/i },
];

/** The flags and variables of a workload's containers. */
function settingsOf({ containers }: Workload): { name: string; value?: string; at: Field }[] {
  return containers.flatMap(({ flags, field }) => [
    ...flags,
    ...field.get('env').items.map((at) => ({ name: at.get('name').text ?? '', value: at.get('value').text, at })),
  ]);
}

/** The workloads that may create a Secret or a ConfigMap and are given its name: as in `--secret NAME`, or in a role. */
const objectMakersOf = memoize((index: CheckIndex) => {
  const makers = new NamespacedMap<{ workload: Workload; at: Field }>();
  // What certgen makes is known exactly.
  for (const workload of workloadsOf(index).filter(({ containers }) => !containers.some(certgenCommand))) {
    const { account, accountField, namespace } = workload;
    for (const { kind, resource, setting } of MADE_AT_RUN_TIME) {
      const mayCreate = mayWrite(index, workload, ['create'], resource);
      // A Job is often a hook, whose RBAC is rendered apart.
      if (!mayCreate && workload.resource.kind !== 'Job') continue;
      const inRoles = mayCreate
        ? rbacOf(index).namesFor(account, { verb: 'get', group: '', resource, within: { namespace } })
        : [];
      const named = [
        ...settingsOf(workload).filter(({ name }) => setting.test(name)),
        ...inRoles.map((value) => ({ value, at: accountField })),
      ];
      for (const { value, at } of named) if (value) makers.add(namespace, `${kind}/${value}`, { workload, at });
    }
  }
  return makers;
});

/** What makes a missing Secret or ConfigMap. `waiting` cannot start without the object, and so cannot make it. */
export function objectMaker(
  index: CheckIndex,
  { kind, name, namespace }: ObjectRef,
  waiting?: Workload,
): Evidence | undefined {
  const maker = objectMakersOf(index)
    .get(namespace, `${kind}/${name}`)
    .find(({ workload }) => workload !== waiting);
  return maker && { at: maker.at, reason: `${maker.workload} is given its name, and probably creates it.` };
}

const MAX_TEMPLATE_DEPTH = 6;

/** The label maps in a custom resource's spec, such as `podMetadata.labels`. */
function labelMapsIn(field: Field, depth = 0): Field[] {
  if (depth > MAX_TEMPLATE_DEPTH) return [];
  return [
    ...field.entries.flatMap(([key, child]) => (/^(pod)?labels$/i.test(key) ? child : labelMapsIn(child, depth + 1))),
    ...field.items.flatMap((item) => labelMapsIn(item, depth + 1)),
  ];
}

const podMakersOf = memoize((index: CheckIndex) => {
  const templates = new LabelIndex<Field>();
  for (const resource of index.resources.filter(({ isKnown }) => !isKnown)) {
    for (const at of labelMapsIn(resource.get('spec'))) templates.add(resource.namespace, at.textMap, at);
  }
  // The schema may be stripped, but a CRD's name is always PLURAL.GROUP.
  const groups = new Set(index.all('CustomResourceDefinition').map(({ name }) => name.slice(name.indexOf('.') + 1)));
  const operators = new NamespacedMap<Workload>();
  for (const workload of groups.size > 0 ? workloadsOf(index) : []) {
    // What a pack's own programs write is known.
    if (!index.programs.runIn(workload) && mayWrite(index, workload, ['create', 'patch', 'update'], 'pods'))
      operators.add(workload.namespace, '', workload);
  }
  return { templates, groups, operators };
});

/** What makes or labels the pods of a selector that matches no pod template. */
export function podMaker(index: CheckIndex, namespace: string | undefined, selector: Selector): Evidence | undefined {
  const { templates, groups, operators } = podMakersOf(index);
  const [template] = templates.select(namespace, selector);
  if (template)
    return { at: template, reason: `${template.owner} has these labels for the pods that its operator makes.` };
  // A key that some template has is not one for run time, so there the value is the mistake.
  const own = selector.find(
    ({ key }) =>
      groups.has(key.slice(0, Math.max(key.indexOf('/'), 0))) &&
      selectPods(index, namespace, [{ key, operator: 'Exists', values: [] }]).length === 0,
  );
  const [operator] = operators.get(namespace, '');
  if (!own || !operator) return undefined;
  const reason = `The label ${own.key} is in the API group of a CRD here, and ${operator} may create or label pods.`;
  return { at: operator.accountField, reason };
}

/** The finding as information, when something shows that the missing thing is made at run time. */
export function unlessMade(problem: Problem, evidence: Evidence | undefined): Problem {
  if (!evidence || problem.severity === 'error') return problem;
  const message = `${problem.message} ${evidence.reason}`;
  return { severity: 'info', at: problem.at, related: evidence.at, message, remedy: IF_NOT_SO };
}
