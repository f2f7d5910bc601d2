// The two calls that kube-scheduler makes.
import { podPath } from '../../harness/api';
import * as keys from '../annotations';
import { api } from '../program';
import { place } from './placement';
import { requestOf } from './requests';
import { bookings, justBooked, recordEvent, registeredCards } from './state';

const LOCK_TIMEOUT_MS = 300_000;
const unixTime = () => String(Math.floor(Date.now() / 1000));

export async function filter({ Pod: pod, NodeNames: nodes }: any): Promise<object> {
  const requests = keys.containersOf(pod).map(requestOf);
  if (!requests.some(Boolean)) return { NodeNames: nodes };

  const others = bookings().filter((booking) => booking.pod.metadata.uid !== pod.metadata.uid);
  const failures: Record<string, string> = {};
  for (const node of nodes) {
    const cards = registeredCards(node);
    const placed = cards.length > 0 ? place(pod, requests, cards, others) : 'node unregistered';
    if (typeof placed === 'string') {
      failures[node] = placed;
      for (const [, reason] of placed.matchAll(/\d+\/\d+ (\w+)/g)) {
        recordEvent(pod, 'FilteringFailed', `1 nodes ${reason}(${node})`);
      }
      continue;
    }
    const labels = { [keys.ASSIGNED_NODE]: node };
    const shares = keys.encodeShares(placed);
    const annotations = {
      ...labels,
      'hami.io/vgpu-time': unixTime(),
      [keys.ALLOCATED]: shares,
      [keys.TO_ALLOCATE]: shares,
    };
    await api.must('PATCH', podPath(pod.metadata), { metadata: { labels, annotations } });
    justBooked.set(pod.metadata.uid, annotations);
    recordEvent(pod, 'FilteringSucceed', `find fit node(${node}), 0 nodes not fit, 1 nodes fit(${node}:0.00)`);
    return { NodeNames: [node] };
  }
  recordEvent(pod, 'FilteringFailed', `no available node, ${nodes.length} nodes do not meet`);
  return { FailedNodes: failures };
}

async function lock(nodeName: string, { namespace, name }: any): Promise<void> {
  const path = `/api/v1/nodes/${nodeName}`;
  const node = await api.must('GET', path);
  const holder = keys.lockHolder(node);
  const isOwn = holder?.namespace === namespace && holder?.name === name;
  if (holder && !isOwn && Date.now() - holder.since < LOCK_TIMEOUT_MS && (await api.find(podPath(holder)))) {
    throw new Error(`node ${nodeName} has been locked within 5m0s`);
  }
  const annotations = { [keys.LOCK]: [new Date().toISOString().replace(/\.\d+/, ''), namespace, name].join() };
  await api.must('PATCH', path, { metadata: { annotations, resourceVersion: node.metadata.resourceVersion } });
}

export async function bind({ PodName: name, PodNamespace: namespace, PodUID: uid, Node: node }: any): Promise<object> {
  const path = podPath({ namespace, name });
  const pod = await api.must('GET', path);
  try {
    if (pod.spec.containers.some(requestOf)) await lock(node, pod.metadata);
    await api.annotate(path, { [keys.BIND_PHASE]: 'allocating', 'hami.io/bind-time': unixTime() });
    await api.must('POST', `${path}/binding`, { metadata: { name, uid }, target: { kind: 'Node', name: node } });
  } catch (error) {
    recordEvent(pod, 'BindingFailed', (error as Error).message);
    throw error;
  }
  recordEvent(pod, 'BindingSucceed', `Successfully binding node [${node}] to ${namespace}/${name}`);
  return {};
}
