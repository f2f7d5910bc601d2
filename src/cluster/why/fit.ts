import type { ApplicationPod } from '../../checks/hami/workloads/pods';
import { isGoTrue } from '../../manifest/container';
import type { Resource } from '../../manifest/resource';
import { cardsOf } from '../nodes/registration';
import { plus, UNUSED, useByNode } from './bookings';
import { Candidates, CardState, cardsText, CONDITIONS, freeMemory, Wish } from './conditions';
import { Demand, memoryOn } from './demand';
import type { Cause } from './report';

/** The minor version that brought `hami.io/device-cordon` and the `mutex` policy. */
const CORDON_AND_MUTEX_SINCE = 10;

/** The nodes whose cards have room for the pod, or why there are none. */
export type Fit = { readonly nodes: readonly string[] } | { readonly cause: Cause };

/** Places each container on each node in turn, as HAMi's scheduler does. `others` are the pods that hold shares. */
export function fitPod(
  { workload, platform }: ApplicationPod,
  demands: readonly Demand[],
  nodes: readonly Resource[],
  others: readonly Resource[],
): Fit {
  const annotations = workload.template.get('metadata', 'annotations').textMap;
  const stated =
    annotations.get('hami.io/gpu-scheduler-policy') ?? platform.install?.extender.flag('gpu-scheduler-policy')?.value;
  const policies = stated?.split(',').map((word) => word.trim()) ?? [];
  const isRecent = platform.minor >= CORDON_AND_MUTEX_SINCE;
  const booked = useByNode(others, platform.minor);
  let states: Candidates = nodes.map((node) => {
    const cordoned =
      (isRecent &&
        node
          .annotation('hami.io/device-cordon')
          .text?.split(',')
          .map((id) => id.trim())) ||
      [];
    return cardsOf(node).map((card) => ({
      ...card,
      node: node.name,
      isCordoned: cordoned.includes(card.id),
      used: booked.get(node.name)?.get(card.id) ?? UNUSED,
    }));
  });

  let placed = 0;
  for (const demand of demands) {
    const wish = { ...demand, annotations, isAlone: isRecent && policies.includes('mutex') };
    const found = suitableCards(states, wish);
    if ('id' in found) {
      const subject = `${placed > 0 ? "Beside the pod's other containers, container" : 'Container'} ${wish.container}`;
      return { cause: { ...found, message: `${subject} ${found.message}` } };
    }
    const suitable = new Map(found.map((cards) => [cards[0]?.node, cards]));
    states = states.flatMap((cards) => {
      const choice = suitable.get(cards[0]?.node);
      if (!choice) return [];
      return [wish.isPassing ? cards : withShares(cards, choice, wish, policies.includes('binpack'))];
    });
    if (!wish.isPassing) placed++;
  }
  return { nodes: states.flatMap(([card]) => card?.node ?? []) };
}

/** Narrows the cards down condition by condition. The one that leaves no node with enough is the cause. */
function suitableCards(states: Candidates, wish: Wish): Candidates | Cause {
  const enough = (lists: Candidates): Candidates => lists.filter((cards) => cards.length >= wish.cards);
  let candidates = enough(states);
  if (candidates.length === 0) return tooFewCards(states, wish);
  for (const condition of CONDITIONS) {
    const left = enough(candidates.map((cards) => cards.filter((card) => condition.holds(card, wish))));
    if (left.length === 0) return condition.explain(candidates, wish);
    candidates = left;
  }
  if (!isGoTrue(wish.annotations.get('nvidia.com/numa-bind'))) return candidates;
  const together = enough(candidates.map(largestNumaGroup));
  if (together.length > 0) return together;
  return {
    id: 'card-numa',
    message: `asks for ${cardsText(wish.cards)} on one NUMA node, by nvidia.com/numa-bind; the cards with room are on different ones.`,
    remedy: 'Remove that annotation, ask for fewer cards, or wait for other GPU pods to end.',
  };
}

function tooFewCards(states: Candidates, { cards, device }: Wish): Cause {
  const most = states.reduce((top, next) => (next.length > top.length ? next : top));
  return {
    id: 'card-count',
    message: `asks for ${cardsText(cards)}; the most that one node has is ${most.length}, on ${most[0]?.node}.`,
    remedy: `Lower ${device.names.count} to ${most.length} or less. It counts physical cards on one node, and not shares of a card.`,
  };
}

function largestNumaGroup(cards: readonly CardState[]): readonly CardState[] {
  return cards
    .map(({ numaNode }) => cards.filter((card) => card.numaNode === numaNode))
    .reduce((top, next) => (next.length > top.length ? next : top));
}

/** HAMi ranks cards by a score of slots, cores and memory. Free memory stands in for it. */
function withShares(
  cards: readonly CardState[],
  suitable: readonly CardState[],
  wish: Wish,
  packs: boolean,
): CardState[] {
  const chosen = suitable.toSorted((a, b) => (freeMemory(b) - freeMemory(a)) * (packs ? -1 : 1)).slice(0, wish.cards);
  return cards.map((card) =>
    chosen.includes(card)
      ? { ...card, used: plus(card.used, { containers: 1, memory: memoryOn(card, wish), cores: wish.cores }) }
      : card,
  );
}
