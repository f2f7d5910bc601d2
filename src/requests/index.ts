import { ApiObject } from 'cdk8s';
import { Construct, IConstruct } from 'constructs';
import { isPlainObject } from '../util/data';
import { shareToContainer, shareToWorkload } from './apply';
import type { GpuRequest, PlainContainer, PlainPod } from './props';
import { refusal, shareOf } from './share';

export type * from './props';

/**
 * Gives one container of a workload a share of a GPU. The workload is a Deployment, Job, Pod or the like of any version
 * of cdk8s-plus, or any `ApiObject` with a pod template. A wrong request throws here, and a pod that cannot take it
 * fails `app.synth()`.
 */
export function requestGpu(workload: IConstruct, request: GpuRequest = {}): void {
  if (!Construct.isConstruct(workload)) {
    const message =
      'It is no construct. Give the workload and name its container in the request, or use withGpu for plain data.';
    throw refusal('requestGpu', [['workload', message]]);
  }
  const subject = workload.node.path;
  const [share, { container }] = [shareOf(request, subject), request];
  const object = ApiObject.of(workload);
  const toJson = object.toJson.bind(object);
  // A JSON patch would run before the generated serialiser, which drops plain amounts without a word.
  object.toJson = () => shareToWorkload(toJson(), share, container, subject);
}

/** A copy of a plain container spec with a share of a GPU. Settings for the whole pod need the pod's template instead. */
export function withGpu<const Container extends PlainContainer>(
  container: Container,
  request?: GpuRequest,
): Container & { resources: { limits: Record<string, string | number> } };
/** A copy of a plain Pod or pod template in which one container has a share of a GPU. */
export function withGpu<const Pod extends PlainPod>(pod: Pod, request?: GpuRequest): Pod;
export function withGpu(target: PlainContainer | PlainPod, request: GpuRequest = {}): object {
  const subject = 'withGpu';
  if (!isPlainObject(target)) {
    throw refusal(subject, [
      ['target', 'It is no plain container or pod. For a construct, use requestGpu on the workload.'],
    ]);
  }
  const share = shareOf(request, subject);
  if ('spec' in target) return shareToWorkload(target, share, request.container, subject);
  const [annotation] = Object.keys(share.annotations);
  if (annotation !== undefined) {
    throw refusal(subject, [
      [annotation, 'It is an annotation of the pod. Give the pod template instead of its container.'],
    ]);
  }
  if ((request.container ?? target['name']) !== target['name']) {
    throw refusal(subject, [['container', `This container is ${target['name']}. Leave the name out.`]]);
  }
  return shareToContainer(target, share, subject);
}
