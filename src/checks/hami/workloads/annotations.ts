import { memoize } from '../../../util/maps';
import type { Platform } from './platform';

/** A pod annotation by which users steer HAMi. */
export interface Annotation {
  readonly key: string;
  /** The minor versions that read it. */
  readonly since?: number;
  readonly until?: number;
  readonly values?: Values;
}

export interface Values {
  /** Completes "Write ...". */
  readonly wanted: string;
  accepts(value: string): boolean;
  /** What becomes of a pod with another value. Without it, the annotation is ignored. */
  readonly otherwise?: 'the webhook denies the pod' | 'the pod stays Pending';
}

function oneOf(words: readonly string[], otherwise?: Values['otherwise']): Values {
  return { wanted: `one of ${words.join(', ')}`, accepts: (value) => words.includes(value), otherwise };
}

function listOf(words: readonly string[], otherwise?: Values['otherwise']): Values {
  const accepts = (value: string): boolean => value.split(',').every((word) => words.includes(word.trim()));
  return { wanted: `one of ${words.join(', ')}, or several with commas between`, accepts, otherwise };
}

const GO_BOOLEAN: Values = {
  wanted: '"true" or "false"',
  accepts: (value) => /^([01tTfF]|true|True|TRUE|false|False|FALSE)$/.test(value),
};

const SCORING_WEIGHTS: Values = {
  wanted: 'three whole numbers that are not all 0, as in slot=1,core=1,memory=3',
  accepts(value) {
    const entries = value.split(',').map((entry) => /^\s*(slot|core|memory)\s*=\s*\+?(\d+)\s*$/.exec(entry));
    const named = new Set(entries.flatMap((entry) => entry?.[1] ?? []));
    return entries.length === 3 && named.size === 3 && entries.some((entry) => Number(entry?.[2]) > 0);
  },
  otherwise: 'the pod stays Pending',
};

const VGPU_MODES = ['hami-core', 'mig', 'mps'];
const GPU_POLICIES = ['binpack', 'spread', 'topology-aware'];

export const NUMA_ALIGNMENT = 'hami.io/numa-alignment';
export const ASCEND_MODE = 'huawei.com/vnpu-mode';
export const METAX_APP_CLASS = 'metax-tech.com/sgpu-app-class';

/** The pair of annotations that select devices, and that avoid them. */
function selecting(domain: string, what: string, versions: Pick<Annotation, 'since' | 'until'> = {}): Annotation[] {
  const verbs = ['use', domain === 'hami.io' ? 'no-use' : 'nouse'];
  return verbs.map((verb) => ({ key: `${domain}/${verb}-${what}`, ...versions }));
}

const ANNOTATIONS: readonly Annotation[] = [
  { key: 'hami.io/node-scheduler-policy', values: oneOf(['binpack', 'spread']) },
  { key: 'hami.io/gpu-scheduler-policy', until: 9, values: oneOf(GPU_POLICIES) },
  { key: 'hami.io/gpu-scheduler-policy', since: 10, values: listOf([...GPU_POLICIES, 'mutex', 'numa']) },
  { key: 'hami.io/device-scoring-weights', since: 10, values: SCORING_WEIGHTS },
  {
    key: NUMA_ALIGNMENT,
    since: 11,
    values: {
      ...oneOf(['best-effort', 'strict'], 'the webhook denies the pod'),
      accepts: (value) => /^\s*(best-effort|strict)\s*$/i.test(value),
    },
  },
  { key: 'hami.io/overwrite-env', since: 11, values: GO_BOOLEAN },
  { key: 'hami.io/overwrite-env-containers', since: 11 },
  { key: 'hami.io/limit-delivery', since: 11, values: oneOf(['file', 'env']) },
  { key: 'nvidia.com/numa-bind', values: GO_BOOLEAN },
  {
    key: 'nvidia.com/vgpu-mode',
    values: {
      ...oneOf(VGPU_MODES, 'the pod stays Pending'),
      // HAMi looks for a card's mode anywhere in the value.
      accepts: (value) => VGPU_MODES.some((mode) => value.includes(mode)),
    },
  },
  { key: 'amd.com/numa-bind', since: 11, values: GO_BOOLEAN },
  { key: ASCEND_MODE, until: 10, values: oneOf(['hami-core', 'template']) },
  { key: ASCEND_MODE, since: 11, values: oneOf(['hami-core', 'template', 'enpu', 'ubs-virt', 'vcann-rt']) },
  { key: 'huawei.com/enpu-policy', since: 11 },
  {
    key: 'metax-tech.com/sgpu-qos-policy',
    values: oneOf(['best-effort', 'fixed-share', 'burst-share'], 'the webhook denies the pod'),
  },
  { key: METAX_APP_CLASS, values: oneOf(['online', 'offline'], 'the webhook denies the pod') },
  { key: 'metax-tech.com/sgpu-topology-aware', values: oneOf(['true', 'false']) },
  ...selecting('nvidia.com', 'gputype'),
  ...selecting('cambricon.com', 'mlutype'),
  ...selecting('hygon.com', 'dcutype', { until: 10 }),
  ...selecting('hygon.com', 'hcutype', { since: 11 }),
  ...selecting('amd.com', 'gputype', { since: 10 }),
  ...selecting('vastaitech.com', 'va'),
  ...selecting('birentech.com', 'biren', { since: 10 }),
  ...'nvidia.com cambricon.com hygon.com metax-tech.com mthreads.ai enflame.com vastaitech.com baidu.com'
    .split(' ')
    .flatMap((domain) => selecting(domain, 'gpuuuid')),
  ...selecting('birentech.com', 'gpuuuid', { since: 10 }),
  ...selecting('amd.com', 'gpu-uuid'),
  ...selecting('aws.amazon.com', 'neuron-uuid'),
  ...selecting('hami.io', 'xpu-uuid'),
];

function readIn(minor: number): Annotation[] {
  return ANNOTATIONS.filter(({ since = 0, until = Infinity }) => minor >= since && minor <= until);
}

export function annotationIn(minor: number, key: string): Annotation | undefined {
  return readIn(minor).find((annotation) => annotation.key === key);
}

/** The annotations that a platform reads, by key. */
export const annotationsOf = memoize(({ minor, devices }: Platform): ReadonlyMap<string, Annotation> => {
  const ofChips = devices
    .flatMap(({ config }) => config.get('commonWord').text ?? [])
    .flatMap((chip) => selecting('hami.io', `${chip}-uuid`));
  return new Map([...readIn(minor), ...ofChips].map((annotation) => [annotation.key, annotation]));
});

export function annotationInAnyVersion(key: string): Annotation | undefined {
  return ANNOTATIONS.find((annotation) => annotation.key === key);
}

/** Whether the scheduler writes this annotation to record the devices that it booked for a pod. */
export function isBookingAnnotation(key: string): boolean {
  return /^hami\.io\/(vgpu-node|bind-time|bind-phase|kunlun-allocated|.+-devices-(allocated|to-allocate))$/.test(key);
}
