import type { Field } from '../manifest/field';
import type { ObjectIndex } from '../manifest/object-index';
import type { Severity } from './finding';

export const TOPICS = ['Identity', 'Ports', 'TLS', 'Network', 'Admission', 'HAMi', 'DRA', 'Input'] as const;

/** What `explain` and the rule reference print. */
export interface RuleDescription {
  readonly id: string;
  readonly topic: (typeof TOPICS)[number];
  /** One line that says what the rule finds. */
  readonly summary: string;
  /** What happens in a cluster, and why nothing else reports it. */
  readonly why: string;
  /** Each severity that the rule gives, and when. */
  readonly severities: Readonly<Partial<Record<Severity, string>>>;
  readonly fix: string;
}

export interface Problem {
  readonly severity: Severity;
  readonly at?: Field;
  /** The other end of a mismatch. */
  readonly related?: Field;
  readonly message: string;
  /** A remedy for this very case. Without it, the rule's `fix` is shown. */
  readonly remedy?: string;
}

export interface Target {
  /** As the caller gave it. */
  readonly kubeVersion?: string;
  /** The minor version of the cluster, when it was given or a kube-scheduler's image shows it. */
  readonly kubeMinor?: number;
}

export interface Rule extends RuleDescription {
  check(index: ObjectIndex, target: Target): Iterable<Problem>;
}
