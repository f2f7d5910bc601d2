import type { Resource } from '../../manifest/resource';
import type { Share } from './report';

/** From this minor version, an init container's share is not added to the others', and is freed when it has run. */
const REUSES_INIT_SHARES_SINCE = 10;

/** What is taken of one card. */
export interface Use {
  readonly containers: number;
  readonly memory: number;
  readonly cores: number;
}

export const UNUSED: Use = { containers: 0, memory: 0, cores: 0 };

export function plus(one: Use, other: Use): Use {
  return {
    containers: one.containers + other.containers,
    memory: one.memory + other.memory,
    cores: one.cores + other.cores,
  };
}

export function largerOf(one: Use, other: Use): Use {
  return {
    containers: Math.max(one.containers, other.containers),
    memory: Math.max(one.memory, other.memory),
    cores: Math.max(one.cores, other.cores),
  };
}

export function reusesInitShares(minor: number): boolean {
  return minor >= REUSES_INIT_SHARES_SINCE;
}

export function bookedNodeOf(pod: Resource): string | undefined {
  return pod.annotation('hami.io/vgpu-node').text;
}

/** For each container, init containers first. In the annotation, `UUID,NVIDIA,MiB,cores:` is a share and `;` ends a container. */
export function sharesOf(pod: Resource): Share[][] {
  const annotation = (bookedNodeOf(pod) && pod.annotation('hami.io/vgpu-devices-allocated').text) ?? '';
  return annotation.split(';').map((container) =>
    container.split(':').flatMap((entry) => {
      const [, card, memory, cores] = /^([^,[]+)[^,]*,[^,]*,(\d+),(\d+)/.exec(entry) ?? [];
      return card ? { card, memory: Number(memory), cores: Number(cores) } : [];
    }),
  );
}

/** What a pod holds of each card, as HAMi's scheduler counts it. */
export function useOf(pod: Resource, minor: number): Map<string, Use> {
  const initCount = reusesInitShares(minor) ? pod.get('spec', 'initContainers').items.length : 0;
  const shares = sharesOf(pod);
  const held = new Map<string, Use>();
  const hold = (combine: typeof plus, { card, memory, cores }: Share): void =>
    void held.set(card, combine(held.get(card) ?? UNUSED, { containers: 1, memory, cores }));
  for (const share of shares.slice(initCount).flat()) hold(plus, share);
  const statuses = pod.get('status', 'initContainerStatuses').items;
  const finished = statuses.filter((status) => status.get('state', 'terminated', 'exitCode').number === 0);
  if (finished.length < initCount) for (const share of shares.slice(0, initCount).flat()) hold(largerOf, share);
  return held;
}

/** What all these pods hold, by the node's name and then by the card's UUID. */
export function useByNode(pods: readonly Resource[], minor: number): Map<string, Map<string, Use>> {
  const byNode = new Map<string, Map<string, Use>>();
  for (const pod of pods) {
    const node = bookedNodeOf(pod);
    if (node === undefined) continue;
    const cards = byNode.get(node) ?? new Map<string, Use>();
    byNode.set(node, cards);
    for (const [card, use] of useOf(pod, minor)) cards.set(card, plus(cards.get(card) ?? UNUSED, use));
  }
  return byNode;
}
