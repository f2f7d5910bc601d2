import type { Field } from '../../manifest/field';
import { sameNamespace } from '../../manifest/namespaced-map';
import type { Resource } from '../../manifest/resource';
import { labelSelector, matches, meets, selectorsOf } from '../../manifest/selector';
import type { Workload } from '../../manifest/workload';
import { memoize } from '../../util/maps';
import type { CheckIndex } from '../check-index';
import { namespaceLabels, selectPods } from './pods';

export const DNS_PORT = 53;

export type Direction = 'ingress' | 'egress';

/** `doubtful`: it depends on the network plugin, or on addresses or labels that the objects do not show. */
export type Passage = 'open' | 'doubtful' | 'closed';

/** The other side of a connection. `anyone` is some pod, wherever it runs. */
export type Peer = Workload | 'API server' | 'anyone';

export interface Verdict {
  readonly passage: Passage;
  /** The policies that isolate the pod in this direction. */
  readonly policies: readonly Resource[];
}

const policyIndexOf = memoize((index: CheckIndex) =>
  selectorsOf(index.all('NetworkPolicy'), (policy) => podsUnder(index, policy)),
);

export function podsUnder(index: CheckIndex, policy: Resource): readonly Workload[] {
  return selectPods(index, policy.namespace, labelSelector(policy.get('spec', 'podSelector')));
}

/** Most network plugins apply no policy to a pod on the host's network. */
export function policiesOn(index: CheckIndex, workload: Workload, direction: Direction): Resource[] {
  const selecting = workload.hasHostNetwork ? [] : policyIndexOf(index)(workload);
  return selecting.filter((policy) => {
    const types = policy.get('spec', 'policyTypes').texts.map((type) => type.toLowerCase());
    if (types.length > 0) return types.includes(direction);
    return direction === 'ingress' || policy.get('spec', 'egress').items.length > 0;
  });
}

export interface Connection {
  readonly direction: Direction;
  readonly peer: Peer;
  /** The destination port. Absent for any but that of DNS. */
  readonly port?: number;
  readonly protocol?: 'TCP' | 'UDP';
}

/** Whether the NetworkPolicies on a pod let one connection through. */
export function passageOf(index: CheckIndex, workload: Workload, connection: Connection): Verdict {
  const { direction, peer } = connection;
  const policies = policiesOn(index, workload, direction);
  if (policies.length === 0) return { passage: 'open', policies };
  const passages = rulesFor(policies, workload, connection).flatMap((rule): Passage[] => {
    const peers = rule.get(direction === 'ingress' ? 'from' : 'to').items;
    return peers.length === 0 ? ['open'] : peers.map((entry) => admitsPeer(index, entry, peer));
  });
  return { passage: (['open', 'doubtful'] as const).find((best) => passages.includes(best)) ?? 'closed', policies };
}

/** Whether a port is shut to all but named peers. */
export function isRestricted(index: CheckIndex, workload: Workload, port: number): boolean {
  const policies = policiesOn(index, workload, 'ingress');
  const isEveryone = (entry: Field): boolean => /\/0$/.test(entry.get('ipBlock', 'cidr').text ?? '');
  const peers = rulesFor(policies, workload, { direction: 'ingress', peer: 'anyone', port }).map(
    (rule) => rule.get('from').items,
  );
  return policies.length > 0 && peers.every((entries) => entries.length > 0 && !entries.some(isEveryone));
}

function rulesFor(policies: readonly Resource[], workload: Workload, connection: Connection): Field[] {
  const { direction, peer, port, protocol = 'TCP' } = connection;
  const destination = direction === 'ingress' ? workload : peer;
  const admits = (entry: Field): boolean => {
    if ((entry.get('protocol').text ?? 'TCP') !== protocol) return false;
    const wanted = entry.get('port').numberOrText;
    if (wanted === undefined) return true;
    if (port === undefined) return wanted !== DNS_PORT || entry.get('endPort').exists;
    if (typeof wanted === 'number') return port >= wanted && port <= (entry.get('endPort').number ?? wanted);
    return typeof destination === 'string' || destination.portNumber(wanted) === port;
  };
  return policies
    .flatMap((policy) => policy.get('spec', direction).items)
    .filter((rule) => rule.get('ports').items.length === 0 || rule.get('ports').items.some(admits));
}

function admitsPeer(index: CheckIndex, entry: Field, peer: Peer): Passage {
  if (peer === 'anyone') return 'open';
  // The API server, like any pod on the host's network, has a node's address, which selectors mostly do not match.
  const hasNodeAddress = peer === 'API server' || peer.hasHostNetwork;
  if (entry.get('ipBlock').exists) {
    // Some network plugins never match pods by address.
    return hasNodeAddress ? 'open' : mayHoldPods(entry.get('ipBlock', 'cidr').text) ? 'doubtful' : 'closed';
  }
  const inNamespace = admitsNamespace(index, entry, peer === 'API server' ? 'kube-system' : peer.namespace);
  if (inNamespace === 'closed') return 'closed';
  if (peer === 'API server') return namesOnlyOwnedPods(index, entry) ? 'closed' : 'doubtful';
  if (!matches(labelSelector(entry.get('podSelector')), index.programs.runningLabels(peer)[0])) return 'closed';
  return hasNodeAddress ? 'doubtful' : inNamespace;
}

/** A range too narrow for a cluster's pod network is taken to be written for nodes. */
function mayHoldPods(cidr = ''): boolean {
  return Number(cidr.split('/')[1]) <= (cidr.includes(':') ? 64 : 20);
}

/** A selector that is written for the product's own pods is not one for the API server, or for the agents that tunnel its calls. */
function namesOnlyOwnedPods(index: CheckIndex, entry: Field): boolean {
  const selector = labelSelector(entry.get('podSelector'));
  if (!selector.some(({ operator }) => operator === 'In')) return false;
  const pods = selectPods(index, entry.owner.namespace, selector);
  return pods.length > 0 && pods.every((workload) => index.programs.ownsWorkload(index, workload));
}

function admitsNamespace(index: CheckIndex, entry: Field, namespace: string | undefined): Passage {
  const selector = entry.get('namespaceSelector');
  if (!selector.exists) return sameNamespace(entry.owner.namespace, namespace) ? 'open' : 'closed';
  const { labels, isHere } = namespaceLabels(index, namespace);
  const unmet = labelSelector(selector).filter((requirement) => !meets(requirement, labels.get(requirement.key)));
  if (unmet.length === 0 || namespace === undefined) return 'open';
  return isHere || unmet.some(({ key }) => labels.has(key)) ? 'closed' : 'doubtful';
}
