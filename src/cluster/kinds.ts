import { KINDS, KnownKind } from '../manifest/kinds';
import type { Kind } from './cluster';

export type KindName = KnownKind;

/** Each known kind, as a cluster is asked for it. */
export const KIND = Object.fromEntries(
  Object.entries(KINDS).map(([kind, { apiVersion }]) => [kind, { apiVersion, kind }]),
) as Readonly<Record<KindName, Kind>>;
