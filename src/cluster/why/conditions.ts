import { nameSome } from '../../checks/report/text';
import { unique } from '../../util/data';
import type { Card } from '../nodes/registration';
import type { Use } from './bookings';
import { Demand, memoryOn } from './demand';
import { Cause, mib } from './report';

/** A card at the moment that a container is placed. */
export interface CardState extends Card {
  readonly node: string;
  readonly isCordoned: boolean;
  readonly used: Use;
}

/** A container's demand, and what its pod says about cards. */
export interface Wish extends Demand {
  readonly annotations: ReadonlyMap<string, string>;
  /** The `mutex` policy: it shares a card with no one. */
  readonly isAlone: boolean;
}

/** The cards that met all earlier conditions, for each node that still has enough of them. */
export type Candidates = readonly (readonly CardState[])[];

export interface Condition {
  holds(card: CardState, wish: Wish): boolean;
  /** For when no node has enough cards that meet it. The message completes "Container NAME". */
  explain(candidates: Candidates, wish: Wish): Cause;
}

const WAIT = 'or wait for other GPU pods to end';

export function cardsText(count: number): string {
  return count === 1 ? 'one card' : `${count} cards`;
}

function onEach({ cards }: Wish): string {
  return cards === 1 ? 'on one card' : `on each of ${cards} cards`;
}

/** The most that one node offers on each of as many cards as are wanted. */
function best(
  candidates: Candidates,
  { cards }: Wish,
  amount: (card: CardState) => number,
): { most: number; node: string } {
  return candidates
    .map((each) => ({ most: each.map(amount).sort((a, b) => b - a)[cards - 1] ?? 0, node: each[0]?.node ?? '' }))
    .reduce((top, next) => (next.most > top.most ? next : top));
}

/** HAMi's pairs of annotations, such as `use-gputype` and `nouse-gputype`. An empty one means nothing. */
function selecting(
  what: string,
  id: string,
  describe: (card: Card) => string,
  isListed: (card: Card, word: string) => boolean,
): Condition {
  const [use, avoid] = [`nvidia.com/use-${what}`, `nvidia.com/nouse-${what}`];
  const lists = (card: Card, list: string | undefined): boolean | undefined =>
    list?.trim() ? list.split(',').some((word) => word.trim() !== '' && isListed(card, word.trim())) : undefined;
  return {
    holds: (card, { annotations }) =>
      lists(card, annotations.get(use)) !== false && !lists(card, annotations.get(avoid)),
    explain(candidates, { annotations, cards }) {
      const stated = [use, avoid].filter((key) => annotations.get(key)).map((key) => `${key}: ${annotations.get(key)}`);
      const offered = nameSome(unique(candidates.flat().map(describe)), 5);
      return {
        id,
        message: `asks for ${cardsText(cards)} with ${stated.join(' and ')}; the cards on offer are ${offered}.`,
        remedy: 'Change or remove that annotation.',
      };
    },
  };
}

