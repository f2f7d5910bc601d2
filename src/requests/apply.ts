import { isRecord, valueAt } from '../util/data';
import { refusal, Share } from './share';

type Data = Record<string, unknown>;

/** Where Pods, CronJobs, PodTemplates and all other workloads keep their pod. */
const TEMPLATE_PATHS = [[], ['spec', 'template'], ['spec', 'jobTemplate', 'spec', 'template'], ['template']];

function mapAt(root: unknown, ...path: string[]): Data {
  const value = valueAt(root, path);
  return isRecord(value) ? value : {};
}

function containersAt(pod: Data, list: string): Data[] {
  const containers = mapAt(pod, 'spec')[list];
  return Array.isArray(containers) ? containers : [];
}

/** A copy of a container with the share among its limits. */
export function shareToContainer(container: Data, share: Share, subject: string): Data {
  const [resources, limits] = [mapAt(container, 'resources'), mapAt(container, 'resources', 'limits')];
  const taken = share.resourceNames.find((name) => name in limits || name in mapAt(resources, 'requests'));
  if (taken)
    throw refusal(subject, [['container', `${container['name']} already asks for ${taken}. Ask in one place.`]]);
  refusePrivileged([container], subject);
  return { ...container, resources: { ...resources, limits: { ...limits, ...share.limits } } };
}

function refusePrivileged(containers: readonly Data[], subject: string): void {
  const privileged = containers.find((each) => mapAt(each, 'securityContext')['privileged'] === true);
  if (!privileged) return;
  const message = `${privileged['name']} is privileged, and HAMi gives no share to such a pod. Remove privileged.`;
  throw refusal(subject, [['container', message]]);
}

/** A copy of a pod, a pod template or a workload, with the share in one container and its annotations on the pod. */
export function shareToWorkload(object: Data, share: Share, name: string | undefined, subject: string): Data {
  const path = TEMPLATE_PATHS.find((each) => containersAt(mapAt(object, ...each), 'containers').length > 0);
  if (!path)
    throw refusal(subject, [['target', 'It has no pod with containers. Give a workload, a Pod or a pod template.']]);
  return replaceAt(object, path, shareToPod(mapAt(object, ...path), share, name, subject));
}

function replaceAt(root: Data, [key, ...rest]: readonly string[], value: Data): Data {
  return key === undefined ? value : { ...root, [key]: replaceAt(mapAt(root, key), rest, value) };
}

function shareToPod(pod: Data, share: Share, name: string | undefined, subject: string): Data {
  const [containers, initContainers] = [containersAt(pod, 'containers'), containersAt(pod, 'initContainers')];
  const all = [...containers, ...initContainers];
  const only = containers.length === 1 ? containers[0] : undefined;
  const chosen = name === undefined ? only : all.find((each) => each['name'] === name);
  if (!chosen) {
    const complaint = name === undefined ? 'The pod has several containers' : `The pod has no container "${name}"`;
    throw refusal(subject, [['container', `${complaint}. Name one of ${all.map((each) => each['name']).join(', ')}.`]]);
  }
  refusePrivileged(all, subject);
  if (mapAt(pod, 'spec')['nodeName']) {
    const message = "It skips HAMi's scheduler, so the webhook denies the pod. Select the node by its labels instead.";
    throw refusal(subject, [['nodeName', message]]);
  }
  const annotations = mapAt(pod, 'metadata', 'annotations');
  for (const [key, value] of Object.entries(share.annotations)) {
    if ((annotations[key] ?? value) === value) continue;
    const message = `The pod already has "${annotations[key]}", and HAMi takes one value for all its containers. Make them equal.`;
    throw refusal(subject, [[key, message]]);
  }
  const list = containers.includes(chosen) ? 'containers' : 'initContainers';
  const changed = containersAt(pod, list).map((each) =>
    each === chosen ? shareToContainer(each, share, subject) : each,
  );
  const result = { ...pod, spec: { ...mapAt(pod, 'spec'), [list]: changed } };
  if (Object.keys(share.annotations).length === 0) return result;
  return replaceAt(result, ['metadata', 'annotations'], { ...annotations, ...share.annotations });
}
