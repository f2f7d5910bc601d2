import type { Resource } from '../manifest/resource';
import type { FieldChange } from './report';

/** An object that both versions have. */
export interface Pair {
  readonly before: Resource;
  readonly after: Resource;
  readonly fields: readonly FieldChange[];
  /** Its pod template means the same but is written differently, so its controller replaces the pods. */
  readonly isReordered: boolean;
}
