import type { ObjectIndex } from '../manifest/object-index';
import { Container, workloadsOf } from '../manifest/workload';
import type { Target } from './rule';

/** The minor version in `1.34`, `v1.34.3` or `v1.31.11-eks-56e63d8`. */
export function kubeMinorOf(version: string | undefined): number | undefined {
  const minor = /^v?1\.(\d+)(\.\d+)?([-+][\w.+-]*)?$/.exec(version ?? '')?.[1];
  return minor === undefined ? undefined : Number(minor);
}

export function runsKubeScheduler(container: Container): boolean {
  return container.runs('kube-scheduler') || container.startsImage(/(^|\/)kube-scheduler$/);
}

/** A kube-scheduler is within one minor version of its cluster, so its image stands in for a version not given. */
export function targetOf(index: ObjectIndex, kubeVersion: string | undefined): Target {
  const schedulers = workloadsOf(index).flatMap(({ containers }) => containers.filter(runsKubeScheduler));
  const versions = [kubeVersion, ...schedulers.map(({ image }) => image.tag)];
  return { kubeVersion, kubeMinor: versions.map(kubeMinorOf).find((minor) => minor !== undefined) };
}
