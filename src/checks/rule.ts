import type { Field } from '../manifest/field';
import type { CheckIndex, Programs } from './check-index';
import type { Severity } from './finding';

export const TOPICS = [
  'Identity',
  'Ports',
  'TLS',
  'Network',
  'Admission',
  'HAMi',
  'Workloads',
  'Pods',
  'DRA',
  'Input',
] as const;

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
  /** As the caller gave it. */
  readonly hamiVersion?: string;
}

export interface Rule extends RuleDescription {
  check(index: CheckIndex, target: Target): Iterable<Problem>;
}

/** As much of a rule as the runner needs. */
export type RunnableRule = Pick<Rule, 'id' | 'fix' | 'check'>;

/** Rules for one product. A rule with the id of a generic one takes its place: see `extendRule`. */
export interface Pack {
  readonly rules: readonly Rule[];
  readonly programs: Programs;
}

/** A generic rule, with what a pack can also find under the same id and the words that describe it. */
export function extendRule(generic: Rule, extension: Partial<RuleDescription> & Pick<Rule, 'check'>): Rule {
  return {
    ...generic,
    ...extension,
    *check(index, target) {
      yield* generic.check(index, target);
      yield* extension.check(index, target);
    },
  };
}
