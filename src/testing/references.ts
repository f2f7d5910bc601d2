// How the matchers name a ServiceAccount and a resource.
import type { Account } from '../manifest/rbac';

/** `NAMESPACE/NAME`, or a component such as `hami.scheduler`. */
export type AccountReference = string | { readonly serviceAccountName: string; readonly namespace: string };

const CORE_RESOURCES = new Set(
  `bindings componentstatuses configmaps endpoints events groups limitranges namespaces nodes persistentvolumeclaims
  persistentvolumes pods podtemplates replicationcontrollers resourcequotas secrets serviceaccounts services users`.split(
    /\s+/,
  ),
);

export interface ResourceName {
  readonly group: string;
  readonly plural: string;
  readonly subresource?: string;
}

export function toAccount(reference: AccountReference): Account {
  if (typeof reference !== 'string') return { name: reference.serviceAccountName, namespace: reference.namespace };
  const [, namespace, name] = /^([^/]+)\/([^/]+)$/.exec(reference) ?? [];
  if (name === undefined) throw new Error(`"${reference}" does not name an account. Write NAMESPACE/NAME.`);
  return { name, namespace };
}

/** Reads `pods/status` or `deployments.apps`. The subresource may follow the resource or the group. */
export function parseResource(resource: string): ResourceName {
  const [withSlash = '', subresource] = /\/([^./]+)/.exec(resource) ?? [];
  const [plural = '', ...group] = resource.replace(withSlash, '').split('.');
  return { group: group.join('.'), plural, subresource };
}

export function withSubresource({ plural, subresource }: Omit<ResourceName, 'group'>): string {
  return subresource ? `${plural}/${subresource}` : plural;
}

/** A name without a group is more often a slip than a core resource, and would match nothing. */
export function assertResource({ group, plural }: ResourceName): void {
  if (group === '' && !CORE_RESOURCES.has(plural)) {
    throw new Error(`"${plural}" is not a core resource. Give its plural with its group, as in deployments.apps.`);
  }
}
