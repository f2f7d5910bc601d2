import type { ObjectIndex } from '../../manifest/object-index';
import { Access, Account, formatAccount, Grant, rbacOf } from '../../manifest/rbac';
import type { Workload } from '../../manifest/workload';
import { remember } from '../../util/maps';
import { AdmissionPolicy, isEnforced, policiesFor, Write } from './admission';
import { firingFor, GuardedRequest } from './firing';

const VERBS = { CREATE: ['create'], UPDATE: ['update', 'patch'], DELETE: ['delete', 'deletecollection'] } as const;
const CLUSTER_SCOPED = /^(nodes|resourceslices|csinodes|certificatesigningrequests|cluster|mutating|validating)/;

export function writes(group: string, operation: Write['operation'], resources: string): Write[] {
  return resources.split(' ').map((resource) => ({ group, operation, resource }));
}

/** The writes with which the agent of one node can reach the objects of another. */
export const CROSS_NODE_WRITES: readonly Write[] = [
  ...writes('', 'UPDATE', 'nodes nodes/status pods pods/status pods/ephemeralcontainers pods/resize'),
  ...writes('', 'CREATE', 'nodes pods pods/binding bindings pods/eviction'),
  ...writes('', 'DELETE', 'nodes pods'),
  ...writes('resource.k8s.io', 'CREATE', 'resourceslices'),
  ...writes('resource.k8s.io', 'UPDATE', 'resourceslices resourceclaims/status'),
  ...writes('resource.k8s.io', 'DELETE', 'resourceslices'),
];

export const TOKEN_REQUEST: Write = { group: '', operation: 'CREATE', resource: 'serviceaccounts/token' };

/** A write that RBAC allows an agent and that no enforced policy looks at. */
export interface OpenWrite {
  readonly write: Write;
  readonly grant: Grant;
  /** A bound policy that looks at it, but only warns or audits. */
  readonly watchedBy?: AdmissionPolicy;
}

/** How RBAC is asked about a write, once for each verb that makes it. */
export function accessesFor({ group, resource, operation }: Write, scope: Partial<Access> = {}): Access[] {
  const within = CLUSTER_SCOPED.test(resource) ? undefined : {};
  return VERBS[operation].map((verb) => ({ verb, group, resource, within, ...scope }));
}

/** The grant with which an account can make a write. `scope` narrows or widens the question. */
export function grantForWrite(
  index: ObjectIndex,
  account: Account,
  write: Write,
  scope: Partial<Access> = {},
): Grant | undefined {
  const rbac = rbacOf(index);
  for (const access of accessesFor(write, scope)) {
    const grant = rbac.grantFor(account, access);
    if (grant) return grant;
  }
  return undefined;
}

export function guardedRequest(write: Write, kubeMinor: number | undefined, isClusterWide: boolean): GuardedRequest {
  const isClusterScoped = CLUSTER_SCOPED.test(write.resource);
  return { write, kubeMinor, isClusterScoped, isEverywhere: isClusterWide && !isClusterScoped };
}

export function openWrites(
  index: ObjectIndex,
  account: Account,
  candidates: readonly Write[],
  kubeMinor: number | undefined,
  scope?: Partial<Access>,
): OpenWrite[] {
  const policies = policiesFor(index, account);
  return candidates.flatMap((write) => {
    const grant = grantForWrite(index, account, write, scope);
    if (!grant) return [];
    const request = guardedRequest(write, kubeMinor, grant.binding.kind === 'ClusterRoleBinding');
    const watching = policies.flatMap((policy) => firingFor(policy, request) ?? []);
    return watching.some(isEnforced) ? [] : [{ write, grant, watchedBy: watching[0] }];
  });
}

/** Works something out once for each ServiceAccount, however many DaemonSets run as it. */
export function perAccount<T>(work: (account: Account) => T): (agent: Workload) => T {
  const results = new Map<string, T>();
  return ({ account }) => remember(results, formatAccount(account), () => work(account));
}

export function formatWrite({ operation, resource }: Write): string {
  return `${operation.toLowerCase()} ${resource}`;
}
