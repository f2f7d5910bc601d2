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
  /** When the call started, counted from the start of the change. */
  seconds: number;
  problem: string;
}

export interface Probed {
  /** Calls that were in flight when a scheduler process exited. HAMi drains nothing, and no manifest can make it. */
  cutOff: Loss[];
  /** Every other call that was rejected, was not sent to HAMi's scheduler, or hung. */
  lost: Loss[];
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
  if (!atob(body.response.patch).includes('hami-scheduler')) throw new Error(JSON.stringify(body));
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
export async function probeThrough(change: () => Promise<unknown>): Promise<Probed> {
  const { pod: running } = await cluster.runPod({ limits: SHARE });
  const losses: Loss[] = [];
  const calls: Promise<void>[] = [];
  const began = Date.now();
  const send = async (probe: string, attempt: () => Promise<unknown>) => {
    const start = Date.now();
    const error = await attempt().then(() => undefined, String);
    const problem = Date.now() - start > HANG_MS ? 'hung' : error;
 if (problem) process.stderr.write(`DEBUG ${new Date(start).toISOString()} ${Date.now()-start}ms ${probe} ${error}\n`);
    if (problem) losses.push({ probe, seconds: (start - began) / 1000, problem });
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

  const { status } = await cluster.api.must('GET', podPath(running.metadata));
  expect(status).toMatchObject({ phase: 'Running', containerStatuses: [{ restartCount: 0 }] });
  await expectGpuPodToRun();
  await cluster.deletePod(running);
  const isCutOff = ({ problem }: Loss) => CUT_OFF.test(problem);
  return { cutOff: losses.filter(isCutOff), lost: losses.filter((loss) => !isCutOff(loss)) };
}

export async function expectGpuPodToRun(): Promise<void> {
  const outcome = await cluster.runPod({ limits: SHARE });
  expect(outcome).toMatchObject({ reason: '', env: { CUDA_DEVICE_MEMORY_LIMIT_0: '3000m' }, preloaded: true });
  await cluster.deletePod(outcome.pod);
}
