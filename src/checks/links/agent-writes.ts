import type { ObjectIndex } from '../../manifest/object-index';
import { Grant, rbacOf } from '../../manifest/rbac';
import type { Workload } from '../../manifest/workload';
import { AdmissionPolicy, boundFor, isEnforced, policiesFor, policyMatches, Write } from './admission';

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
  const [policies, rbac] = [policiesFor(index, agent.account), rbacOf(index)];
  return candidates.flatMap((write) => {
    const { group, resource, operation } = write;
    const within = CLUSTER_SCOPED.test(resource) ? undefined : {};
    // A token for any one account is enough: its own makes it the agent of another node.
    const names = [undefined, ...(write === TOKEN_REQUEST ? resourceNamesOf(rbac.grantsOf(agent.account)) : [])];
    const grant = VERBS[operation]
      .flatMap((verb) => names.map((name) => rbac.grantFor(agent.account, { verb, group, resource, within, name })))
      .find(Boolean);
    if (!grant) return [];
    const watching = policies
      .filter((policy) => policyMatches(policy, write))
      .map((policy) => boundFor(policy, write))
      .filter(({ bindings }) => bindings.length > 0);
    return watching.some(isEnforced) ? [] : [{ write, grant, watchedBy: watching[0] }];
  });
}

/** Every name that some rule of these grants is limited to. */
export function resourceNamesOf(grants: readonly Grant[]): string[] {
  return [...new Set(grants.flatMap(({ rules }) => rules.flatMap((rule) => rule.resourceNames)))];
}

export function formatWrite({ operation, resource }: Write): string {
  return `${operation.toLowerCase()} ${resource}`;
}
