import type { Resource } from '../../manifest/resource';
import { oneLine } from '../errors';
import type { Evidence } from './evidence';
import type { Cause, PodEvent } from './report';

const MAX_EVENTS = 5;
const WAIT = 'or wait for other GPU pods to end.';

/** The reasons that HAMi's scheduler gives for all vendors: a cause's id, what it means, and the fix. */
const HAMI_REASONS: readonly (readonly [reason: string, id: string, meaning: string, remedy: string])[] = [
  [
    'ResourceQuotaNotFit',
    'quota',
    "the pod exceeds its namespace's ResourceQuota",
    'Ask for less memory or fewer cores, or raise the quota. A request without memory counts as a whole card.',
  ],
  [
    'NodeInsufficientDevice',
    'card-count',
    'the node has fewer cards than the pod asks for',
    'Lower the count. It counts physical cards on one node.',
  ],
  [
    'CardTypeMismatch',
    'card-model',
    "the card's model or mode is not one that the pod's annotations allow",
    'Change or remove those annotations.',
  ],
  [
    'CardUuidMismatch',
    'card-uuid',
    "the card is not one that the pod's annotations allow",
    'Change or remove those annotations.',
  ],
  ['CardNotHealth', 'card-health', 'the card is unhealthy', "Read the device plugin's log on that node."],
  ['CardCordoned', 'card-health', 'the card is cordoned', "Look at the Node's annotation hami.io/device-cordon."],
  ['CardInsufficientMemory', 'card-memory', 'the card has too little free memory', `Ask for less memory, ${WAIT}`],
  ['CardInsufficientCore', 'card-cores', 'the card has too few free cores', `Ask for fewer cores, ${WAIT}`],
  ['CardComputeUnitsExhausted', 'card-cores', "all the card's cores are booked", `Add cards, ${WAIT}`],
  [
    'CardTimeSlicingExhausted',
    'card-slots',
    'the card serves as many containers as it may',
    `Raise the split count, ${WAIT}`,
  ],
  [
    'ExclusiveDeviceAllocateConflict',
    'card-exclusive',
    'the pod wants a card to itself',
    `Ask for a part of the memory and cores, ${WAIT}`,
  ],
  ['NumaNotFit', 'card-numa', 'the free cards are on different NUMA nodes', `Remove the numa-bind annotation, ${WAIT}`],
  ['ModeNotFit', 'card-mode', 'the node shares its cards in another mode', "Change the pod's mode annotation."],
  [
    'CardMigTopologyInfeasible',
    'card-partition',
    'no MIG profile of that size has a free place',
    `Ask for less memory, ${WAIT}`,
  ],
  [
    'CardNotFoundCustomFilterRule',
    'card-partition',
    'no partition or template of that size is free',
    `Ask for another size, ${WAIT}`,
  ],
];

/** The latest distinct warnings, oldest first. */
export function warningsOf({ events }: Evidence): PodEvent[] {
  const timeOf = (event: Resource): number => {
    const paths = [['series', 'lastObservedTime'], ['lastTimestamp'], ['eventTime'], ['metadata', 'creationTimestamp']];
    return Date.parse(paths.map((path) => event.get(...path).text).find(Boolean) ?? '');
  };
  return events
    .filter((event) => event.get('type').text === 'Warning')
    .sort((one, other) => timeOf(one) - timeOf(other))
    .map((event) => ({ reason: event.get('reason').text ?? '', message: oneLine(event.get('message').text ?? '') }))
    .filter(({ message }, at, all) => all.findLastIndex((other) => other.message === message) === at)
    .slice(-MAX_EVENTS);
}

/** What the scheduler said at its last attempt, without its remarks on preemption and claims. */
export function schedulerMessage({ pod }: Evidence): string | undefined {
  const scheduled = pod.get('status', 'conditions').items.find((each) => each.get('type').text === 'PodScheduled');
  return scheduled?.get('message').text?.replace(/ (no new claims to deallocate|preemption:).*/s, '');
}

/** HAMi's own verdict, for when it cannot be worked out from the Nodes and pods. */
export function reportedCauses(evidence: Evidence): Cause[] {
  const fromEvents = warningsOf(evidence).flatMap(({ reason, message }) =>
    reason === 'FilteringFailed' ? message : [],
  );
  const named = (text: string): typeof HAMI_REASONS => HAMI_REASONS.filter(([reason]) => text.includes(reason));
  // Events stay for an hour, so they may tell of an earlier attempt.
  const reasons = named(schedulerMessage(evidence) ?? fromEvents.join());
  return reasons.map(([reason, id, meaning, remedy]) => ({
    id,
    message: `HAMi's scheduler reports ${reason}: ${meaning}.`,
    remedy,
  }));
}
