import { dirname, isAbsolute, join } from 'node:path';
import { nameSome, printable } from '../checks/report/text';
import { append } from '../manifest/namespaced-map';
import { manifestFiles } from '../output/folder/layout';
import type { Files } from '../output/folder/survey';
import { Cluster, FileReference, FleetLayer, readFleet } from '../values/fleet';
import { MAX_FILE_BYTES, ValuesFile } from '../values/values-file';
import { EXIT, Failure, Io, takesColour } from './io';
import { loadValuesFile } from './load-values';
import { Progress } from './progress';
import { displayName, readInput } from './read-input';
import { Attempt, attempt, formatNotices } from './render';

const MAX_NAMED = 5;

/** The files of every cluster. It prints what there is to say, and ends the command if any cluster fails. */
export async function renderFleet(path: string, allowUnknownKeys: boolean | undefined, io: Io): Promise<Files> {
  const fleet = readFleet(displayName(path), await readInput(path, MAX_FILE_BYTES, io));
  if (fleet.errors.length > 0) {
    io.err(formatNotices([fleet, ...fleet.clusters].flatMap(({ errors }) => errors)).join(''));
    throw new Failure(EXIT.wrong);
  }
  const loader = new LayerLoader(dirname(path), io);
  const shared = await loader.load(fleet.layers);
  const attemptCluster = async ({ layers, given, labels, errors }: Cluster): Promise<Attempt> => {
    if (errors.length > 0) return { messages: formatNotices(errors) };
    const files = [...shared, ...(await loader.load(layers))];
    return attempt({ files, given, labels, allowUnknownKeys }, takesColour(io.errIsTerminal));
  };

  const files = new Map<string, string>();
  const clustersByMessage = new Map<string, string[]>();
  const failed: string[] = [];
  const progress = new Progress(fleet.clusters.length, io);
  for (const cluster of fleet.clusters) {
    const name = printable(cluster.name);
    progress.next(name);
    const { rendered, messages } = await attemptCluster(cluster);
    for (const message of messages) append(clustersByMessage, message, name);
    if (rendered === undefined) failed.push(name);
    else for (const [file, text] of manifestFiles(rendered.objects)) files.set(`${cluster.name}/${file}`, text);
  }
  progress.clear();

  io.err([...clustersByMessage].map(([message, names]) => `[${nameSome(names, MAX_NAMED)}] ${message}`).join(''));
  if (failed.length === 0) return files;
  throw new Failure(
    loader.metUnreadableFile ? EXIT.unusable : EXIT.wrong,
    `${failed.length} of ${fleet.clusters.length} clusters failed, so nothing was written: ${failed.join(', ')}.`,
  );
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
