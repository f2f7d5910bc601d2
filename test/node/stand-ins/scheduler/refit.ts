// HAMi 2.11's /refit: the plugin asks for a container to be moved to other cards of its node.
import { podPath } from '../../harness/api';
import { ALLOCATED, decodeShares, encodeShares, TO_ALLOCATE } from '../annotations';
import { api, flag } from '../program';
import { place } from './placement';
import { bookings, cache, registeredCards } from './state';

async function authenticate(authorization: string, nodeName: string): Promise<void> {
  const { status } = await api.must('POST', '/apis/authentication.k8s.io/v1/tokenreviews', {
    spec: { token: authorization.replace('Bearer ', '') },
  });
  const plugin = `system:serviceaccount:${flag('device-plugin-namespace')}:${flag('device-plugin-service-account')}`;
  if (!status.authenticated || status.user.username !== plugin) throw new Error(`the caller is not ${plugin}`);
  const [uid] = status.user.extra?.['authentication.kubernetes.io/pod-uid'] ?? [];
  if (!cache.pods().some(({ metadata, spec }) => metadata.uid === uid && spec.nodeName === nodeName)) {
    throw new Error(`the caller's pod is not on ${nodeName}`);
  }
}

export async function refit(request: any, authorization = ''): Promise<object> {
  const { podNamespace: namespace, podName: name, nodeName, containerIndex, allowedDeviceUUIDs } = request;
  try {
    await authenticate(authorization, nodeName);
    const cards = registeredCards(nodeName).filter(({ id }) => allowedDeviceUUIDs.includes(id));
    if (cards.length === 0) throw new Error(`node ${nodeName} unavailable: node unregistered`);

    const pod = await api.must('GET', podPath({ namespace, name }));
    const entries = (key: string) => decodeShares(pod.metadata.annotations[key]);
    const current = entries(ALLOCATED)[containerIndex];
    const others = bookings().filter((booking) => booking.pod.metadata.uid !== pod.metadata.uid);
    const placed = place(pod, [{ ...current[0], cards: current.length, percentage: 0 }], cards, others);
    if (typeof placed === 'string') throw new Error(`no allowed device fits: ${placed}`);

    const moved = [ALLOCATED, TO_ALLOCATE].map((key) => [
      key,
      encodeShares(entries(key).with(containerIndex, placed[0])),
    ]);
    await api.annotate(podPath(pod.metadata), Object.fromEntries(moved));
    return { succeeded: true, containerDevices: encodeShares(placed).slice(0, -1) };
  } catch (error) {
    return { succeeded: false, failureReason: (error as Error).message };
  }
}
