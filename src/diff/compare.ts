import { isDeepStrictEqual } from 'node:util';
import { indexObjects } from '../checks/rules/index';
import type { ObjectIndex } from '../manifest/object-index';
import { formatRef, ObjectRef, Resource } from '../manifest/resource';
import { changedFields, isWithin } from './fields';
import { immutableChanges } from './immutable';
import { nodePortChanges } from './node-ports';
import { normalisePair } from './normalise';
import { gapsOf, webhooksLeftBehind } from './outages';
import type { Pair } from './pair';
import type { DiffReport, FieldChange, Outage, Refusal } from './report';
import { restartsOf, ROLLING_KINDS } from './restarts';
import { rightsChanges } from './rights';

/** What is there, and what would be there after an apply. */
export interface Versions {
  readonly before: readonly unknown[];
  readonly after: readonly unknown[];
  readonly refused?: readonly Refusal[];
  /** Those that only the cluster can show. */
  readonly outages?: readonly Outage[];
  readonly notes?: readonly string[];
}

const HIDDEN = '(hidden)';

export function compare(versions: Versions): DiffReport {
  const [before, after] = [indexObjects(versions.before), indexObjects(versions.after)];
  const [older, newer] = [byIdentity(before), byIdentity(after)];
  const onlyIn = (one: typeof older, other: typeof older): Resource[] =>
    [...one].filter(([identity]) => !other.has(identity)).map(([, resource]) => resource);
  const pairs = [...newer].flatMap(([identity, next]) => {
    const old = older.get(identity);
    return old ? [pairOf(old, next)] : [];
  });

  const changed = pairs
    .filter(({ fields }) => fields.length > 0)
    .map(({ after, fields }) => ({ object: after.ref, fields }));
  const added = onlyIn(newer, older).map(({ ref }) => ref);
  // A webhook is listed first, because it must be deleted before its Service.
  const isWebhook = ({ kind }: Resource): number => Number(kind === 'MutatingWebhookConfiguration');
  const leftOver = onlyIn(older, newer)
    .filter(isLeftOver)
    .sort((one, other) => isWebhook(other) - isWebhook(one));
  const restarts = restartsOf(pairs);
  const outages = [
    ...webhooksLeftBehind(after, leftOver),
    ...(versions.outages ?? []),
    ...gapsOf(before, after, restarts),
  ];
  const immutable = pairs.flatMap((pair) => immutableChanges(pair.before, pair.fields));
  const isExplained = (object: ObjectRef): boolean =>
    immutable.some((each) => formatRef(each.object) === formatRef(object));
  const refused = (versions.refused ?? []).filter(({ object }) => !isExplained(object));
  const reordered = pairs
    .filter(({ isReordered }) => isReordered)
    .map(
      (pair) => `The pod template of ${pair.after} means the same but is written differently. Its pods may restart.`,
    );
  return {
    differs: changed.length + added.length + leftOver.length + refused.length + outages.length > 0,
    summary: {
      outages,
      immutable,
      refused,
      restarts,
      rights: rightsChanges(before, after),
      nodePorts: nodePortChanges(before, after),
      leftOver: leftOver.map(({ ref }) => ref),
    },
    added,
    changed,
    notes: [...(versions.notes ?? []), ...reordered],
  };
}

/** The last of two objects with one name wins, as in an apply. */
function byIdentity({ resources }: ObjectIndex): Map<string, Resource> {
  return new Map(resources.map((resource) => [`${resource.group} ${resource}`, resource]));
}

/** Without its quantities, which the server rewrites before any controller sees them. */
function templateOf(object: unknown): unknown {
  const template = new Resource(object).get('spec', 'template').value ?? {};
  return JSON.parse(
    JSON.stringify(template, (key, value) => (['resources', 'sizeLimit'].includes(key) ? null : value)),
  );
}

function pairOf(before: Resource, after: Resource): Pair {
  const [older, newer] = normalisePair(before, after);
  const fields = changedFields(after.kind, older, newer);
  return {
    before,
    after,
    fields: after.kind === 'Secret' ? fields.map(hideValues) : fields,
    isReordered:
      ROLLING_KINDS.includes(after.kind) &&
      !fields.some((field) => isWithin(field, 'spec.template')) &&
      !isDeepStrictEqual(templateOf(older), templateOf(newer)),
  };
}

/** In every field, because tools copy a Secret's contents into its annotations. */
function hideValues({ path, before, after }: FieldChange): FieldChange {
  return { path, before: before === undefined ? undefined : HIDDEN, after: after === undefined ? undefined : HIDDEN };
}

/** An object that is marked to be kept, such as a Namespace or a RuntimeClass, is no one's to clear away. */
function isLeftOver(resource: Resource): boolean {
  return resource.annotation('helm.sh/resource-policy').text !== 'keep';
}
