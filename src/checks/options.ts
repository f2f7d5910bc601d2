import type { KubeObject } from '../manifest/object';
import type { Severity } from './finding';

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
  /**
   * The version of HAMi that the pods and quotas are for, such as `2.10`. Its defaults stand in for an install.
   * @default - the install among the objects; without one, workloads are not checked against HAMi
   */
  readonly hamiVersion?: string;
  /**
   * Rules of your own, which run after the built-in ones.
   * @default - none
   */
  readonly rules?: readonly CustomRule[];
}

/** A rule of your own. Its findings are reported and waived like those of the built-in rules. */
export interface CustomRule {
  /**
   * Lower-case letters, digits, `-` and `.`. Give it a prefix, as in `acme.team-label`: no built-in id has a dot, and a
   * run without your rule leaves the waiver annotations of such an id alone.
   */
  readonly id: string;
  /** What to do about a finding. */
  readonly fix: string;
  /** Gives the problems among the objects, which it must not change. If it throws, that is reported as an error. */
  check(objects: readonly KubeObject[], context: RuleContext): Iterable<RuleProblem>;
}

/** What a custom rule can ask about the run. */
export interface RuleContext {
  /** The cluster's minor version, such as 34, when it was given or a kube-scheduler's image shows it. */
  readonly kubeMinor?: number;
  /** Whether an object is among the objects, or is declared as made elsewhere. No namespace stands for any. */
  exists(object: ExternalObject): boolean;
}

/** One thing that a custom rule found. */
export interface RuleProblem {
  readonly message: string;
  /**
   * How bad it is.
   * @default 'error'
   */
  readonly severity?: Severity;
  /**
   * The object at fault: one of those that the rule was given.
   * @default - the problem is with the input as a whole
   */
  readonly object?: KubeObject;
  /**
   * The field at fault, such as `['spec', 'ports', 0]`.
   * @default - the whole object
   */
  readonly path?: readonly (string | number)[];
  /**
   * What to do in this very case.
   * @default - the rule's `fix`
   */
  readonly remedy?: string;
}
