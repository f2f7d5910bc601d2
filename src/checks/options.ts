/** Accepts what a rule finds. With no `kind`, `name` or `namespace` it covers every object. */
export interface Waiver {
  /** The rule's id, as `cdk8s-hami explain` lists it. */
  readonly rule: string;
  /** Why the finding is acceptable. A waiver without one waives nothing. */
  readonly reason: string;
  /**
   * Only findings on objects of this kind.
   * @default - any kind
   */
  readonly kind?: string;
  /**
   * Only findings on objects of this name.
   * @default - any name
   */
  readonly name?: string;
  /**
   * Only findings on objects in this namespace.
   * @default - any namespace
   */
  readonly namespace?: string;
}

/** An object that is made elsewhere. References to it count as resolved, and what it holds is taken on trust. */
export interface ExternalObject {
  /** Such as `Secret`. */
  readonly kind: string;
  readonly name: string;
  /**
   * Where the object is.
   * @default - any namespace
   */
  readonly namespace?: string;
}

export interface CheckOptions {
  /**
   * Findings to accept. One that matches nothing is itself reported.
   * @default - only the waivers in the objects' annotations
   */
  readonly waivers?: readonly Waiver[];
  /**
   * Objects that are made elsewhere.
   * @default - only those declared in the objects' annotations
   */
  readonly external?: readonly ExternalObject[];
  /**
   * The cluster's version, such as `v1.34.3`.
   * @default - that of a kube-scheduler image among the objects; without one, no version is assumed
   */
  readonly kubeVersion?: string;
}
