import { Size, SizeRoundingBehavior } from 'cdk8s';
import * as z from 'zod/mini';
import { annotationIn } from '../checks/hami/workloads/annotations';
import { IMPOSSIBLE_MIB } from '../checks/hami/workloads/requests';
import { KNOWN_MINORS } from '../checks/hami/version';
import { InvalidSettingsError } from '../settings/report';
import * as is from '../settings/schemas';
import { validate } from '../settings/validate';
import { defined, isRecord } from '../util/data';
import { formatPath } from '../util/path';
import type { GpuRequest, GpuResourceNames } from './props';

/** A request in HAMi's own terms. */
export interface Share {
  readonly limits: Readonly<Record<string, number>>;
  readonly annotations: Readonly<Record<string, string>>;
  /** Every resource name of the install, whether or not this request uses it. */
  readonly resourceNames: readonly string[];
}

type NameField = Exclude<keyof GpuResourceNames, 'memoryFactor'>;
type Refuse = (prop: string, message: string) => void;

const DEFAULT_NAMES: Record<NameField, string> = {
  resourceCountName: 'nvidia.com/gpu',
  resourceMemoryName: 'nvidia.com/gpumem',
  resourceMemoryPercentageName: 'nvidia.com/gpumem-percentage',
  resourceCoreName: 'nvidia.com/gpucores',
  resourcePriorityName: 'nvidia.com/priority',
};

const models = is.nonEmptyList(is.text(/^[^,]*[^,\s][^,]*$/, 'one model such as "A100", without a comma'));

const REQUEST = is.object<GpuRequest>({
  hami: z.custom((value) => isRecord(value) && isRecord(value['deviceConfig']), 'a Hami, or { deviceConfig }'),
  container: is.dnsLabel,
  count: is.integer(1),
  // Not instanceof: the caller's cdk8s may be another copy.
  memory: z.custom(
    (value) => typeof (value as Partial<Size> | null)?.toMebibytes === 'function',
    'a Size of cdk8s, such as Size.gibibytes(8)',
  ),
  memoryPercentage: is.integer(1, 100),
  cores: is.integer(1, 100),
  priority: z.enum(['high', 'low']),
  models,
  excludedModels: models,
  nodePolicy: z.enum(['binpack', 'spread']),
  cardPolicy: is.choices('binpack', 'spread', 'topology-aware', 'mutex', 'numa'),
  sameNumaNode: is.boolean,
  numaAlignment: z.enum(['best-effort', 'strict']),
});

/** An error about a request. `subject` says whose it is. */
export function refusal(subject: string, faults: readonly (readonly [prop: string, message: string])[]): Error {
  return new InvalidSettingsError(
    faults.map(([prop, message]) => ({ severity: 'error', location: subject, subject: prop, message })),
  );
}

/** Throws one error that lists everything HAMi would misread. */
export function shareOf(request: GpuRequest, subject: string): Share {
  const checked = validate(REQUEST, defined(request));
  const faults = checked.faults.map(({ path, message }): [string, string] => [formatPath(path) || 'request', message]);
  const valid = (checked.value ?? {}) as GpuRequest;
  const refuse: Refuse = (prop, message) => void faults.push([prop, message]);
  const names: GpuResourceNames | undefined = valid.hami ? valid.hami.deviceConfig.nvidia : DEFAULT_NAMES;
  if (!names) refuse('hami', 'NVIDIA is switched off in this install. Switch it on, or give another install.');
  const share = {
    limits: names ? limitsOf(valid, names, refuse) : {},
    annotations: annotationsOf(valid, refuse),
    resourceNames: (Object.keys(DEFAULT_NAMES) as NameField[]).flatMap((field) => names?.[field] || []),
  };
  if (faults.length > 0) throw refusal(subject, faults);
  return share;
}

