import { Access, Account, formatAccount, Grant, rbacOf } from '../../../manifest/rbac';
import type { CheckIndex } from '../../check-index';
import { POLICY_KINDS, Write } from '../../links/admission';
import { openWrites, perAccount, writes } from '../../links/agent-writes';
import { daemonSetsIn } from '../../links/pods';
import type { Rule } from '../../rule';

/** One way around a node agent's confinement. */
interface Escape {
  readonly what: string;
  /** What admission sees, so that a policy can close it. */
  readonly writes?: readonly Write[];
  /** What no policy can guard. */
  readonly requests?: readonly Access[];
  /** Narrows or widens what RBAC is asked about its writes. */
  readonly scope?: Partial<Access>;
}

function changes(group: string, resources: string): Write[] {
  return [...writes(group, 'CREATE', resources), ...writes(group, 'UPDATE', resources)];
}

function requests(verbs: string, resources: string, scope: Partial<Access> = { within: {} }): Access[] {
  return resources
    .split(' ')
    .flatMap((resource) => verbs.split(' ').map((verb) => ({ verb, group: '', resource, ...scope })));
}

const ADMISSION = 'admissionregistration.k8s.io';
const NODE_LEASES = 'kube-node-lease';
const ANY_NAME = { isForAnyName: true };

const ESCAPES: readonly Escape[] = [
  {
    what: 'write workloads',
    writes: [
      ...changes('apps', 'daemonsets deployments replicasets statefulsets'),
      ...changes('batch', 'cronjobs jobs'),
      ...changes('', 'replicationcontrollers'),
    ],
    scope: ANY_NAME,
  },
  { what: 'read Secrets', requests: requests('get list watch', 'secrets') },
  { what: 'create Secrets', writes: writes('', 'CREATE', 'secrets') },
  {
    what: 'approve certificate requests',
    writes: writes('certificates.k8s.io', 'UPDATE', 'certificatesigningrequests/approval'),
  },
  {
    what: 'impersonate others',
    requests: [
      ...requests('impersonate', 'users groups', ANY_NAME),
      ...requests('impersonate', 'serviceaccounts', { ...ANY_NAME, within: {} }),
    ],
  },
  { what: 'reach every kubelet through nodes/proxy', requests: requests('get create', 'nodes/proxy', {}) },
  {
    what: "write other nodes' Leases",
    writes: writes('coordination.k8s.io', 'UPDATE', 'leases'),
    scope: { within: { namespace: NODE_LEASES } },
  },
  { what: 'write CSINodes', writes: changes('storage.k8s.io', 'csinodes') },
  { what: "read pods' logs", requests: requests('get', 'pods/log') },
  { what: 'reach Services through services/proxy', requests: requests('get create', 'services/proxy') },
  {
    what: 'write roles or bindings',
    writes: changes('rbac.authorization.k8s.io', 'roles rolebindings clusterroles clusterrolebindings'),
  },
  {
    what: 'write webhook configurations',
    writes: changes(ADMISSION, 'mutatingwebhookconfigurations validatingwebhookconfigurations'),
    scope: ANY_NAME,
  },
  {
    what: 'write admission policies',
    requests: POLICY_KINDS.flatMap(({ policy, binding }) =>
      requests('create update patch delete', `${policy.replace(/y$/, 'ie')}s ${binding}s`.toLowerCase(), {
        ...ANY_NAME,
        group: ADMISSION,
      }),
    ),
  },
];

export const agentEscapes: Rule = {
  id: 'agent-escapes',
  topic: 'Identity',
  summary: 'A node agent has a permission that leads beyond its node, even when its Node and pod writes are confined',
  why:
    'Whoever takes one node has the token. A controller creates the pods of a workload under its own identity; Secrets, certificates and ' +
    'impersonation yield another identity; reads and the kubelet API never reach admission; and RBAC, webhooks and policies can grant the rest.',
  severities: { warning: 'unless it is a write that an admission policy for the ServiceAccount looks at' },
  fix: 'Remove the permission, limit reads of Secrets with `resourceNames`, or leave that work to a controller with a ServiceAccount of its own.',
  *check(index, { kubeMinor }) {
    const escapesOf = perAccount((account) =>
      ESCAPES.flatMap((escape) => {
        const grant = grantOf(index, account, escape, kubeMinor);
        return grant ? { what: escape.what, grant } : [];
      }),
    );
    for (const agent of daemonSetsIn(index)) {
      const escapes = escapesOf(agent);
      if (escapes.length === 0) continue;
      const list = escapes.map(({ what, grant: { binding } }) =>
        binding.kind === 'RoleBinding' ? `${what} in ${binding.namespace ?? 'its namespace'}` : what,
      );
      yield {
        severity: 'warning',
        at: agent.accountField,
        related: escapes[0]?.grant.binding.get('roleRef'),
        message: `${agent} runs as ${formatAccount(agent.account)}, which can ${list.join(', ')}.`,
      };
    }
  },
};

function grantOf(
  index: CheckIndex,
  account: Account,
  { writes = [], requests = [], scope }: Escape,
  kubeMinor?: number,
): Grant | undefined {
  const grants = [
    ...requests.map((access) => rbacOf(index).grantFor(account, access)),
    ...openWrites(index, account, writes, kubeMinor, scope).map(({ grant, watchedBy }) =>
      watchedBy ? undefined : grant,
    ),
  ];
  // A RoleBinding without a namespace goes to the agent's own, where a Lease is for leader election.
  const isMeant = ({ binding }: Grant): boolean =>
    !scope?.within || binding.kind !== 'RoleBinding' || binding.namespace === scope.within.namespace;
  return grants.find((grant) => grant && isMeant(grant));
}
