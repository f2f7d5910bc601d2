import type { Device } from '../../checks/hami/workloads/devices';
import { ApplicationPod, isInitContainer } from '../../checks/hami/workloads/pods';
import { mibOf } from '../../checks/hami/workloads/requests';
import type { Card } from '../nodes/registration';
import { reusesInitShares } from './bookings';

/** What one container needs of NVIDIA's cards, with the install's defaults filled in. */
export interface Demand {
  readonly container: string;
  readonly device: Device;
  /** It ends before the other containers start, and they may then use its share. */
  readonly isPassing: boolean;
  readonly cards: number;
  /** In MiB on each card. With 0, the percentage counts. */
  readonly memory: number;
  readonly percentage: number;
  readonly cores: number;
}

export function isNvidia({ vendor }: Device): boolean {
  return vendor === 'nvidia';
}

/** A stored pod has been through the webhook, so a container that still has no count gets no card. */
export function demandsOf({ requests, platform }: ApplicationPod): Demand[] {
  return requests.flatMap(({ container, device, count, memory, percentage, cores }) => {
    if (!isNvidia(device) || !count?.amount) return [];
    const percent = Math.min(percentage?.amount ?? 0, 100);
    const fallback = percent > 0 ? 0 : (device.config.get('defaultMemory').number ?? 0);
    return {
      container: container.name,
      device,
      isPassing: isInitContainer(container) && reusesInitShares(platform.minor),
      cards: count.amount,
      memory: (memory && mibOf(device, memory)) || fallback,
      percentage: percent || 100,
      cores: Math.min(cores?.amount ?? device.config.get('defaultCores').number ?? 0, 100),
    };
  });
}

export function memoryOn(card: Card, { memory, percentage }: Demand): number {
  return memory || Math.floor((card.memory * percentage) / 100);
}
