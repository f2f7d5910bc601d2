// The sizes that Kubernetes allows, in bytes unless the name says otherwise.
import { isRecord } from '../util/data';

const [KIB, MIB] = [2 ** 10, 2 ** 20];

export const LIMITS = {
  /** The values of a ConfigMap or a Secret together. */
  data: MIB,
  /** The keys and values of one object's annotations together. Client-side apply keeps the whole object in one. */
  annotations: 256 * KIB,
  /** etcd's default for one write, which a cluster may have raised. */
  stored: 1.5 * MIB,
  /** The body of a request to the API server. */
  request: 3 * MIB,
  celCodePoints: 100_000,
} as const;

export function jsonBytes(value: unknown): number {
  return Buffer.byteLength(JSON.stringify(value) ?? '');
}

/** At least `jsonBytes`, and far cheaper. JSON writes a UTF-16 unit in at most 6 bytes, and any number in 25. */
export function jsonBytesAtMost(value: unknown): number {
  if (typeof value === 'string') return 6 * value.length + 3;
  let bytes = 26;
  if (Array.isArray(value)) for (const item of value) bytes += jsonBytesAtMost(item);
  else if (isRecord(value)) for (const key in value) bytes += jsonBytesAtMost(key) + jsonBytesAtMost(value[key]);
  return bytes;
}

export function formatBytes(bytes: number): string {
  return bytes % (MIB / 2) === 0 ? `${bytes / MIB} MiB` : `${Math.ceil(bytes / KIB)} KiB`;
}
