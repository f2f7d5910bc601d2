import { kubeMinorOf } from '../checks/target';
import { preview } from '../cluster/preview';
import { compare, Versions } from '../diff/compare';
import { againstSaved } from '../diff/saved';
import { formatDiff } from '../diff/text';
import type { KubeObject } from '../manifest/object';
import { Resource } from '../manifest/resource';
import { ClusterFlags, onCluster } from './cluster-flags';
import type { InputOptions } from './inputs';
import { EXIT, Failure, Io } from './io';
import { readManifests } from './read-manifests';
import { render, Rendered } from './render';

export interface DiffFlags extends InputOptions, ClusterFlags {
  readonly against?: string;
}

export async function diff(flags: DiffFlags, io: Io): Promise<void> {
  const { against, values } = flags;
  if (against === '-' && values?.includes('-')) {
    throw new Failure(EXIT.unusable, 'Standard input can be read only once. Give a file to -f or to --against.');
  }
  const rendered = await render(flags, io);
  const report = compare(
    against === undefined
      ? await againstCluster(rendered, flags)
      : againstSaved(await readSaved(against, io), rendered.objects, rendered.installation.namespace),
  );
  io.out(flags.format === 'json' ? `${JSON.stringify(report, null, 2)}\n` : formatDiff(report));
  if (report.differs) throw new Failure(EXIT.wrong);
}

function againstCluster({ installation, objects }: Rendered, flags: ClusterFlags): Promise<Versions> {
  const { names, namespace, kube } = installation;
  return onCluster(flags, async (cluster) => {
    const versions = await preview(cluster, objects, { name: names.release, namespace, app: names.application });
    if (kubeMinorOf(cluster.version) === kubeMinorOf(kube.tag)) return versions;
    const note = `The manifests are for Kubernetes ${kube.tag}, but the cluster runs ${cluster.version}. Check --kube-version.`;
    return { ...versions, notes: [note, ...(versions.notes ?? [])] };
  });
}

async function readSaved(path: string, io: Io): Promise<KubeObject[]> {
  const documents = await readManifests([path], io);
  const stray = documents.objects.find((object) => {
    const resource = new Resource(object);
    return !resource.kind || !resource.get('apiVersion').text || !resource.get('metadata', 'name').text;
  });
  if (stray === undefined) return documents.objects as KubeObject[];
  const { file = path, line = 1 } = documents.locate(stray, []) ?? {};
  throw new Failure(
    EXIT.unusable,
    `${file}:${line}: This document lacks an apiVersion, a kind or a name. Add it, or remove the document.`,
  );
}
