import { ALL_SETTINGS } from '../../hami/all-settings';
import type { Json } from '../../util/data';
import { DERIVED_KEYS } from './derived';
import type { Keys, LiveKey } from './key';

const PLAIN_KEYS = ALL_SETTINGS.flatMap(({ row, prop, key }): [string, LiveKey][] =>
  key === undefined || row.rows
    ? []
    : [[key, { prop, base: row.helm?.merges ? (row.default as Json) : undefined, ...row.helm }]],
);

/** Every key of HAMi's 2.11 chart, and ours. */
export const LIVE_KEYS: Keys<LiveKey> = Object.assign(Object.fromEntries(PLAIN_KEYS), DERIVED_KEYS);
