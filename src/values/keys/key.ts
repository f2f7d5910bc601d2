import type { Schema } from '../../settings/schemas';
import type { Json } from '../../util/data';
import type { HelmReading } from '../../settings/setting';

/** A key of today's values. */
export interface LiveKey extends HelmReading {
  /** The prop that it sets. It has that prop's type and description, unless it gives its own. */
  readonly prop?: string;
  /** Set for a key that `derive.ts` reads together with others, instead of its being copied. Its prop then only names errors. */
  readonly own?: { readonly schema: Schema; readonly description: string };
  /** The chart's default map, which Helm merges the user's into. */
  readonly base?: Json;
}

/** An older spelling, and the keys of today that it stands for. */
export interface RenamedKey {
  readonly renamedTo: readonly string[];
}

/** A key that does nothing. It is an error if it asks for something. */
export interface RetiredKey {
  /** Why, and what to do instead. */
  readonly retired: string;
  readonly asksForNothing: (value: Json) => boolean;
  /** It does nothing in HAMi's own chart either, so asking for something is only a warning. */
  readonly isHarmless?: boolean;
}

export type Keys<Key> = Readonly<Record<string, Key>>;
