import { dirname, isAbsolute, join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { printable } from '../checks/report/text';
import { Cluster, FileReference, FleetLayer, readFleet } from '../values/fleet';
import { MAX_FILE_BYTES, ValuesFile } from '../values/values-file';
import { FleetOptions, InputOptions, needsOneCluster } from './inputs';
import { EXIT, Failure, Io } from './io';
import { loadValuesFile } from './load-values';
import { isDone, noSuchCluster, Outcome, printMessages } from './per-cluster';
import { Progress } from './progress';
import { displayName, readInput } from './read-input';
import { Attempt, attempt, formatNotices, render, Rendered } from './render';

/**
 * Renders every cluster of a fleet file, or the one that `--cluster` picks, and prints what there is to say. `keep`
 * takes what the command needs, so that a large fleet's objects are not all in memory at once.
 */
export async function renderFleet<T>(
  path: string,
  options: FleetOptions,
  io: Io,
  keep: (rendered: Rendered) => T,
): Promise<Outcome<T>[]> {
  const fleet = readFleet(displayName(path), await readInput(path, MAX_FILE_BYTES, io));
  if (fleet.errors.length > 0) {
    io.err(formatNotices([fleet, ...fleet.clusters].flatMap(({ errors }) => errors)).join(''));
    throw new Failure(EXIT.wrong);
  }
  const clusters = chosen(fleet.clusters, options.cluster, displayName(path));
  const loader = new LayerLoader(dirname(path), io);
  const shared = await loader.load(fleet.layers);
  const attemptCluster = async ({ layers, given, labels, errors }: Cluster): Promise<Attempt> => {
    if (errors.length > 0) return { messages: formatNotices(errors) };
    const files = [...shared, ...(await loader.load(layers))];
    return attempt({ files, given, labels, allowUnknownKeys: options.allowUnknownKeys }, options, io);
  };

  const outcomes: Outcome<T>[] = [];
  const said: [string, string][] = [];
  const progress = new Progress(clusters.length, io);
  for (const cluster of clusters) {
    const { name, context } = cluster;
    progress.next(printable(name));
    const { rendered, messages } = await attemptCluster(cluster);
    for (const message of messages) said.push([name, message]);
    if (rendered) {
      outcomes.push({ name, value: keep({ ...rendered, context }) });
    } else {
      const cause = stripVTControlCharacters(messages.join('')).trimEnd();
      outcomes.push({ name, failure: new Failure(loader.metUnreadableFile ? EXIT.unusable : EXIT.wrong, cause) });
    }
  }
  progress.clear();
  printMessages(said, io);
  return outcomes;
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