function limitsOf(request: GpuRequest, names: GpuResourceNames, refuse: Refuse): Share['limits'] {
  const { count = 1, memory, memoryPercentage, cores, priority } = request;
  if (memory && memoryPercentage)
    refuse('memoryPercentage', 'HAMi would ignore it beside memory. Give one of the two.');
  const amounts: [keyof GpuRequest, NameField, number | undefined][] = [
    // Always written: the webhook adds a count only when it sees the pod, and only if `defaultGPUNum` is set.
    ['count', 'resourceCountName', count],
    ['memory', 'resourceMemoryName', memory && memoryUnits(memory, Math.max(names.memoryFactor ?? 1, 1), refuse)],
    ['memoryPercentage', 'resourceMemoryPercentageName', memoryPercentage],
    ['cores', 'resourceCoreName', cores],
    ['priority', 'resourcePriorityName', priority && (priority === 'high' ? 0 : 1)],
  ];
  const limits: Record<string, number> = {};
  for (const [prop, field, amount] of amounts) {
    const name = names[field];
    if (amount === undefined) continue;
    if (name) limits[name] = amount;
    else refuse(prop, `The install has no resource for it. Set nvidia.${field} in its device config.`);
  }
  return limits;
}

function memoryUnits(memory: Size, factor: number, refuse: Refuse): number {
  const mib = memory.toMebibytes({ rounding: SizeRoundingBehavior.NONE });
  if (!(mib > 0)) {
    refuse('memory', 'HAMi reads 0 as the whole card. Give a size above 0, or leave it out.');
  } else if (mib >= IMPOSSIBLE_MIB) {
    refuse('memory', `No card has ${mib} MiB. Give the memory on one card, and check the unit.`);
  } else if (!Number.isInteger(mib / factor)) {
    const unit = factor === 1 ? 'whole MiB' : `units of ${factor} MiB, its memoryFactor`;
    const next = Math.ceil(mib / factor) * factor;
    refuse('memory', `${mib} MiB cannot be written, because HAMi counts in ${unit}. Give Size.mebibytes(${next}).`);
  }
  return mib / factor;
}

function minorOf(version: string | undefined, refuse: Refuse): number {
  const minor = /^v?2\.(\d+)\b/.exec(version ?? '')?.[1];
  if (version !== undefined && minor === undefined) refuse('hami.hamiVersion', 'Give a version such as "2.10.0".');
  return Number(minor ?? KNOWN_MINORS.newest);
}

function annotationsOf(request: GpuRequest, refuse: Refuse): Share['annotations'] {
  const { hami, models = [], excludedModels = [] } = request;
  const shadowed = models.find((model) =>
    excludedModels.some((each) => model.toUpperCase().includes(each.toUpperCase())),
  );
  if (shadowed) refuse('excludedModels', `It also excludes every "${shadowed}". Exclude a longer name.`);
  const values: [keyof GpuRequest, string, string | readonly string[] | undefined][] = [
    ['models', 'nvidia.com/use-gputype', request.models],
    ['excludedModels', 'nvidia.com/nouse-gputype', request.excludedModels],
    ['nodePolicy', 'hami.io/node-scheduler-policy', request.nodePolicy],
    ['cardPolicy', 'hami.io/gpu-scheduler-policy', request.cardPolicy],
    ['sameNumaNode', 'nvidia.com/numa-bind', request.sameNumaNode ? 'true' : undefined],
    ['numaAlignment', 'hami.io/numa-alignment', request.numaAlignment],
  ];
  const minor = minorOf(hami?.hamiVersion, refuse);
  const annotations: Record<string, string> = {};
  for (const [prop, key, words] of values) {
    if (words === undefined) continue;
    const [value, known] = [[words].flat().join(','), annotationIn(minor, key)];
    if (!known) refuse(prop, `HAMi 2.${minor} would ignore it. Upgrade HAMi, or leave it out.`);
    else if (known.values?.accepts(value) === false) {
      refuse(prop, `HAMi 2.${minor} would ignore "${value}". Give ${known.values.wanted}.`);
    }
    annotations[key] = value;
  }
  return annotations;
}
