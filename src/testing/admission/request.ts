// From the request that a test describes to the one that an API server would hand to its policies.
import { isClusterScoped } from '../../manifest/kinds';
import type { ObjectIndex } from '../../manifest/object-index';
import { formatAccount, parseUsername, userNameOf } from '../../manifest/rbac';
import { Resource } from '../../manifest/resource';
import { unique } from '../../util/data';
import { didYouMean } from '../../util/nearest';
import { AccountReference, assertResource, parseResource, ResourceName, toAccount } from '../references';

export interface AdmissionRequest {
  /** A component such as `hami.devicePlugin`, one of the objects' ServiceAccounts as `NAMESPACE/NAME`, or any user name. */
  readonly user: AccountReference;
  /**
   * The node that the user's token names, as the token of a pod on that node does.
   * @default - no node
   */
  readonly node?: string;
  /**
   * More groups of the user.
   * @default - `system:authenticated`, and the groups of a ServiceAccount
   */
  readonly groups?: readonly string[];
  /**
   * More of `request.userInfo.extra`.
   * @default - only the node
   */
  readonly extra?: Readonly<Record<string, readonly string[]>>;
  /**
   * The object as the request would store it, after the API server's defaults and the mutating webhooks.
   * @default - none, as in a deletion
   */
  readonly object?: object;
  /**
   * The object as it is stored now.
   * @default - none, as in a creation
   */
  readonly oldObject?: object;
  /**
   * A patch is an `UPDATE`.
   * @default - what `object` and `oldObject` imply
   */
  readonly operation?: 'CREATE' | 'UPDATE' | 'DELETE' | 'CONNECT';
  /**
   * A plural with its group and subresource: `nodes/status`, `resourceslices.resource.k8s.io`.
   * @default - the resource of the object's kind
   */
  readonly resource?: string;
  /**
   * The name in the request's URL.
   * @default - the object's
   */
  readonly name?: string;
  /**
   * The namespace in the request's URL.
   * @default - the object's
   */
  readonly namespace?: string;
  /**
   * The labels of that namespace.
   * @default - those of the Namespace among the objects
   */
  readonly namespaceLabels?: Readonly<Record<string, string>>;
}

const FIELDS = Object.keys({
  user: true,
  node: true,
  groups: true,
  extra: true,
  object: true,
  oldObject: true,
  operation: true,
  resource: true,
  name: true,
  namespace: true,
  namespaceLabels: true,
} satisfies Record<keyof AdmissionRequest, true>);

type Operation = NonNullable<AdmissionRequest['operation']>;

/** The objects that each operation has. A CONNECT's object is its options, which may be left out. */
const OBJECTS_OF: Readonly<Record<Operation, string>> = {
  CREATE: 'object',
  UPDATE: 'object and oldObject',
  DELETE: 'oldObject',
  CONNECT: '',
};

/** The kinds that are sent to a subresource, or whose plural is not regular. */
const IRREGULAR = new Map([
  ['Binding', 'pods/binding'],
  ['Endpoints', 'endpoints'],
  ['Eviction', 'pods/eviction'],
  ['TokenRequest', 'serviceaccounts/token'],
]);

export interface UserInfo {
  readonly username: string;
  readonly groups: readonly string[];
  readonly extra?: Readonly<Record<string, readonly string[]>>;
}

export interface Attributes extends ResourceName {
  readonly operation: Operation;
  readonly version: string;
  readonly kind: { readonly group: string; readonly version: string; readonly kind: string };
  readonly name?: string;
  readonly namespace?: string;
  readonly userInfo: UserInfo;
  readonly object?: Resource;
  readonly oldObject?: Resource;
}

export function attributesOf(request: AdmissionRequest, index: ObjectIndex): Attributes {
  const unknown = Object.keys(request).find((field) => !FIELDS.includes(field));
  if (unknown) {
    const fix = didYouMean(unknown, FIELDS) ?? `Its fields are ${FIELDS.join(', ')}.`;
    throw new Error(`A request has no field "${unknown}". ${fix}`);
  }
  const [object, oldObject] = (['object', 'oldObject'] as const).map((field) => read(request, field));
  const subject = object ?? oldObject;
  const operation = operationOf(request);
  const resource = request.resource === undefined ? resourceOf(subject, index) : parseResource(request.resource);
  assertResource(resource);
  const version = subject?.get('apiVersion').text?.split('/').at(-1) ?? 'v1';
  const name = request.name ?? subject?.get('metadata', 'name').text;
  const namespace = isNamespace(resource) ? name : (request.namespace ?? subject?.namespace);
  if (namespace === undefined && subject?.isKnown && !isClusterScoped(subject.kind)) {
    throw new Error(`${subject.toString()} has no namespace. Give it one, or give the request's namespace.`);
  }
  return {
    ...resource,
    operation,
    version: subject?.group === resource.group ? version : 'v1',
    kind: { group: subject?.group ?? resource.group, version, kind: subject?.kind ?? '' },
    name,
    namespace,
    userInfo: userInfoOf(userNameIn(request.user, index), request),
    object,
    oldObject,
  };
}

