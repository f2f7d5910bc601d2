// Stands in for HAMi's nvidia-device-plugin, on a node with eight A100 of 40 GB.
import { readFileSync } from 'node:fs';
import { call, podPath, serviceAccountFile } from '../harness/api';
import * as keys from './annotations';
import { Allocation, offer } from './kubelet';
import { api, flag, readDeviceConfig, refuseBefore211, SINCE_2_11 } from './program';

refuseBefore211('report-node-capacity');
const { nvidia } = readDeviceConfig('config-file');
const { NODE_NAME, HOOK_PATH, HAMI_SCHEDULER_ENDPOINT, HAMI_SCHEDULER_CA_FILE } = process.env;
const nodePath = `/api/v1/nodes/${NODE_NAME}`;

const cards: keys.Card[] = keys.CARD_INDEXES.map((index) => ({
  id: keys.cardId(index),
  index: index || undefined,
  count: nvidia.deviceSplitCount,
  devmem: Math.floor(40_960 * nvidia.deviceMemoryScaling),
  devcore: Math.floor(100 * nvidia.deviceCoreScaling),
  type: 'NVIDIA A100-SXM4-40GB',
  mode: 'hami-core',
  health: true,
}));

/** The kubelet does not say which pod it asks for. */
async function podBeingBound(): Promise<any> {
  const holder = keys.lockHolder(await api.must('GET', nodePath));
  if (holder) return api.must('GET', podPath(holder));
  const pod = (await api.list(`/api/v1/pods?fieldSelector=spec.nodeName=${NODE_NAME}`)).find(
    ({ status, metadata: { annotations = {} } }) =>
      status.phase === 'Pending' &&
      ['allocating', 'success'].includes(annotations[keys.BIND_PHASE]) &&
      annotations[keys.ASSIGNED_NODE] === NODE_NAME,
  );
  if (!pod) throw new Error(`no binding pod found on node ${NODE_NAME}`);
  return pod;
}

/** The test node has no NUMA topology, so this acts as if the Topology Manager had left only the last four cards. */
async function refit({ metadata }: any, containerIndex: number): Promise<keys.Share[]> {
  if (process.env.HAMI_SCHEDULER_TLS_INSECURE === 'true') throw new Error('will not send a token without verification');
  const options = {
    method: 'POST',
    ca: readFileSync(HAMI_SCHEDULER_CA_FILE!),
    headers: { authorization: `Bearer ${serviceAccountFile('token')}` },
    signal: AbortSignal.timeout(2000),
    agent: false,
  };
  const { body } = await call(`${HAMI_SCHEDULER_ENDPOINT}/refit`, options, {
    podUID: metadata.uid,
    podNamespace: metadata.namespace,
    podName: metadata.name,
    nodeName: NODE_NAME,
    containerIndex,
    deviceType: 'NVIDIA',
    allowedDeviceUUIDs: cards.slice(4).map(({ id }) => id),
  });
  if (!body.succeeded) throw new Error(`NUMA refit failed: ${body.failureReason}`);
  return keys.decodeShares(`${body.containerDevices};`)[0];
}

async function alignedShares(pod: any, index: number, assigned: keys.Share[]): Promise<keys.Share[]> {
  const alignment = pod.metadata.annotations['hami.io/numa-alignment'];
  if (!SINCE_2_11 || !HAMI_SCHEDULER_ENDPOINT || !alignment) return assigned;
  return alignment === 'strict' ? refit(pod, index) : refit(pod, index).catch(() => assigned);
}

function allocationFor(container: any, shares: keys.Share[]): Allocation {
  const folder = `${HOOK_PATH}/vgpu`;
  const optsOut = container.env?.some(
    ({ name, value }: any) => name === 'CUDA_DISABLE_CONTROL' && /^(1|t|true)$/i.test(value),
  );
  return {
    env: {
      NVIDIA_VISIBLE_DEVICES: shares.map(({ id }) => id).join(),
      ...Object.fromEntries(shares.map(({ memory }, index) => [`CUDA_DEVICE_MEMORY_LIMIT_${index}`, `${memory}m`])),
      CUDA_DEVICE_SM_LIMIT: String(shares[0].cores),
      LIBCUDA_LOG_LEVEL: String(nvidia.libCudaLogLevel),
      ...(nvidia.deviceMemoryScaling > 1 && { CUDA_OVERSUBSCRIBE: 'true' }),
    },
    mounts: {
      [`${folder}/libvgpu.so`]: `${folder}/libvgpu.so`,
      ...(!optsOut && { '/etc/ld.so.preload': `${folder}/ld.so.preload` }),
    },
  };
}

async function allocate(count: number): Promise<Allocation> {
  const pod = await podBeingBound();
  const finish = async (phase: string) => {
    await api.annotate(podPath(pod.metadata), { [keys.BIND_PHASE]: phase }).catch(console.error);
    await api.annotate(nodePath, { [keys.LOCK]: null }).catch(console.error);
  };
  try {
    const waiting = keys.decodeShares(pod.metadata.annotations?.[keys.TO_ALLOCATE]);
    const index = waiting.findIndex((shares) => shares.length > 0);
    if (index < 0) throw new Error('device request not found');
    if (waiting[index].length !== count) throw new Error('device number not matched');
    const shares = await alignedShares(pod, index, waiting[index]);
    waiting[index] = [];
    await api.annotate(podPath(pod.metadata), { [keys.TO_ALLOCATE]: keys.encodeShares(waiting) });
    if (waiting.flat().length === 0) await finish('success');
    return allocationFor(keys.containersOf(pod)[index], shares);
  } catch (error) {
    await finish('failed');
    throw error;
  }
}

async function main(): Promise<void> {
  await api.must('GET', nodePath);
  // HAMi 2.10 does not try a denied registration again.
  await api.annotate(nodePath, { [keys.REGISTER]: JSON.stringify(cards) }).catch(console.error);
  if (flag('report-node-capacity') === 'true') {
    const capacity = {
      [nvidia.resourceMemoryName]: String(cards[0].devmem * cards.length),
      [nvidia.resourceCoreName]: String(cards[0].devcore * cards.length),
    };
    await api.must('PATCH', `${nodePath}/status`, { status: { capacity, allocatable: capacity } }).catch(console.error);
  }
  const deviceIds = cards.flatMap(({ id, count }) => Array.from({ length: count }, (_, slot) => `${id}-${slot}`));
  await offer({ name: nvidia.resourceCountName, deviceIds, allocate });
}

void main();
