import { ApiObject, App, Chart } from 'cdk8s';
import type { Construct } from 'constructs';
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
    const earlier = new Set(apiObjectsOf(scope));
    Object.assign(built, { [name]: add?.(scope, installation, built) });
    const { pod }: { pod?: Pod } = Reflect.get(installation, name) ?? {};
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
  const chart = new Chart(new App(), 'hami');
  addComponents(chart, installation, report);
  return apiObjectsOf(chart).map((object) => object.toJson());
}