/** What HAMi's scheduler asks of a card. Those that no waiting can change come first. */
export const CONDITIONS: readonly Condition[] = [
  selecting(
    'gputype',
    'card-model',
    ({ model }) => model,
    ({ model }, word) => model.toUpperCase().includes(word.toUpperCase()),
  ),
  selecting(
    'gpuuuid',
    'card-uuid',
    ({ id }) => id,
    ({ id }, word) => id === word,
  ),
  {
    holds: ({ mode }, { annotations }) => annotations.get('nvidia.com/vgpu-mode')?.includes(mode) ?? true,
    explain: (candidates, { annotations }) => ({
      id: 'card-mode',
      message: `asks for nvidia.com/vgpu-mode: ${annotations.get('nvidia.com/vgpu-mode')}; the cards on offer are in mode ${unique(candidates.flat().map(({ mode }) => mode)).join(', ')}.`,
      remedy: "Remove that annotation, or set a node's operating mode in the plugin's node config.",
    }),
  },
  {
    holds: (card, wish) => memoryOn(card, wish) <= card.memory,
    explain(candidates, wish) {
      const { most, node } = best(candidates, wish, ({ memory }) => memory);
      return {
        id: 'card-memory',
        message: `asks for ${mib(wish.memory)} ${onEach(wish)}; the largest has ${mib(most)} in all, on ${node}.`,
        remedy: `Lower ${memoryLimit(wish, most)}. The amount is for each card, and no card is large enough.`,
      };
    },
  },
  {
    holds: ({ isHealthy, isCordoned }) => isHealthy && !isCordoned,
    explain(candidates, { cards }) {
      const nodes = unique(
        candidates.flat().flatMap(({ isHealthy, isCordoned, node }) => (isHealthy && !isCordoned ? [] : node)),
      );
      return {
        id: 'card-health',
        message: `asks for ${cardsText(cards)}; too many are unhealthy or cordoned, on ${nameSome(nodes)}.`,
        remedy: "Read the device plugin's log there, and the Node's annotation hami.io/device-cordon.",
      };
    },
  },
  {
    holds: (card, wish) => memoryOn(card, wish) <= freeMemory(card),
    explain(candidates, wish) {
      const { most, node } = best(candidates, wish, freeMemory);
      const amount = wish.memory
        ? mib(wish.memory)
        : wish.percentage === 100
          ? 'all the memory'
          : `${wish.percentage}% of the memory`;
      const change = wish.memory ? 'Lower' : 'Set';
      return {
        id: 'card-memory',
        message: `asks for ${amount} ${onEach(wish)}; the most that is free is ${mib(most)}, on ${node}.`,
        remedy:
          most >= wish.device.memoryUnit ? `${change} ${memoryLimit(wish, most)}, ${WAIT}.` : `Add GPUs, ${WAIT}.`,
      };
    },
  },
  {
    holds: ({ slots, used }) => used.containers < slots,
    explain: (candidates, { cards }) => ({
      id: 'card-slots',
      message: `asks for ${cardsText(cards)}; those with enough memory already serve as many containers as they may, which is ${nameSome(unique(candidates.flat().map(({ slots }) => String(slots))))}.`,
      remedy: `Raise devices.nvidia.deviceSplitCount, ${WAIT}.`,
    }),
  },
  {
    holds: (card, { isAlone, cores }) =>
      card.used.containers === 0 || !(isAlone || (cores === 100 && card.cores === 100)),
    explain: (_, { cards, isAlone, device }) => ({
      id: 'card-exclusive',
      message: `wants ${cardsText(cards)} to itself, because of ${isAlone ? 'the mutex policy' : `${device.names.cores}: 100`}; no node has so many unused.`,
      remedy: `${isAlone ? 'Choose another hami.io/gpu-scheduler-policy' : `Set ${device.names.cores} below 100`}, ${WAIT}.`,
    }),
  },
  {
    // A container without a limit on cores is kept off a card whose cores are all booked.
    holds: (card, { cores }) => cores <= freeCores(card) && (card.cores === 0 || freeCores(card) > 0),
    explain(candidates, wish) {
      const { most, node } = best(candidates, wish, freeCores);
      const amount = wish.cores > 0 ? `${wish.cores}% of the cores` : 'cores without a limit';
      return {
        id: 'card-cores',
        message: `asks for ${amount} ${onEach(wish)}; where the memory suffices, the most that is free is ${most}%, on ${node}.`,
        remedy: most > 0 ? `Lower ${wish.device.names.cores} to ${most}, ${WAIT}.` : `Add GPUs, ${WAIT}.`,
      };
    },
  },
];

/** Memory may be overbooked, after a change of its scaling. */
export function freeMemory({ memory, used }: CardState): number {
  return Math.max(memory - used.memory, 0);
}

function freeCores({ cores, used }: CardState): number {
  return Math.max(cores - used.cores, 0);
}

/** In the unit in which the pod writes it. */
function memoryLimit({ device }: Wish, most: number): string {
  return `${device.names.memory} to ${Math.floor(most / device.memoryUnit)} or less`;
}
