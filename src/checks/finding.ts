import type { ObjectRef } from '../manifest/resource';

/** `error`: it cannot work. `warning`: it is in doubt, or it works but is unsafe. `info`: worth knowing. */
export type Severity = 'error' | 'warning' | 'info';

/** A field of an object. */
export interface FindingLocation {
  /** Absent when the finding is about the input as a whole, or about a waiver in the options. */
  readonly object?: ObjectRef;
  /** Such as `spec.ports[0].targetPort`. It goes on into a file that a ConfigMap holds. Empty for a whole object. */
  readonly path: string;
  /** Present when the objects were read from files. */
  readonly file?: string;
  /** Counted from 1. */
  readonly line?: number;
}

/** One thing that a rule found. */
export interface Finding extends FindingLocation {
  /** The rule's id, as `cdk8s-hami explain` lists it. */
  readonly rule: string;
  readonly severity: Severity;
  /** What is wrong, with both ends of a mismatch. */
  readonly message: string;
  /** What to do about it. */
  readonly remedy: string;
  /** Where the other end of a mismatch is. */
  readonly related?: FindingLocation;
}

export const SEVERITIES: readonly Severity[] = ['error', 'warning', 'info'];
