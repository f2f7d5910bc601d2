import type { Notice } from '../settings/report';
import type { ValuesInput } from '../values/resolve';
import { attempt, formatNotices, Rendered } from './render';

/** One cluster with its files read. It is plain data, so that another thread can render it. */
export interface Job {
  readonly name: string;
  readonly context: string;
  readonly input: ValuesInput;
  /** What is wrong with its entry in the fleet file. */
  readonly errors: readonly Notice[];
}

export interface Batch {
  readonly jobs: readonly Job[];
  readonly strict?: boolean;
  readonly errIsTerminal: boolean;
}

export interface JobResult<T> {
  readonly name: string;
  readonly messages: readonly string[];
  /** Absent if there was an error. */
  readonly value?: T;
}

/** Gives a result for each job, in their order, and says which it starts. */
export type BatchRenderer<T> = (batch: Batch, onStart: (index: number) => void) => Promise<JobResult<T>[]>;

/** `keep` takes what the command needs, so that a large fleet's objects are not all in memory at once. */
export function renderJob<T>(
  { name, input, context, errors }: Job,
  batch: Batch,
  keep: (rendered: Rendered) => T,
): JobResult<T> {
  if (errors.length > 0) return { name, messages: formatNotices(errors) };
  const { rendered, messages } = attempt(input, batch, batch);
  return { name, messages, value: rendered && keep({ ...rendered, context }) };
}
