// What a container asks for, and whether its namespace's quota has room for it.
import { Booking, cache, nvidia } from './state';

const SUFFIXES: Record<string, number> = { k: 1e3, M: 1e6, G: 1e9, Ki: 2 ** 10, Mi: 2 ** 20, Gi: 2 ** 30, Ti: 2 ** 40 };
const MAX_INT32 = 2 ** 31 - 1;

export interface Request {
  cards: number;
  /** In MiB. With 0, the percentage counts. */
  memory: number;
  percentage: number;
  cores: number;
}

function quantity(text: string): number {
  return parseFloat(text) * (SUFFIXES[text.replace(/^[\d.]+/, '')] ?? 1);
}

export function amountOf({ resources = {} }: any, name: string): number | undefined {
  const text = resources.limits?.[name] ?? resources.requests?.[name];
  return text === undefined ? undefined : quantity(String(text));
}

/** Memory that overflows 32 bits, as 8Gi does, makes HAMi overlook the whole request. */
export function requestOf(container: any): Request | undefined {
  const cards = amountOf(container, nvidia.resourceCountName);
  const memory = (amountOf(container, nvidia.resourceMemoryName) ?? 0) * Math.max(nvidia.memoryFactor, 1);
  if (!cards || memory > MAX_INT32) return undefined;
  const percentage = Math.min(amountOf(container, nvidia.resourceMemoryPercentageName) ?? 0, 100);
  return {
    cards,
    memory: memory || (percentage ? 0 : nvidia.defaultMemory),
    percentage: percentage || 100,
    cores: amountOf(container, nvidia.resourceCoreName) ?? nvidia.defaultCores,
  };
}

export function sum<T>(items: T[], amount: (item: T) => number): number {
  return items.reduce((total, item) => total + amount(item), 0);
}

export function fitsQuota(namespace: string, booked: Booking[], memory: number, cores: number): boolean {
  const used = booked.filter(({ pod }) => pod.metadata.namespace === namespace);
  const within = (name: string, total: number) =>
    cache.quotas().every(({ metadata, spec }) => {
      const limit = metadata.namespace === namespace ? spec.hard?.[`limits.${name}`] : undefined;
      return limit === undefined || total <= quantity(limit);
    });
  return (
    within(nvidia.resourceMemoryName, (memory + sum(used, (it) => it.memory)) / Math.max(nvidia.memoryFactor, 1)) &&
    within(nvidia.resourceCoreName, cores + sum(used, (it) => it.cores))
  );
}
