import { Api, podPath } from './api';
import { WORKLOAD_IMAGE } from './configuration';

export const SHARE = { 'nvidia.com/gpu': 1, 'nvidia.com/gpumem': 3000 };

export interface PodOptions {
  name?: string;
  namespace?: string;
  limits?: Record<string, string | number>;
  env?: Record<string, string>;
  labels?: Record<string, string>;
  annotations?: Record<string, string>;
  /** Further fields of the pod's spec, such as `schedulerName`. */
  spec?: object;
}

export interface Outcome {
  pod: any;
  phase: 'Running' | 'Failed' | 'Pending';
  /** Why it failed, or why it cannot be scheduled. */
  reason: string;
  /** What a running container sees. */
  env: Record<string, string>;
  /** Whether a running container has /etc/ld.so.preload, which loads the library that enforces the limits. */
  preloaded: boolean;
}

const REPORT = 'trap exit TERM; env; test -e /etc/ld.so.preload && echo preloaded; echo end; sleep 3600 & wait';

/** A pod that prints what it was given, and then waits. */
export function podManifest({ name, namespace = 'default', limits, env = {}, labels, annotations, spec }: PodOptions) {
  const container = {
    name: 'main',
    image: WORKLOAD_IMAGE,
    command: ['sh', '-c', REPORT],
    env: Object.entries(env).map(([name, value]) => ({ name, value })),
    resources: { limits },
  };
  return {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { ...(name ? { name } : { generateName: 'pod-' }), namespace, labels, annotations },
    spec: { containers: [container], restartPolicy: 'Never', terminationGracePeriodSeconds: 1, ...spec },
  };
}

/** Undefined while the pod is on its way. */
export async function outcomeOf(api: Api, metadata: any): Promise<Outcome | undefined> {
  const pod = await api.must('GET', podPath(metadata));
  const { phase, reason, message, conditions = [] } = pod.status;
  const nothing = { pod, phase, env: {}, preloaded: false };
  if (phase === 'Failed') return { ...nothing, reason: `${reason}: ${message}` };
  const refusal = conditions.find((condition: any) => condition.reason === 'Unschedulable');
  if (refusal) return { ...nothing, reason: refusal.message };
  if (phase !== 'Running') return undefined;

  const lines: string[] = (await api.must('GET', `${podPath(metadata)}/log`)).split('\n');
  if (!lines.includes('end')) return undefined;
  const env = Object.fromEntries(lines.filter((line) => line.includes('=')).map((line) => line.split(/=(.*)/)));
  return { pod, phase, reason: '', env, preloaded: lines.includes('preloaded') };
}
