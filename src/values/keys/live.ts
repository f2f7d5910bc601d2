import { ALL_SETTINGS } from '../../hami/all-settings';
import type { Json } from '../../util/data';
import { DERIVED_KEYS } from './derived';
import type { Keys, LiveKey } from './key';

const PLAIN_KEYS = ALL_SETTINGS.flatMap(({ row, prop, key }): [string, LiveKey][] =>
  key === undefined || row.rows
    ? []
    : [[key, { ...row.helm, prop, base: row.helm?.merges ? (row.default as Json) : undefined }]],
);

/** Every key of HAMi's 2.11 chart, and ours. */
export const LIVE_KEYS: Keys<LiveKey> = { ...Object.fromEntries(PLAIN_KEYS), ...DERIVED_KEYS };
