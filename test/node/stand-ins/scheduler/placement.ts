import type { Card, Share } from '../annotations';
import { fitsQuota, Request, sum } from './requests';
import type { Booking } from './state';

function shareOf({ id, devmem }: Card, { memory, percentage, cores }: Request): Share {
  return { id, memory: memory || Math.floor((devmem * percentage) / 100), cores: Math.min(cores, 100) };
}

/** HAMi's name for the first reason why the card cannot give this share. */
function obstacle(pod: any, card: Card, share: Share, booked: Booking[]): string | undefined {
  const listed = (key: string, text: string): boolean | undefined =>
    pod.metadata.annotations?.[`nvidia.com/${key}`]
      ?.split(',')
      .some((word: string) => text.toUpperCase().includes(word.trim().toUpperCase()));
  const others = booked.filter(({ id }) => id === card.id);
  const usedCores = sum(others, ({ cores }) => cores);

  if (listed('use-gputype', card.type) === false || listed('nouse-gputype', card.type)) return 'CardTypeMismatch';
  if (listed('use-gpuuuid', card.id) === false || listed('nouse-gpuuuid', card.id)) return 'CardUuidMismatch';
  if (others.length >= card.count) return 'CardTimeSlicingExhausted';
  if (!fitsQuota(pod.metadata.namespace, booked, share.memory, share.cores)) return 'ResourceQuotaNotFit';
  if (sum(others, ({ memory }) => memory) + share.memory > card.devmem) return 'CardInsufficientMemory';
  if (usedCores + share.cores > card.devcore) return 'CardInsufficientCore';
  if (card.devcore === 100 && share.cores === 100 && others.length > 0) return 'ExclusiveDeviceAllocateConflict';
  return usedCores === card.devcore ? 'CardComputeUnitsExhausted' : undefined;
}

/** Gives each container the least used cards that fit, or else the reason as HAMi words it. */
export function place(
  pod: any,
  requests: (Request | undefined)[],
  cards: Card[],
  others: Booking[],
): Share[][] | string {
  const booked = [...others];
  const users = (card: Card) => booked.filter(({ id }) => id === card.id).length;
  const placed: Share[][] = [];
  for (const request of requests) {
    const shares: Share[] = [];
    placed.push(shares);
    if (!request) continue;
    if (request.cards > cards.length) return 'NodeInsufficientDevice';
    const reasons = new Map<string, number>();
    for (const card of cards.toSorted((a, b) => users(a) - users(b))) {
      if (shares.length === request.cards) break;
      const share = shareOf(card, request);
      const reason = obstacle(pod, card, share, booked);
      if (reason) {
        reasons.set(reason, (reasons.get(reason) ?? 0) + 1);
      } else {
        shares.push(share);
        booked.push({ ...share, pod });
      }
    }
    if (shares.length === request.cards) continue;
    if (shares.length > 0) reasons.set('AllocatedCardsInsufficientRequest', shares.length);
    const counted = [...reasons].map(([reason, count]) => `${count}/${cards.length} ${reason}`);
    return counted.sort().join(', ');
  }
  return placed;
}
