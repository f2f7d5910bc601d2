import { printable } from '../checks/report/text';
import { imagesOf } from '../manifest/images';
import { unique } from '../util/data';
import { renderFleet, renderOne } from './fleet';
import { filesByCluster, pathsOfOneCluster } from './fleet-folder';
import type { InputOptions } from './inputs';
import type { Io } from './io';
import { isDone, throwIfAnyFailed } from './per-cluster';
import { readManifests } from './read-manifests';

export async function listImages(options: InputOptions, io: Io): Promise<void> {
  io.out((await findImages(options, io)).map((image) => `${printable(image)}\n`).join(''));
}

async function imagesIn(path: string, cluster: string | undefined, io: Io): Promise<string[]> {
  // A cluster at a time, since a large fleet is more than can be read at once.
  const parts = cluster === undefined ? [...filesByCluster([path]).values()] : [pathsOfOneCluster([path], cluster)];
  const images: string[] = [];
  for (const paths of parts.length > 0 ? parts : [[path]]) {
    images.push(...imagesOf((await readManifests(paths, io)).objects));
  }
  return unique(images).sort();
}

async function findImages(options: InputOptions, io: Io): Promise<string[]> {
  const { manifests, fleet, cluster } = options;
  if (manifests !== undefined) return imagesIn(manifests, cluster, io);
  if (fleet === undefined || cluster !== undefined) return imagesOf((await renderOne(options, io)).objects);
  const outcomes = await renderFleet(fleet, options, io, ({ objects }) => imagesOf(objects));
  // A mirror that is filled from part of the list would fail only when a pod starts.
  throwIfAnyFailed(outcomes, ', so there is no list');
  return unique(outcomes.filter(isDone).flatMap(({ value }) => value)).sort();
}
