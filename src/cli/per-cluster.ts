// Running a command for each cluster of a fleet, so that one cluster's failure does not hide the others.
import { nameSome, printable } from '../checks/report/text';
import { append } from '../util/maps';
import { EXIT, Failure, Io } from './io';

export interface Done<T> {
  readonly name: string;
  readonly value: T;
  readonly failure?: undefined;
}

export interface Failed {
  readonly name: string;
  readonly failure: Failure;
}

export type Outcome<T> = Done<T> | Failed;

/** Clusters that do not answer wait out their timeouts together. */
const AT_ONCE = 8;
const MAX_NAMED = 5;

export function isDone<T>(outcome: Outcome<T>): outcome is Done<T> {
  return outcome.failure === undefined;
}

export function outcomesOf<T>(byName: ReadonlyMap<string, T>): Done<T>[] {
  return [...byName].map(([name, value]) => ({ name, value }));
}

/** The next step for each cluster that got this far, in their order. It prints the new failures. */
export async function eachCluster<T, U>(
  clusters: readonly Outcome<T>[],
  io: Io,
  work: (value: T, name: string) => Promise<U>,
): Promise<Outcome<U>[]> {
  const step = async ({ name, value }: Done<T>): Promise<Outcome<U>> => {
    try {
      return { name, value: await work(value, name) };
    } catch (failure) {
      if (failure instanceof Failure) return { name, failure };
      throw failure;
    }
  };
  const outcomes: Outcome<U>[] = [];
  const queue = clusters.entries();
  const takeFromQueue = async (): Promise<void> => {
    for (const [index, cluster] of queue) outcomes[index] = isDone(cluster) ? await step(cluster) : cluster;
  };
  await Promise.all(Array.from({ length: AT_ONCE }, takeFromQueue));
  const fresh = outcomes.filter((outcome, index) => outcome !== clusters[index]);
  printMessages(
    fresh.flatMap(({ name, failure }) => (failure ? [[name, `error: ${printable(failure.message)}\n`] as const] : [])),
    io,
  );
  return outcomes;
}

type Named = readonly [cluster: string, text: string];

function namesByText(texts: readonly Named[]): [text: string, names: string[]][] {
  const names = new Map<string, string[]>();
  for (const [name, text] of texts) append(names, text, printable(name));
  return [...names];
}

/** Prints each message once, after the clusters that it concerns. */
export function printMessages(messages: readonly Named[], io: Io): void {
  for (const [text, names] of namesByText(messages)) io.err(`[${nameSome(names, MAX_NAMED)}] ${text}`);
}

/** Each cluster's report under its name. Clusters with the same report share it. */
export function formatReports<T>(outcomes: readonly Outcome<T>[], format: (value: T) => string): string {
  const texts = outcomes.map((one): Named => [one.name, isDone(one) ? format(one.value) : 'Failed, so no report.\n']);
  return namesByText(texts)
    .map(([text, names]) => `[${names.join(', ')}]\n${text}`)
    .join('\n');
}

/** A cluster in a JSON report. It has what the command prints for one cluster, or the reason why not. */
export type ClusterReport<T> =
  | { readonly name: string; readonly report: T; readonly error?: undefined }
  | { readonly name: string; readonly report?: undefined; readonly error: string };

export function toClusterReport<T>(outcome: Outcome<T>): ClusterReport<T> {
  const { name } = outcome;
  return isDone(outcome) ? { name, report: outcome.value } : { name, error: outcome.failure.message };
}

/** Ends the command with the highest exit code of the clusters that failed, if any did. */
export function throwIfAnyFailed(outcomes: readonly Outcome<unknown>[], consequence = ''): void {
  const failed = outcomes.filter((outcome) => !isDone(outcome));
  if (failed.length === 0) return;
  throw new Failure(
    failed.some(({ failure }) => failure?.exitCode === EXIT.unusable) ? EXIT.unusable : EXIT.wrong,
    `${failed.length} of ${outcomes.length} clusters failed${consequence}: ${failed.map(({ name }) => name).join(', ')}.`,
  );
}

export function noSuchCluster(name: string, source: string, names: readonly string[]): Failure {
  const fix = names.length > 0 ? `Give one of ${nameSome(names)}.` : 'Leave out --cluster, or give a fleet.';
  return new Failure(EXIT.unusable, `There is no cluster "${name}" in ${source}. ${fix}`);
}
