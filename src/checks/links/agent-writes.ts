import type { ObjectIndex } from '../../manifest/object-index';
import { Grant, rbacOf } from '../../manifest/rbac';
import type { Workload } from '../../manifest/workload';
import { AdmissionPolicy, isEnforced, policiesFor, policyMatches, Write } from './admission';

const VERBS = { CREATE: ['create'], UPDATE: ['update', 'patch'], DELETE: ['delete', 'deletecollection'] } as const;
const CLUSTER_SCOPED = /^(nodes|resourceslices)\b/;

function writes(group: string, operation: Write['operation'], resources: string): Write[] {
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

export function openWrites(index: ObjectIndex, agent: Workload, candidates: readonly Write[]): OpenWrite[] {
  const policies = policiesFor(index, agent.account).filter(({ bindings }) => bindings.length > 0);
  return candidates.flatMap((write) => {
    const { group, resource, operation } = write;
    const within = CLUSTER_SCOPED.test(resource) ? undefined : {};
    // A token for its own account is enough to become the agent of another node.
    const name = write === TOKEN_REQUEST ? agent.account.name : undefined;
    const grant = VERBS[operation]
      .map((verb) => rbacOf(index).grantFor(agent.account, { verb, group, resource, within, name }))
      .find(Boolean);
    const watching = grant ? policies.filter((policy) => policyMatches(policy, write)) : [];
    return grant && !watching.some(isEnforced) ? [{ write, grant, watchedBy: watching[0] }] : [];
  });
}

export function formatWrite({ operation, resource }: Write): string {
  return `${operation.toLowerCase()} ${resource}`;
}
