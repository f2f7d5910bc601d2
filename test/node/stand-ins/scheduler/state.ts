// What the scheduler knows of the cluster. Followers know the pods and quotas, and only the leader knows the cards.
import { hostname } from 'node:os';
import { podPath } from '../../harness/api';
import { ALLOCATED, ASSIGNED_NODE, Card, cardsOf, decodeShares, HANDSHAKES, Share } from '../annotations';
import { api, flag, readDeviceConfig } from '../program';

const ROLE = 'hami.io/scheduler-role';
const RELABEL_MS = 15_000;

export const { nvidia } = readDeviceConfig('device-config-file');
export const cache = { pods: (): any[] => [], nodes: (): any[] => [], quotas: (): any[] => [] };
/** By pod UID: what /filter has handed out, which the watch may not have shown yet. */
export const justBooked = new Map<string, Record<string, string>>();
let leases = (): any[] => [];

export function isLeader(): boolean {
  if (flag('leader-elect') !== 'true') return true;
  const lease = leases().find(({ metadata }) => metadata.name === flag('leader-elect-resource-name'));
  return Boolean(lease?.spec.holderIdentity?.startsWith(hostname()));
}

function selectedNodes(): any[] {
  const wanted = (flag('node-label-selector')?.split(',') ?? []).map((pair) => pair.split('='));
  return cache.nodes().filter(({ metadata }) => wanted.every(([key, value]) => metadata.labels[key] === value));
}

export function registeredCards(nodeName: string): Card[] {
  const node = selectedNodes().find(({ metadata }) => metadata.name === nodeName);
  return node && isLeader() ? cardsOf(node) : [];
}

export interface Booking extends Share {
  pod: any;
}

/** Whatever the annotations of the living pods say, whoever wrote them. */
export function bookings(): Booking[] {
  return cache.pods().flatMap((pod) => {
    const annotations = { ...justBooked.get(pod.metadata.uid), ...pod.metadata.annotations };
    if (!annotations[ASSIGNED_NODE] || ['Succeeded', 'Failed'].includes(pod.status.phase)) return [];
    return decodeShares(annotations[ALLOCATED]).flatMap((shares) => shares.map((share) => ({ ...share, pod })));
  });
}

export function recordEvent({ metadata }: any, reason: string, message: string): void {
  const { name, namespace, uid } = metadata;
  const now = new Date().toISOString();
  api
    .must('POST', `/api/v1/namespaces/${namespace}/events`, {
      metadata: { generateName: `${name}.` },
      involvedObject: { apiVersion: 'v1', kind: 'Pod', name, namespace, uid },
      source: { component: flag('scheduler-name') },
      reportingComponent: flag('scheduler-name'),
      type: reason.endsWith('Failed') ? 'Warning' : 'Normal',
      reason,
      message,
      count: 1,
      firstTimestamp: now,
      lastTimestamp: now,
    })
    .catch(console.error);
}

/** The leader labels every scheduler pod, one after another, and greets the nodes. */
async function lead(): Promise<void> {
  if (!isLeader()) return;
  for (const { metadata } of cache.pods()) {
    const { namespace, name, labels = {} } = metadata;
    if (namespace !== process.env.POD_NAMESPACE || labels['app.kubernetes.io/component'] !== 'hami-scheduler') continue;
    const role = name === process.env.POD_NAME ? 'leader' : 'follower';
    if (labels[ROLE] === role) continue;
    await api.must('PATCH', podPath(metadata), { metadata: { labels: { [ROLE]: role } } }).catch(console.error);
  }
  for (const { metadata } of selectedNodes()) {
    const missing = HANDSHAKES.filter((key) => !metadata.annotations?.[key]);
    if (missing.length === 0) continue;
    const time = new Date().toISOString().slice(0, 19).replace('T', ' ');
    const greetings = Object.fromEntries(missing.map((key) => [key, `Requesting_${time}`]));
    await api.annotate(`/api/v1/nodes/${metadata.name}`, greetings).catch(console.error);
  }
}

export async function startWatching(): Promise<void> {
  [cache.pods, cache.nodes, cache.quotas] = await Promise.all(
    ['pods', 'nodes', 'resourcequotas'].map((kind) => api.watch(`/api/v1/${kind}`)),
  );
  let led = false;
  const noticeElection = () => {
    if (isLeader() && !led) void lead();
    led = isLeader();
  };
  if (flag('leader-elect') === 'true') {
    const namespace = flag('leader-elect-resource-namespace');
    leases = await api.watch(`/apis/coordination.k8s.io/v1/namespaces/${namespace}/leases`, noticeElection);
  }
  noticeElection();
  setInterval(lead, RELABEL_MS);
}
