// The sizes that Kubernetes allows, in bytes unless the name says otherwise.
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

export function formatBytes(bytes: number): string {
  return bytes % (MIB / 2) === 0 ? `${bytes / MIB} MiB` : `${Math.ceil(bytes / KIB)} KiB`;
}
