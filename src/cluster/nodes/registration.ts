import { Resource } from '../../manifest/resource';
import { memoize } from '../../util/maps';

export const REGISTER_ANNOTATION = 'hami.io/node-nvidia-register';

/** One NVIDIA GPU, as the device plugin has registered it on its Node. */
export interface Card {
  readonly id: string;
  readonly model: string;
  /** How many containers may share it. */
  readonly slots: number;
  /** In MiB, after the plugin's scaling. */
  readonly memory: number;
  /** In percent, after the plugin's scaling. */
  readonly cores: number;
  readonly numaNode: number;
  /** `hami-core`, `mig` or `mps`. */
  readonly mode: string;
  readonly isHealthy: boolean;
}

export const cardsOf = memoize((node: Resource): readonly Card[] => {
  // Go leaves out a field that is 0 or false.
  return new Resource(parseRegistration(node.annotation(REGISTER_ANNOTATION).text ?? '')).root.items.map((card) => ({
    id: card.get('id').text ?? '',
    model: card.get('type').text ?? '',
    slots: card.get('count').number ?? 0,
    memory: card.get('devmem').number ?? 0,
    cores: card.get('devcore').number ?? 0,
    numaNode: card.get('numa').number ?? 0,
    mode: card.get('mode').text ?? '',
    isHealthy: card.get('health').isTrue,
  }));
});

/** A JSON list or, from older releases, entries of comma-separated fields, each ended by a colon. */
function parseRegistration(annotation: string): unknown {
  try {
    return JSON.parse(annotation);
  } catch {
    const entries = annotation.startsWith('[') ? [] : annotation.split(':').filter((entry) => entry.includes(','));
    return entries.map((entry) => {
      const [id, count, devmem, devcore, type, numa, health, , mode = 'hami-core'] = entry.split(',');
      const numbers = Object.entries({ count, devmem, devcore, numa }).map(([key, value]) => [key, Number(value)]);
      return { id, type, mode, health: health === 'true', ...Object.fromEntries(numbers) };
    });
  }
}

/** How many NPUs Ascend's plugin has registered on a Node, by the chip's `commonWord`. */
export function ascendChipsOf(node: Resource): Map<string, number> {
  const entries = [...node.get('metadata', 'annotations').textMap].flatMap(([key, value]): [string, number][] => {
    // Kunlun's plugin registers as xpu.
    const [, chip] = /^hami\.io\/node-register-(?!xpu$)(.+)$/.exec(key) ?? [];
    const count = chip ? new Resource(parseRegistration(value)).root.items.length : 0;
    return chip && count > 0 ? [[chip, count]] : [];
  });
  return new Map(entries);
}

/** Whether the plugin of any vendor has registered devices on a Node. */
export function hasRegistration(node: Resource): boolean {
  return node.get('metadata', 'annotations').keys.some((key) => /^hami\.io\/node-.*register/.test(key));
}
