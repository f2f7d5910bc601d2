import type { Cursor } from './cursor';
import type { Resource } from './resource';

/** A place in a Kubernetes object, and what is there. */
export type Field = Cursor<Resource>;