export function isNamespace({ group, plural }: ResourceName): boolean {
  return group === '' && plural === 'namespaces';
}

function read(request: AdmissionRequest, field: 'object' | 'oldObject'): Resource | undefined {
  if (request[field] === undefined) return undefined;
  const object = new Resource(request[field]);
  if (object.kind === '' || !object.get('apiVersion').text || 'toJson' in request[field]) {
    throw new Error(`The request's ${field} must be plain data with an apiVersion and a kind, such as toJson() gives.`);
  }
  return object;
}

function operationOf(request: AdmissionRequest): Operation {
  const given = (['object', 'oldObject'] as const).filter((field) => request[field] !== undefined).join(' and ');
  const operation = request.operation ?? (request.oldObject ? (request.object ? 'UPDATE' : 'DELETE') : 'CREATE');
  if (!Object.hasOwn(OBJECTS_OF, operation)) {
    throw new Error(`"${operation}" is not an operation. Give one of ${Object.keys(OBJECTS_OF).join(', ')}.`);
  }
  if (operation !== 'CONNECT' && given !== OBJECTS_OF[operation]) {
    throw new Error(`A request to ${operation} needs ${OBJECTS_OF[operation]}, but it has ${given || 'neither'}.`);
  }
  return operation;
}

function resourceOf(subject: Resource | undefined, index: ObjectIndex): ResourceName {
  if (subject === undefined) throw new Error("The request has no object. Give its resource, such as 'pods/exec'.");
  const { kind, group } = subject;
  const irregular = IRREGULAR.get(kind);
  if (irregular) return parseResource(irregular);
  const definition = index
    .all('CustomResourceDefinition')
    .find((each) => each.get('spec', 'group').text === group && each.get('spec', 'names', 'kind').text === kind);
  const isBuiltIn = kind !== 'Scale' && /^[^.]*$|^[^.]+(\.authorization|\.apiserver)?\.k8s\.io$/.test(group);
  const regular = `${kind.toLowerCase().replace(/s$/, 'se').replace(/y$/, 'ie')}s`;
  const plural = definition?.get('spec', 'names', 'plural').text ?? (isBuiltIn ? regular : undefined);
  if (plural === undefined) throw new Error(`The resource of a ${kind} is not known. Give the request's resource.`);
  return { group, plural };
}

/** A misspelt ServiceAccount would escape every policy that names the right one, and so be admitted. */
function userNameIn(user: AccountReference | undefined, index: ObjectIndex): string {
  if (!user) throw new Error('The request has no user. Give a user name, or a component such as hami.devicePlugin.');
  if (typeof user !== 'string') return userNameOf(toAccount(user));
  if (!/^[a-z0-9-]+\/[a-z0-9.-]+$/.test(user)) return user;
  const account = toAccount(user);
  if (index.has('ServiceAccount', account.name, account.namespace)) return userNameOf(account);
  const held = index.all('ServiceAccount').map(formatAccount).join(', ') || 'none';
  throw new Error(
    `The objects hold no ServiceAccount ${user}. They hold: ${held}. For one made elsewhere, write ${userNameOf(account)}.`,
  );
}

export function userInfoOf(username: string, more: Pick<AdmissionRequest, 'groups' | 'node' | 'extra'> = {}): UserInfo {
  const account = parseUsername(username);
  const implied = account ? ['system:serviceaccounts', `system:serviceaccounts:${account.namespace}`] : [];
  const extra = { ...more.extra, ...(more.node && { 'authentication.kubernetes.io/node-name': [more.node] }) };
  return {
    username,
    groups: unique([...(more.groups ?? []), ...implied, 'system:authenticated']),
    extra: Object.keys(extra).length > 0 ? extra : undefined,
  };
}
