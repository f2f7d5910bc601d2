import { celError } from '@bufbuild/cel';
import { declaredExternal } from '../../checks/external';
import { ObjectIndex } from '../../manifest/object-index';
import { Resource } from '../../manifest/resource';
import { labelSelector, matches } from '../../manifest/selector';
import { merge } from '../../util/data';
import { authorizer } from '../cel/authorizer';
import type { Bindings } from '../cel/compile';
import { fromJson } from '../cel/values';
import { Manifests, objectsOf } from '../manifests';
import { authorizeFrom } from './authorize';
import { failuresOf } from './evaluate';
import { NAME_LABEL, selects, unknownNamespace } from './match';
import { AdmissionRequest, Attributes, attributesOf, isNamespace } from './request';

export interface PolicyViolation {
  /** The name of the ValidatingAdmissionPolicy. */
  readonly policy: string;
  /** The name of its binding. */
  readonly binding: string;
  readonly message: string;
}

export interface AdmissionResult {
  readonly admitted: boolean;
  /** The first failure of each policy that denies the request. An API server reports one of them. */
  readonly denials: readonly PolicyViolation[];
  /** What bindings with the action `Warn` would tell the client. */
  readonly warnings: readonly PolicyViolation[];
  /** What bindings with the action `Audit` would write to the audit log. */
  readonly audits: readonly PolicyViolation[];
}

/**
 * What the ValidatingAdmissionPolicies among the objects make of a request, without an API server.
 * Throws where it cannot tell, as on an expression that it cannot evaluate.
 */
export function admit(manifests: Manifests, request: AdmissionRequest): AdmissionResult {
  const index = new ObjectIndex(objectsOf(manifests), declaredExternal);
  const attributes = attributesOf(request, index);
  const namespace = namespaceOf(attributes, request.namespaceLabels, index);
  const bindings = bindingsFor(attributes, namespace, index);
  const found = index.all('ValidatingAdmissionPolicyBinding').flatMap((binding) => {
    const name = binding.get('spec', 'policyName').text;
    const actions = binding.get('spec', 'validationActions').texts;
    const policy = index.find('ValidatingAdmissionPolicy', name);
    try {
      if (!selects(binding.get('spec', 'matchResources'), attributes, namespace?.labels)) return [];
      if (policy === undefined) throw new Error(`it is not among the objects, though its binding ${binding.name} is`);
      if (!selects(policy.get('spec', 'matchConstraints'), attributes, namespace?.labels)) return [];
      return paramsOf(policy, binding, attributes, index)
        .flatMap((params) => failuresOf(policy, { ...bindings, ...params }, actions.join() === 'Deny'))
        .map((message, at) => ({ actions, at, violation: { policy: policy.name, binding: binding.name, message } }));
    } catch (cause) {
      throw new Error(`Cannot evaluate the ValidatingAdmissionPolicy ${name}: ${(cause as Error).message}`, { cause });
    }
  });
  const violations = (action: string): PolicyViolation[] =>
    found
      .filter(({ actions, at }) => actions.includes(action) && (action !== 'Deny' || at === 0))
      .map(({ violation }) => violation);
  const denials = violations('Deny');
  return { admitted: denials.length === 0, denials, warnings: violations('Warn'), audits: violations('Audit') };
}

/** The Namespace that selectors see: for a request about a Namespace, that one. */
function namespaceOf(
  request: Attributes,
  labels: AdmissionRequest['namespaceLabels'],
  index: ObjectIndex,
): Resource | undefined {
  const name = request.namespace;
  if (name === undefined) return undefined;
  const own = request.subresource ? request.oldObject : (request.object ?? request.oldObject);
  const given = labels && { apiVersion: 'v1', kind: 'Namespace', metadata: { name, labels } };
  const found = isNamespace(request) ? own?.root.value : (given ?? index.find('Namespace', name)?.root.value);
  return found ? new Resource(merge<unknown>(found, { metadata: { labels: { [NAME_LABEL]: name } } })) : undefined;
}

function bindingsFor(request: Attributes, namespaceObject: Resource | undefined, index: ObjectIndex): Bindings {
  const { operation, kind, group, version, plural, subresource, name, namespace, userInfo } = request;
  const resource = { group, version, resource: plural };
  const authorize = authorizeFrom(index, userInfo);
  return {
    object: fromJson(request.object?.root.value),
    oldObject: fromJson(request.oldObject?.root.value),
    namespaceObject:
      namespace === undefined || isNamespace(request)
        ? null
        : (fromJson(namespaceObject?.root.value) ?? celError(unknownNamespace(namespace))),
    request: fromJson({
      ...{ operation, userInfo, name: name || undefined, namespace, dryRun: false },
      ...{ kind, resource, subResource: subresource },
      ...{ requestKind: kind, requestResource: resource, requestSubResource: subresource },
    }),
    authorizer: authorizer(authorize),
    'authorizer.requestResource': authorizer(authorize, { group, resource: plural, subresource, namespace, name }),
  };
}

/** A policy with parameters is evaluated once for each object that its binding selects. */
function paramsOf(policy: Resource, binding: Resource, request: Attributes, index: ObjectIndex): Bindings[] {
  const [kind, reference] = [policy.get('spec', 'paramKind'), binding.get('spec', 'paramRef')];
  if (!kind.exists) return [{}];
  if (!reference.exists) return [{ params: null }];
  const name = reference.get('name').text;
  const found = index.resources.filter(
    (each) =>
      each.kind === kind.get('kind').text &&
      each.get('apiVersion').text === kind.get('apiVersion').text &&
      [undefined, reference.get('namespace').text ?? request.namespace].includes(each.namespace) &&
      (name === undefined ? matches(labelSelector(reference.get('selector')), each.labels) : each.name === name),
  );
  if (found.length === 0)
    throw new Error(`the parameters that its binding ${binding.name} names are not among the objects`);
  return found.map((each) => ({ params: fromJson(each.root.value) }));
}
