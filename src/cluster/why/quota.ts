import type { Platform } from '../../checks/hami/workloads/platform';
import { amountOf } from '../../manifest/quantity';
import type { Resource } from '../../manifest/resource';
import type { Card } from '../nodes/registration';
import { largerOf, plus, UNUSED, Use, useOf } from './bookings';
import { Demand, memoryOn } from './demand';
import { Cause, mib } from './report';

interface QuotaScene {
  readonly platform: Platform;
  readonly quotas: readonly Resource[];
  /** The other pods of the namespace. */
  readonly neighbours: readonly Resource[];
  /** The cards that the pod might get. Without any, a percentage counts as nothing. */
  readonly cards: readonly Card[];
}

/** HAMi keeps its own count against a ResourceQuota, which `kubectl get quota` does not show. */
export function quotaCauses(demands: readonly Demand[], { platform, quotas, neighbours, cards }: QuotaScene): Cause[] {
  const device = demands[0]?.device;
  if (!device) return [];
  const used = neighbours.flatMap((pod) => [...useOf(pod, platform.minor).values()]).reduce(plus, UNUSED);
  const needed = leastUse(demands, cards);
  const byPercentage = demands.some(({ memory }) => memory === 0);
  return quotas.flatMap((quota) =>
    (['memory', 'cores'] as const).flatMap((role) => {
      const key = `limits.${device.names[role]}`;
      const stated = amountOf(quota.get('spec', 'hard', key).value);
      if (stated === undefined || (stated === 0 && !platform.treatment.enforcesZeroQuota)) return [];
      const [limit, format] =
        role === 'memory' ? [stated * device.memoryUnit, mib] : [stated, (n: number) => `${n}% of a card's cores`];
      if (used[role] + needed[role] <= limit) return [];
      const isImplied = role === 'memory' && byPercentage;
      const wait = needed[role] <= limit ? ', wait for other GPU pods of the namespace to end' : '';
      return {
        id: 'quota',
        message: `The pod needs ${format(needed[role])}${isImplied ? `, since it names no ${device.names.memory}` : ''}; ${quota} allows ${format(limit)}, of which ${format(used[role])} is booked.`,
        remedy: `${isImplied ? 'Set' : 'Lower'} ${device.names[role]}${wait}, or raise ${key} in the quota.`,
      };
    }),
  );
}

/** What the pod takes on the smallest of the cards. */
function leastUse(demands: readonly Demand[], cards: readonly Card[]): Use {
  const smallest = cards.reduce<Card | undefined>(
    (top, next) => (top && top.memory <= next.memory ? top : next),
    undefined,
  );
  const useBy = (demand: Demand): Use => ({
    containers: demand.cards,
    memory: demand.cards * (smallest ? memoryOn(smallest, demand) : demand.memory),
    cores: demand.cards * demand.cores,
  });
  const lasting = demands
    .filter(({ isPassing }) => !isPassing)
    .map(useBy)
    .reduce(plus, UNUSED);
  return demands
    .filter(({ isPassing }) => isPassing)
    .map(useBy)
    .reduce(largerOf, lasting);
}
