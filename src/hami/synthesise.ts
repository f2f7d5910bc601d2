import type { ApiObject } from 'cdk8s';
import type { Construct } from 'constructs';
import { privateChart } from '../kube/finish';
import { apiObjectsOf } from '../kube/objects';
import type { KubeObject } from '../manifest/object';
import { checkPodMetadata, checkWorkloadAnnotations } from './common/reserved-metadata';
import type { Pod } from './common/resolve';
import type { HamiReport } from './context';
import { Built, COMPONENT_LIST, Installation } from './installation';
import { applyPatches } from './patches';

/** Adds every object of an installation to a scope, and then the patches. */
export function addComponents(scope: Construct, installation: Installation, report: HamiReport): Built {
  const built = {} as Built;
  const objectsByPod = new Map<Pod, ApiObject[]>();
  for (const [name, { add }] of COMPONENT_LIST) {
    const { pod }: { pod?: Pod } = Reflect.get(installation, name) ?? {};
    const earlier = new Set(pod && apiObjectsOf(scope));
    Object.assign(built, { [name]: add?.(scope, installation, built) });
    if (pod)
      objectsByPod.set(
        pod,
        apiObjectsOf(scope).filter((object) => !earlier.has(object)),
      );
  }
  applyPatches(scope, installation.general.patches, report);
  for (const [pod, objects] of objectsByPod) checkPodMetadata(report, pod, objects);
  checkWorkloadAnnotations(report, installation.general.annotations);
  report.throwIfFailed();
  return built;
}

/** An installation's finished objects, not yet checked. Each gets an App of its own, since one App is quadratic. */
export function synthesise(installation: Installation, report: HamiReport): KubeObject[] {
  const chart = privateChart('hami');
  addComponents(chart, installation, report);
  return apiObjectsOf(chart).map((object) => object.toJson());
}
