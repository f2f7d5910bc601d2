import { dirname, isAbsolute, join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { Cluster, FileReference, FleetLayer, readFleet } from '../values/fleet';
import { MAX_FILE_BYTES, ValuesFile } from '../values/values-file';
import { BatchRenderer, Job, renderJob } from './fleet-job';
import { FleetOptions, InputOptions, needsOneCluster } from './inputs';
import { EXIT, ExitCode, Failure, Io } from './io';
import { loadValuesFile } from './load-values';
import { isDone, noSuchCluster, Outcome, printMessages } from './per-cluster';
import { Progress } from './progress';
import { displayName, readInput } from './read-input';
import { formatNotices, render, Rendered } from './render';

/** Renders every cluster of a fleet file, or the one that `--cluster` picks, and prints what there is to say. */
export function renderFleet<T>(
  path: string,
  options: FleetOptions,
  io: Io,
  keep: (rendered: Rendered) => T,
): Promise<Outcome<T>[]> {
  return renderFleetBy(path, options, io, async (batch, onStart) =>
    batch.jobs.map((job, index) => {
      onStart(index);
      return renderJob(job, batch, keep);
    }),
  );
}

export async function renderFleetBy<T>(
  path: string,
  options: FleetOptions,
  io: Io,
  renderBatch: BatchRenderer<T>,
): Promise<Outcome<T>[]> {
  const { jobs, exitCode } = await readJobs(path, options, io);
  const names = jobs.map(({ name }) => name);
  const progress = new Progress(names, io);
  const batch = { jobs, strict: options.strict, errIsTerminal: io.errIsTerminal };
  const results = await renderBatch(batch, (index) => progress.at(index));
  progress.clear();
  printMessages(
    results.flatMap(({ name, messages }) => messages.map((message) => [name, message] as const)),
    io,
  );
  return results.map(({ name, messages, value }) =>
    value === undefined
      ? { name, failure: new Failure(exitCode, stripVTControlCharacters(messages.join('')).trimEnd()) }
      : { name, value },
  );
}

/** `exitCode` is for the clusters that fail. */
async function readJobs(path: string, options: FleetOptions, io: Io): Promise<{ jobs: Job[]; exitCode: ExitCode }> {
  const fleet = readFleet(displayName(path), await readInput(path, MAX_FILE_BYTES, io));
  if (fleet.errors.length > 0) {
    io.err(formatNotices([fleet, ...fleet.clusters].flatMap(({ errors }) => errors)).join(''));
    throw new Failure(EXIT.wrong);
  }
  const clusters = chosen(fleet.clusters, options.cluster, displayName(path));
  const loader = new LayerLoader(dirname(path), io);
  const shared = await loader.load(fleet.layers);
  const jobs: Job[] = [];
  for (const { name, context, layers, given, labels, errors } of clusters) {
    const files = errors.length > 0 ? [] : [...shared, ...(await loader.load(layers))];
    jobs.push({ name, context, errors, input: { files, given, labels, allowUnknownKeys: options.allowUnknownKeys } });
  }
  return { jobs, exitCode: loader.metUnreadableFile ? EXIT.unusable : EXIT.wrong };
}

function chosen(clusters: readonly Cluster[], wanted: string | undefined, source: string): readonly Cluster[] {
  if (wanted === undefined) return clusters;
  const names = clusters.map(({ name }) => name);
  if (!names.includes(wanted)) throw noSuchCluster(wanted, source, names);
  return clusters.filter(({ name }) => name === wanted);
}

/** The cluster that `--cluster` picks from a fleet file. It ends the command on an error. */
export async function renderCluster(path: string, options: FleetOptions, io: Io): Promise<Rendered> {
  if (options.cluster === undefined) throw needsOneCluster('This command');
  const [outcome] = await renderFleet(path, options, io, (rendered) => rendered);
  if (outcome && isDone(outcome)) return outcome.value;
  throw new Failure(outcome?.failure.exitCode ?? EXIT.wrong);
}

/** One install, from values or from a fleet. */
export function renderOne(options: InputOptions, io: Io): Promise<Rendered> {
  return options.fleet === undefined ? render(options, io) : renderCluster(options.fleet, options, io);
}

/** Reads each file once, however many clusters name it. */
class LayerLoader {
  metUnreadableFile = false;
  private readonly files = new Map<string, Promise<ValuesFile>>();

  constructor(
    private readonly folder: string,
    private readonly io: Io,
  ) {}

  async load(layers: readonly FleetLayer[]): Promise<ValuesFile[]> {
    const loaded: ValuesFile[] = [];
    for (const layer of layers) loaded.push('path' in layer ? await this.read(layer) : layer);
    return loaded;
  }

  private async read({ path, location }: FileReference): Promise<ValuesFile> {
    const joined = isAbsolute(path) ? path : join(this.folder, path);
    // In a fleet, this is a file's name like any other.
    const file = joined === '-' ? './-' : joined;
    const reading = this.files.get(file) ?? loadValuesFile(file, this.io);
    this.files.set(file, reading);
    try {
      return await reading;
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      this.metUnreadableFile = true;
      const notices = [{ severity: 'error', subject: '', location, message: error.message } as const];
      return { layers: [], notices, broken: true };
    }
  }
}
