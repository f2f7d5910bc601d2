// Tells apart the clusters in what `synth --fleet` wrote.
import { readdirSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { nameSome } from '../checks/report/text';
import { recordedClusters } from '../output/folder/record';
import { unique } from '../util/data';
import { append } from '../util/maps';
import { explainingFailure } from './folder-failure';
import { EXIT, Failure } from './io';
import { noSuchCluster } from './per-cluster';
import { displayName } from './read-input';
import { filesAt } from './read-manifests';

/** The folder of each cluster, by its name. Nothing if `synth --fleet` did not write to this path. */
export function clusterFolders(path: string): Map<string, string> | undefined {
  const names = path === '-' ? undefined : explainingFailure(path, 'read', () => recordedClusters(path));
  return names && new Map(names.map((name) => [name, join(path, name)]));
}

/** A saved fleet's folders. Without a record they are all the subfolders, so an empty folder is a fleet yet to come. */
export function savedFleet(path: string): Map<string, string> {
  const recorded = clusterFolders(path);
  if (recorded) return recorded;
  if (filesAt(path).some((file) => file === path || relative(path, dirname(file)) === '')) {
    const fix = 'Give a folder that synth --fleet wrote, or add --cluster NAME.';
    throw new Failure(EXIT.unusable, `${displayName(path)} holds the manifests of one cluster. ${fix}`);
  }
  const subfolders = explainingFailure(path, 'read', () => readdirSync(path, { withFileTypes: true })).filter(
    (entry) => entry.isDirectory() && !entry.name.startsWith('.'),
  );
  return new Map(subfolders.map(({ name }) => [name, join(path, name)]));
}

/**
 * The files to read for each cluster that the paths reach, whether they name a fleet's folder, something above it or
 * something in it. Files of no cluster, such as workloads, go with every cluster.
 */
export function filesByCluster(paths: readonly string[]): Map<string, string[]> {
  const clusterAround = clusterFinder();
  const own = new Map<string | undefined, string[]>();
  for (const file of unique(paths.flatMap(filesAt))) {
    append(own, file === '-' ? undefined : clusterAround(dirname(resolve(file))), file);
  }
  const folders = [...own.keys()].filter((folder) => folder !== undefined);
  // Two fleets may each have a cluster of one name.
  const isAmbiguous = unique(folders.map((folder) => basename(folder))).length < folders.length;
  return new Map(
    folders.map((folder) => [
      isAmbiguous ? relative('', folder) : basename(folder),
      [...(own.get(folder) ?? []), ...(own.get(undefined) ?? [])],
    ]),
  );
}

/** Finds the cluster's folder that a folder is, or is in. It reads each record once. */
function clusterFinder(): (folder: string) => string | undefined {
  const fleets = new Map<string, ReturnType<typeof clusterFolders>>();
  return function find(folder: string): string | undefined {
    const parent = dirname(folder);
    if (parent === folder) return undefined;
    if (!fleets.has(parent)) fleets.set(parent, clusterFolders(parent));
    return fleets.get(parent)?.get(basename(folder)) ?? find(parent);
  };
}

/** What `--cluster` picks. It may be left out where there is only one. */
export function pickCluster<T>(clusters: ReadonlyMap<string, T>, name: string | undefined, source: string): T {
  const names = [...clusters.keys()];
  const picked = name !== undefined ? clusters.get(name) : names.length === 1 ? [...clusters.values()][0] : undefined;
  if (picked !== undefined) return picked;
  if (name !== undefined) throw noSuchCluster(name, source, names);
  throw new Failure(EXIT.unusable, `${source} holds a fleet. Add --cluster with one of ${nameSome(names)}.`);
}

/** The paths for a command that looks at one cluster. */
export function pathsOfOneCluster(paths: readonly string[], cluster: string | undefined): readonly string[] {
  const clusters = filesByCluster(paths);
  return cluster === undefined && clusters.size <= 1 ? paths : pickCluster(clusters, cluster, paths.join(', '));
}
