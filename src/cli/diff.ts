import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { kubeMinorOf } from '../checks/target';
import { preview } from '../cluster/preview';
import { compare, Versions } from '../diff/compare';
import { formatMarkdown } from '../diff/markdown';
import type { DiffReport } from '../diff/report';
import { againstSaved } from '../diff/saved';
import { formatDiff } from '../diff/text';
import { ClusterFlags, onCluster } from './cluster-flags';
import { Desired, fromManifests, fromRendered } from './desired';
import { renderFleet, renderOne } from './fleet';
import { clusterFolders, pickCluster, savedFleet } from './fleet-folder';
import { InputOptions, needsOneCluster } from './inputs';
import { EXIT, Failure, Io, toJsonText } from './io';
import {
  eachCluster,
  formatReports,
  isDone,
  noSuchCluster,
  Outcome,
  outcomesOf,
  throwIfAnyFailed,
  toClusterReport,
} from './per-cluster';
import { readObjects } from './read-objects';

export interface DiffFlags extends InputOptions, ClusterFlags {
  readonly against?: string;
}

export async function diff(flags: DiffFlags, io: Io): Promise<void> {
  const { against, fleet, manifests, cluster } = flags;
  const folders = manifests === undefined ? undefined : clusterFolders(manifests);
  if (cluster !== undefined || (fleet === undefined && folders === undefined)) return diffOne(flags, folders, io);
  if (flags.context !== undefined) throw needsOneCluster('--context');
  const saved = against === undefined ? undefined : savedFleet(against);
  const desired = folders
    ? await eachCluster(outcomesOf(folders), io, (folder, name) => fromClusterFolder(folder, name, flags, io))
    : await renderFleet(fleet ?? '', flags, io, fromRendered);
  return diffFleet(desired, saved, flags, io);
}

async function fromClusterFolder(folder: string, name: string, flags: DiffFlags, io: Io): Promise<Desired> {
  return { ...(await fromManifests(folder, flags, io)), context: name };
}

async function diffOne(flags: DiffFlags, folders: Map<string, string> | undefined, io: Io): Promise<void> {
  const { against, manifests, cluster } = flags;
  const isOfFleet = flags.fleet !== undefined || folders !== undefined;
  const saved = against === undefined ? undefined : savedPath(against, cluster, isOfFleet);
  if (cluster !== undefined && !isOfFleet && saved === against) throw noSuchCluster(cluster, 'the input', []);
  const desired =
    manifests === undefined
      ? fromRendered(await renderOne(flags, io))
      : folders && cluster !== undefined
        ? await fromClusterFolder(pickCluster(folders, cluster, manifests), cluster, flags, io)
        : await fromManifests(manifests, flags, io);
  const report = compare(
    against === undefined ? await againstCluster(desired, flags) : await againstPath(desired, saved, io),
  );
  if (flags.format === 'markdown') io.out(formatMarkdown([{ name: cluster, report }]));
  else io.out(flags.format === 'json' ? toJsonText(report) : formatDiff(report));
  if (report.differs) throw new Failure(EXIT.wrong);
}

/** Where one cluster's saved manifests are. Nothing for a cluster that has joined its fleet since. */
function savedPath(against: string, cluster: string | undefined, isOfFleet: boolean): string | undefined {
  const folders = clusterFolders(against);
  if (folders === undefined) {
    // A copy of a fleet's folder may have lost its record.
    return cluster !== undefined && existsSync(join(against, cluster)) ? join(against, cluster) : against;
  }
  return isOfFleet && cluster !== undefined ? folders.get(cluster) : pickCluster(folders, cluster, against);
}

async function diffFleet(
  desired: readonly Outcome<Desired>[],
  saved: ReadonlyMap<string, string> | undefined,
  flags: DiffFlags,
  io: Io,
): Promise<void> {
  const namespaces = new Map(desired.filter(isDone).map(({ name, value }) => [name, value.release.namespace]));
  const names = new Set(desired.map(({ name }) => name));
  const departed = outcomesOf(saved ?? new Map<string, string>()).filter(({ name }) => !names.has(name));
  const outcomes: Outcome<DiffReport>[] = [
    ...(await eachCluster(desired, io, async (one, name) =>
      compare(saved ? await againstPath(one, saved.get(name), io) : await againstCluster(one, flags)),
    )),
    ...(await eachCluster(departed, io, async (folder) =>
      compare({ before: await readObjects([folder], io), after: [], notes: ['This cluster has left the fleet.'] }),
    )),
  ];
  const clusters = outcomes.map(toClusterReport);
  const differs = clusters.some(({ report }) => report?.differs);
  if (flags.format === 'markdown') {
    io.out(formatMarkdown(clusters.map((cluster) => ({ ...cluster, namespace: namespaces.get(cluster.name) }))));
  } else {
    io.out(flags.format === 'json' ? toJsonText({ differs, clusters }) : formatReports(outcomes, formatDiff));
  }
  throwIfAnyFailed(outcomes);
  if (differs) throw new Failure(EXIT.wrong);
}

async function againstPath({ objects, release }: Desired, path: string | undefined, io: Io): Promise<Versions> {
  return againstSaved(path === undefined ? [] : await readObjects([path], io), objects, release.namespace);
}

function againstCluster({ objects, release, kubeVersion, context }: Desired, flags: ClusterFlags): Promise<Versions> {
  return onCluster({ ...flags, context: flags.context ?? context }, async (cluster) => {
    const versions = await preview(cluster, objects, release);
    if (kubeVersion === undefined || kubeMinorOf(cluster.version) === kubeMinorOf(kubeVersion)) return versions;
    const setting = context === undefined ? '--kube-version' : 'kubeVersion in the fleet file';
    const note = `The manifests are for Kubernetes ${kubeVersion}, but the cluster runs ${cluster.version}. Check ${setting}.`;
    return { ...versions, notes: [note, ...(versions.notes ?? [])] };
  });
}
