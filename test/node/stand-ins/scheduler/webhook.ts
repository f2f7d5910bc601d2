import { compare } from 'fast-json-patch';
import { ALLOCATED, ASSIGNED_NODE, containersOf, TO_ALLOCATE } from '../annotations';
import { api, flag, SINCE_2_11 } from '../program';
import { amountOf, fitsQuota, requestOf, sum } from './requests';
import { bookings, nvidia } from './state';

class Denial extends Error {
  constructor(
    message: string,
    readonly code = 403,
  ) {
    super(message);
  }
}

/** Fills in the defaults, and tells whether the container asks for a GPU. */
function mutateContainer(container: any): boolean {
  const { resourceCountName: count, resourceMemoryName: memory, resourceCoreName: cores } = nvidia;
  const { resourceMemoryPercentageName: percentageName, resourcePriorityName: priority } = nvidia;
  const limits = container.resources?.limits ?? {};
  const setVariable = (name: string, value: string) => (container.env ??= []).push({ name, value });

  const percentage = amountOf(container, percentageName);
  if (percentage !== undefined && percentage > 100) {
    const rule = 'must be an integer between 0 and 100';
    throw new Denial(`invalid ${percentageName} value ${percentage} in container ${container.name}: ${rule}`, 500);
  }
  if (priority in limits) setVariable('CUDA_TASK_PRIORITY', limits[priority]);
  if ((nvidia.gpuCorePolicy ?? 'default') !== 'default')
    setVariable('GPU_CORE_UTILIZATION_POLICY', nvidia.gpuCorePolicy);
  if (nvidia.defaultGPUNum > 0 && [memory, cores, percentageName].some((name) => name in limits)) {
    limits[count] ??= String(nvidia.defaultGPUNum);
  }
  if (!(count in limits)) {
    if (nvidia.overwriteEnv) setVariable('NVIDIA_VISIBLE_DEVICES', 'none');
    return false;
  }
  if (percentage === undefined ? !(memory in limits) : percentage === 100) limits[cores] ??= '100';
  return true;
}

function mutatePod(pod: any, namespace: string): void {
  const { spec } = pod;
  const name = flag('scheduler-name');
  const overwrites =
    spec.schedulerName === 'default-scheduler' && flag('force-overwrite-default-scheduler') !== 'false';
  if (spec.schedulerName !== name && !overwrites) return;

  const containers = containersOf(pod);
  if (containers.map(mutateContainer).includes(true)) {
    const privileged = containers.find(({ securityContext }) => securityContext?.privileged);
    if (privileged) throw new Denial(`container ${privileged.name} is privileged`);
    if (spec.nodeName) throw new Denial('pod has node assigned');
    if (nvidia.runtimeClassName) spec.runtimeClassName ??= nvidia.runtimeClassName;
    spec.schedulerName = name;
  }
  const requests = containers.flatMap((container) => requestOf(container) ?? []);
  const [memory, cores] = [sum(requests, (it) => it.cards * it.memory), sum(requests, (it) => it.cards * it.cores)];
  if (memory + cores > 0 && !fitsQuota(namespace, bookings(), memory, cores)) {
    throw new Denial('exceeding resource quota');
  }
}

/** From 2.11, only those who may patch nodes may write a pod's allocation. */
async function guardAllocation({ operation, object, oldObject, userInfo }: any): Promise<void> {
  const key = [ASSIGNED_NODE, ALLOCATED, TO_ALLOCATE].find(
    (it) => object.metadata.annotations?.[it] !== oldObject?.metadata.annotations?.[it],
  );
  if (!key) return;
  if (operation === 'UPDATE') {
    const resourceAttributes = { verb: 'patch', resource: 'nodes' };
    const { status } = await api.must('POST', '/apis/authorization.k8s.io/v1/subjectaccessreviews', {
      spec: { user: userInfo.username, groups: userInfo.groups, resourceAttributes },
    });
    if (status.allowed) return;
  }
  throw new Denial(`annotation ${key} is managed by the scheduler`);
}

/** 2.10 takes an update for a creation, and so denies any update of a GPU pod that has a node. */
export async function admit({ apiVersion, kind, request }: any): Promise<object> {
  const review = (response: object) => ({ apiVersion, kind, response: { uid: request.uid, ...response } });
  const pod = structuredClone(request.object);
  try {
    if (SINCE_2_11) await guardAllocation(request);
    if (!SINCE_2_11 || request.operation === 'CREATE') mutatePod(pod, request.namespace);
  } catch (error) {
    const { message, code = 500 } = error as Denial;
    return review({ allowed: false, status: { message, code } });
  }
  const patch = Buffer.from(JSON.stringify(compare(request.object, pod))).toString('base64');
  return review({ allowed: true, patchType: 'JSONPatch', patch });
}
