import type { ObjectRef } from '../manifest/resource';

/** One field that differs. It has no `before` if it is new, and no `after` if it goes. */
export interface FieldChange {
  /** Such as `spec.ports[name=http].port`. It goes on into a file that a ConfigMap holds. */
  readonly path: string;
  readonly before?: unknown;
  readonly after?: unknown;
}

export interface ObjectChange {
  readonly object: ObjectRef;
  readonly fields: readonly FieldChange[];
}

export interface ImmutableChange {
  readonly object: ObjectRef;
  readonly path: string;
  readonly remedy: string;
}

/** An object that the server would not take, for a cause other than an immutable field. */
export interface Refusal {
  readonly object: ObjectRef;
  readonly message: string;
}

export interface Restart {
  readonly object: ObjectRef;
  /** `by-hand`: the pods keep what they have until someone restarts them. */
  readonly when: 'on-apply' | 'by-hand';
  readonly reason: string;
}

export interface RightsChange {
  /** As `namespace/name`. */
  readonly account: string;
  readonly gained: readonly string[];
  readonly lost: readonly string[];
}

export interface NodePortChange {
  readonly object: ObjectRef;
  readonly change: 'closes' | 'opens';
  /** Absent when the server is yet to choose it. */
  readonly nodePort?: number;
  /** The name or number of the Service's port. */
  readonly port: string;
}

/** A time in which new GPU pods are rejected, or miss the webhook. */
export interface Outage {
  readonly id:
    | 'webhook-left-behind'
    | 'certificate-names'
    | 'webhook-without-service'
    | 'webhook-missing'
    | 'tls-secret'
    | 'ca-bundle'
    | 'rollout-gap'
    | 'certificate-gap';
  /** `now` and `after-apply` last until someone acts. `during-apply` ends by itself. */
  readonly when: 'after-apply' | 'now' | 'during-apply';
  readonly object: ObjectRef;
  readonly message: string;
  readonly remedy: string;
}

/** What `diff --format json` prints. */
export interface DiffReport {
  readonly differs: boolean;
  readonly summary: {
    readonly outages: readonly Outage[];
    readonly immutable: readonly ImmutableChange[];
    readonly refused: readonly Refusal[];
    readonly restarts: readonly Restart[];
    readonly rights: readonly RightsChange[];
    readonly nodePorts: readonly NodePortChange[];
    readonly leftOver: readonly ObjectRef[];
  };
  readonly added: readonly ObjectRef[];
  readonly changed: readonly ObjectChange[];
  /** What the comparison could not see, and what is worth knowing though it is no difference. */
  readonly notes: readonly string[];
}
