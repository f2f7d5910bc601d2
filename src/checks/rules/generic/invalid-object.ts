import type { Field } from '../../../manifest/field';
import { groupOf, KINDS } from '../../../manifest/kinds';
import type { Resource } from '../../../manifest/resource';
import { workloadsOf } from '../../../manifest/workload';
import { isRecord } from '../../../util/data';
import { formatPath } from '../../../util/path';
import type { Problem, Rule } from '../../rule';

export const invalidObject: Rule = {
  id: 'invalid-object',
  topic: 'Input',
  summary: 'A document is not an object, or holds the wrong type in a field that the rules follow',
  why: 'The rules read such a field as absent, so they cannot vouch for it. An unquoted `on` or `1` in a label is the usual case. This is not schema validation.',
  severities: {
    error: 'when the API server would refuse the object',
    warning: 'for a document without `apiVersion` and `kind`',
  },
  fix: 'Correct the field. Quote text that YAML would read as a number or a boolean.',
  *check(index) {
    for (const resource of index.resources) {
      if (!resource.kind || !resource.get('apiVersion').text) {
        const remedy = 'Add the two fields, or leave the document out of the input.';
        yield {
          severity: 'warning',
          at: resource.root,
          message: 'This document lacks apiVersion or kind, and was not checked.',
          remedy,
        };
      } else if (resource.isKnown && !resource.name) {
        yield {
          severity: 'error',
          at: resource.get('metadata', 'name'),
          message: `This ${resource.kind} has no name.`,
        };
      }
      if (!resource.isKnown) {
        yield* misspeltKind(resource);
        continue;
      }
      const maps = [resource.get('metadata', 'labels'), resource.get('metadata', 'annotations')];
      if (resource.kind === 'Service') maps.push(resource.get('spec', 'selector'));
      if (resource.kind === 'ConfigMap') maps.push(resource.get('data'));
      for (const map of maps) yield* notAllText(map);
      yield* notLists(['rules', 'subjects', 'webhooks'].map((key) => resource.get(key)));
      if (resource.kind === 'Service') yield* notLists([resource.get('spec', 'ports')]);
    }
    for (const { resource, template, spec, containers } of workloadsOf(index)) {
      const metadata =
        resource.kind === 'Pod' ? [] : ['labels', 'annotations'].map((key) => template.get('metadata', key));
      for (const map of [...metadata, spec.get('nodeSelector')]) yield* notAllText(map);
      yield* notLists([spec.get('containers'), spec.get('volumes')]);
      for (const { field } of containers) {
        yield* notLists(['command', 'args', 'env', 'ports', 'volumeMounts'].map((key) => field.get(key)));
        yield* notText([
          ...field.get('command').items,
          ...field.get('args').items,
          ...field.get('env').items.map((entry) => entry.get('value')),
        ]);
      }
    }
  },
};

const KINDS_IN_LOWER_CASE = new Map(
  Object.entries(KINDS).map(([kind, { apiVersion }]) => [`${groupOf(apiVersion)}/${kind.toLowerCase()}`, kind]),
);

/** No rule would look at such an object. */
function misspeltKind(resource: Resource): Problem[] {
  const letters = resource.kind
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^a-z\d]/g, '');
  const meant = resource.get('apiVersion').text && KINDS_IN_LOWER_CASE.get(`${resource.group}/${letters}`);
  if (!meant) return [];
  const message = `There is no kind ${JSON.stringify(resource.kind)}, so this object was not checked.`;
  return [{ severity: 'error', at: resource.get('kind'), message, remedy: `Write ${meant}.` }];
}

function notAllText(map: Field): Problem[] {
  const isSound = !isRecord(map.value) || Object.values(map.value).every((value) => typeof value === 'string');
  return isSound ? [] : notText(map.entries.map(([, value]) => value));
}

function notText(fields: readonly Field[]): Problem[] {
  return fields
    .filter(({ exists, value }) => exists && typeof value !== 'string')
    .map((at) => {
      const actual = typeof at.value === 'object' ? 'a map or a list' : `the ${typeof at.value} ${String(at.value)}`;
      const message = `${formatPath(at.path)} must be text, but is ${actual}.`;
      return { severity: 'error', at, message, remedy: 'Put the value in quotes.' };
    });
}

function notLists(fields: readonly Field[]): Problem[] {
  return fields
    .filter(({ exists, value }) => exists && !Array.isArray(value))
    .map((at) => {
      const message = `${formatPath(at.path)} must be a list.`;
      return { severity: 'error', at, message, remedy: 'Start each item with "- ".' };
    });
}
