// Which requests a policy's `matchConstraints`, or a binding's `matchResources`, select.
import type { Field } from '../../manifest/field';
import { Labels, labelSelector, matches } from '../../manifest/selector';
import { Attributes, isNamespace } from './request';

export const NAME_LABEL = 'kubernetes.io/metadata.name';

/** No policy sees these, so that none can lock an administrator out. */
const EXEMPT =
  /^(validating|mutating)admissionpolic(ies|ybindings)\.admissionregistration\.k8s\.io$|reviews\.auth(entic|oriz)ation\.k8s\.io$/;
/** Two APIs for the same objects. */
const EVENT_GROUPS = ['', 'events.k8s.io'];

/** `namespaceLabels` is absent when they are not known. Throws when the answer depends on what only a cluster knows. */
export function selects(match: Field, request: Attributes, namespaceLabels: Labels | undefined): boolean {
  if (EXEMPT.test(`${request.plural}.${request.group}`)) return false;
  const [rules, exclusions] = [match.get('resourceRules').items, match.get('excludeResourceRules').items];
  const exact = (rule: Field): boolean => covers(rule, request) && namesApi(rule, request);
  const converted = (rule: Field): boolean =>
    match.get('matchPolicy').text !== 'Exact' && covers(rule, request) && namesOtherApi(rule, request);
  const isNamed = rules.length === 0 || rules.some(exact);
  if (exclusions.some(exact) || !(isNamed || rules.some(converted))) return false;

  const objectSelector = labelSelector(match.get('objectSelector'));
  const objects = [request.object, request.oldObject].filter((object) => object !== undefined);
  if (objectSelector.length > 0 && !objects.some(({ labels }) => matches(objectSelector, labels))) return false;
  if (!selectsNamespace(match.get('namespaceSelector'), request, namespaceLabels)) return false;
  if (!isNamed || exclusions.some(converted)) {
    throw new Error(
      `it names ${request.plural} in another API version, to which only a server can convert the object. Write the request in that version`,
    );
  }
  return true;
}

function lists(field: Field, value: string): boolean {
  return field.texts.includes(value) || field.texts.includes('*');
}

function covers(rule: Field, request: Attributes): boolean {
  const scope = request.namespace === undefined || isNamespace(request) ? 'Cluster' : 'Namespaced';
  const names = rule.get('resourceNames').texts;
  return (
    lists(rule.get('operations'), request.operation) &&
    ['*', scope].includes(rule.get('scope').text ?? '*') &&
    (names.length === 0 || names.includes(request.name ?? '')) &&
    rule.get('resources').texts.some((resource) => {
      const [plural, subresource = ''] = resource.split('/');
      return (plural === '*' || plural === request.plural) && ['*', request.subresource ?? ''].includes(subresource);
    })
  );
}

function namesApi(rule: Field, { group, version }: Attributes): boolean {
  return lists(rule.get('apiGroups'), group) && lists(rule.get('apiVersions'), version);
}

function namesOtherApi(rule: Field, { group, plural }: Attributes): boolean {
  const groups = plural === 'events' && EVENT_GROUPS.includes(group) ? EVENT_GROUPS : [group];
  return groups.some((each) => lists(rule.get('apiGroups'), each));
}

function selectsNamespace(field: Field, request: Attributes, labels: Labels | undefined): boolean {
  if (request.namespace === undefined) return true;
  const selector = labelSelector(field);
  const byName = selector.filter(({ key }) => key === NAME_LABEL);
  if (!matches(byName, new Map([[NAME_LABEL, request.namespace]]))) return false;
  if (byName.length === selector.length) return true;
  if (labels === undefined) throw new Error(unknownNamespace(request.namespace));
  return matches(selector, labels);
}

export function unknownNamespace(name: string): string {
  return `the labels of the namespace ${name} are not known. Add the Namespace to the objects, or give the request's namespaceLabels`;
}
