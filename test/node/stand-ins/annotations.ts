// How HAMi's scheduler and plugin talk to each other.
export const REGISTER = 'hami.io/node-nvidia-register';
/** The scheduler greets a node for each of these vendors, whatever devices it has. */
export const HANDSHAKES = ['', '-biren', '-dcu', '-va', '-xpu'].map((vendor) => `hami.io/node-handshake${vendor}`);
export const LOCK = 'hami.io/mutex.lock';
export const ASSIGNED_NODE = 'hami.io/vgpu-node';
export const ALLOCATED = 'hami.io/vgpu-devices-allocated';
export const TO_ALLOCATE = 'hami.io/vgpu-devices-to-allocate';
export const BIND_PHASE = 'hami.io/bind-phase';

export interface Card {
  id: string;
  /** Left out when it is 0. */
  index?: number;
  /** How many containers may share it. */
  count: number;
  devmem: number;
  devcore: number;
  type: string;
  mode: string;
  health: boolean;
}

/** What one container has of one card. */
export interface Share {
  id: string;
  memory: number;
  cores: number;
}

export function cardId(index: number): string {
  return `GPU-12345678-1234-1234-1234-12345678000${index}`;
}

export const CARD_INDEXES = [0, 1, 2, 3, 4, 5, 6, 7];

export function cardsOf(node: any): Card[] {
  return JSON.parse(node.metadata.annotations?.[REGISTER] ?? '[]');
}

/** In the order of the annotations' entries. */
export function containersOf({ spec }: any): any[] {
  return [...(spec.initContainers ?? []), ...spec.containers];
}

export function encodeShares(containers: Share[][]): string {
  const encode = ({ id, memory, cores }: Share) => `${id},NVIDIA,${memory},${cores}:`;
  return containers.map((shares) => `${shares.map(encode).join('')};`).join('');
}

export function decodeShares(annotation = ''): Share[][] {
  const decode = ([id, , memory, cores]: string[]) => ({ id, memory: Number(memory), cores: Number(cores) });
  const entries = annotation.split(';').slice(0, -1);
  return entries.map((entry) => (entry.match(/[^:]+/g) ?? []).map((share) => decode(share.split(','))));
}

/** The pod that holds a Node's lock, which it does from its binding until the plugin has served it. */
export function lockHolder(node: any): { since: number; namespace: string; name: string } | undefined {
  const [time, namespace, name] = node.metadata.annotations?.[LOCK]?.split(',') ?? [];
  return time && { since: Date.parse(time), namespace, name };
}
