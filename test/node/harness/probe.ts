import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { call, podPath } from './api';
import { cluster } from './cluster';
import { podManifest, SHARE } from './pods';

export const WEBHOOK_PATH = '/apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations/hami-webhook';

const PERIOD_MS = 250;
/** Half of the webhook's timeout. A call that hangs takes all of it. */
const HANG_MS = 5000;
/** How Go and Node report that the other side went away in the middle of a call. */
const CUT_OFF = /\bEOF\b|connection reset|closed idle connection|broken pipe|ECONNRESET|EPIPE|socket hang up/;

export interface Loss {
  probe: string;
  /** When the call started and ended, in milliseconds from the start of the probe. */
  start: number;
  end: number;
  /** It was rejected, was not sent to HAMi's scheduler, or hung. */
  problem: string;
}

/** The API server keeps its connection to a pod that has left the Service. This dials as one that has none would. */
async function coldCall(): Promise<void> {
  const { service, caBundle } = (await cluster.api.must('GET', WEBHOOK_PATH)).webhooks[0].clientConfig;
  const { spec } = await cluster.api.must('GET', `/api/v1/namespaces/${service.namespace}/services/${service.name}`);
  const options = {
    method: 'POST',
    agent: false,
    ca: atob(caBundle),
    servername: `${service.name}.${service.namespace}.svc`,
    signal: AbortSignal.timeout(2 * HANG_MS),
  };
  const object = podManifest({ limits: SHARE, spec: { schedulerName: 'default-scheduler' } });
  const request = { uid: randomUUID(), operation: 'CREATE', namespace: 'default', object };
  const review = { apiVersion: 'admission.k8s.io/v1', kind: 'AdmissionReview', request };
  const { body } = await call(`https://${spec.clusterIP}:${service.port}${service.path}`, options, review);
  if (!atob(JSON.parse(body).response.patch).includes('hami-scheduler')) throw new Error(body);
}

function probesOf(running: any): Record<string, () => Promise<unknown>> {
  return {
    'GPU pod': async () => {
      const { spec } = await cluster.dryRun({ limits: SHARE });
      if (spec.schedulerName !== 'hami-scheduler') throw new Error('missed the webhook');
    },
    'GPU pod, cold': coldCall,
    'plain pod': () => cluster.dryRun({}),
    // As the plugin does at each allocation.
    'update of a running GPU pod': () =>
      cluster.api.annotate(`${podPath(running.metadata)}?dryRun=All`, { 'hami.io/bind-phase': 'probed' }),
  };
}

/**
 * Makes a change and waits for its rollout, while every probe runs four times a second, on a timer. The creations are
 * dry runs, which pass the same admission. A real GPU pod runs throughout, and another must run afterwards.
 */
export async function probeThrough(change: () => Promise<unknown>): Promise<Loss[]> {
  const { pod: running } = await cluster.runPod({ limits: SHARE });
  const losses: Loss[] = [];
  const calls: Promise<void>[] = [];
  const began = Date.now();
  const send = async (probe: string, attempt: () => Promise<unknown>) => {
    const start = Date.now() - began;
    const error = await attempt().then(() => undefined, String);
    const end = Date.now() - began;
    const problem = end - start > HANG_MS ? 'hung' : error;
    if (problem) losses.push({ probe, start, end, problem });
  };
  const probes = Object.entries(probesOf(running));
  const timer = setInterval(() => calls.push(...probes.map((probe) => send(...probe))), PERIOD_MS);
  try {
    // The API server's connection is warm before anything changes.
    await sleep(2 * PERIOD_MS);
    await change();
    await cluster.ready();
  } finally {
    clearInterval(timer);
    await Promise.all(calls);
  }
  expect(calls.length).toBeGreaterThan(4 * probes.length);
  process.stderr.write(`${expect.getState().currentTestName}: ${summaryOf(losses, calls.length)}\n`);

  const { status } = await cluster.api.must('GET', podPath(running.metadata));
  expect(status).toMatchObject({ phase: 'Running', containerStatuses: [{ restartCount: 0 }] });
  await expectGpuPodToRun();
  await cluster.deletePod(running);
  return losses;
}

/** The figures in docs/operations.md come from these lines. */
function summaryOf(losses: Loss[], calls: number): string {
  const starts = losses.map(({ start }) => start);
  const seconds = ((Math.max(...starts) - Math.min(...starts)) / 1000).toFixed(1);
  return `${losses.length} of ${calls} calls lost${losses.length > 1 ? `, over ${seconds} s` : ''}`;
}

/** Those that started once the first had failed, and so were not in flight with it. */
export function afterTheFirst(losses: Loss[]): Loss[] {
  const firstEnd = Math.min(...losses.map(({ end }) => end));
  return losses.filter(({ start }) => start > firstEnd);
}

/**
 * No call is refused or hangs. One that the old process is answering at the instant of its exit is cut off: the API
 * server keeps its connection, HAMi drains none, and no manifest can change either.
 */
export function expectNoGap(losses: Loss[]): void {
  expect(losses.filter(({ problem }) => !CUT_OFF.test(problem))).toEqual([]);
  expect(afterTheFirst(losses)).toEqual([]);
}

export async function expectGpuPodToRun(): Promise<void> {
  const outcome = await cluster.runPod({ limits: SHARE });
  expect(outcome).toMatchObject({ reason: '', env: { CUDA_DEVICE_MEMORY_LIMIT_0: '3000m' }, preloaded: true });
  await cluster.deletePod(outcome.pod);
}
