import type { Field } from '../../../manifest/field';
import { amountOf } from '../../../manifest/quantity';
import type { Container } from '../../../manifest/workload';
import type { Device, Role } from './devices';
import type { Platform } from './platform';

/** One resource that a container names. */
export interface Ask {
  readonly name: string;
  /** The limit, else the request. */
  readonly at: Field;
  readonly limit: Field;
  readonly request: Field;
  /** Absent when it is no quantity. */
  readonly amount?: number;
}

/** What one container asks of one kind of device. */
export interface DeviceRequest extends Readonly<Partial<Record<Role, Ask>>> {
  readonly container: Container;
  readonly device: Device;
  /** Every resource of the device that the container names. */
  readonly asks: readonly Ask[];
}

export function asksOf({ field }: Container): Ask[] {
  const [limits, requests] = [field.get('resources', 'limits'), field.get('resources', 'requests')];
  return [...new Set([...limits.keys, ...requests.keys])].flatMap((name) => {
    const [limit, request] = [limits.get(name), requests.get(name)];
    const at = limit.exists ? limit : request;
    return at.exists ? { name, at, limit, request, amount: amountOf(at.value) } : [];
  });
}

export function requestsOf(container: Container, { meanings }: Platform): DeviceRequest[] {
  const requests = new Map<Device, DeviceRequest>();
  for (const ask of asksOf(container)) {
    const { device, role } = meanings.get(ask.name) ?? {};
    if (!device || !role) continue;
    const earlier = requests.get(device);
    requests.set(device, { ...earlier, container, device, [role]: ask, asks: [...(earlier?.asks ?? []), ask] });
  }
  return [...requests.values()];
}

/** The first resource by which a container asks for a part of a device. */
export function shareIn({ memory, percentage, cores }: DeviceRequest): Ask | undefined {
  return memory ?? percentage ?? cores;
}

/** Whether the webhook takes this for a request. A count of 0 is one, although it gets no device. */
export function isSeenByWebhook(request: DeviceRequest): boolean {
  return request.count !== undefined || (request.device.impliesCount && shareIn(request) !== undefined);
}

export function getsDevice(request: DeviceRequest): boolean {
  return isSeenByWebhook(request) && request.count?.amount !== 0;
}

/** Writes `nvidia.com/gpumem: 8Gi`. */
export function formatAsk({ name, at }: Pick<Ask, 'name' | 'at'>): string {
  return `${name}: ${typeof at.value === 'string' ? at.value : JSON.stringify(at.value)}`;
}

/** No card has this many MiB, and any amount written with M, Mi, G or Gi reaches it. */
export const IMPOSSIBLE_MIB = 1_000_000;

/** The MiB that an amount of a device's memory resource stands for. Only MetaX reads a suffix as bytes. */
export function mibOf(device: Device, { at, amount }: Pick<Ask, 'at' | 'amount'>): number | undefined {
  if (amount === undefined) return undefined;
  return device.vendor === 'metax' && /[a-z]$/i.test(at.text ?? '') ? amount / 2 ** 20 : amount * device.memoryUnit;
}

/** Says how to write the memory that was probably meant: bytes if it has a suffix, else MiB. */
export function memoryRemedy({ memoryUnit }: Device, ask: Pick<Ask, 'name' | 'at' | 'amount'>): string {
  const unit = memoryUnit === 1 ? 'MiB' : `units of ${memoryUnit} MiB`;
  const { amount = 0 } = ask;
  const meant = amount >= IMPOSSIBLE_MIB ? amount / 2 ** 20 : amount;
  return `Write a plain number of ${unit}, as in ${ask.name}: ${Math.ceil(meant / memoryUnit)}.`;
}
