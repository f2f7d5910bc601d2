import * as z from 'zod/mini';
import type * as k8s from '../../imports/k8s';
import { amountOf } from '../manifest/quantity';
import { QUANTITY, whole } from '../manifest/syntax';
import { isWithin } from '../util/addresses';
import type { Path } from '../util/path';
import type * as Props from './kubernetes-types';
import * as pod from './pod-rules';
import * as is from './schemas';
import { integer, object, Schema } from './schemas';

/** Reports a fault at a path inside the value. The message is a whole sentence. */
export type Refuse = (path: Path, message: string) => void;

/** Rules between a value's fields. They run only once every field is valid, so they can trust what they are given. */
export function rules<T>(schema: Schema<T>, ...checks: ((value: T, refuse: Refuse) => void)[]): Schema<T> {
  return schema.check(
    z.check<T>(({ value, issues }) => {
      if (issues.length > 0) return;
      const refuse: Refuse = (path, message) =>
        issues.push({
          code: 'custom',
          input: value,
          path: [...path],
          message,
          params: { sentence: true },
          continue: true,
        });
      for (const check of checks) check(value, refuse);
    }),
  );
}

/** One rule about the value as a whole. */
export function rule<T>(schema: Schema<T>, holds: (value: T) => boolean, message: string): Schema<T> {
  return rules(schema, (value, refuse) => {
    if (!holds(value)) refuse([], message);
  });
}

const quantity = is.numberOr(new RegExp(whole(QUANTITY)), 'a quantity such as "100m" or "1Gi"');
const quantities = z.record(is.text(pod.isContainerResource, 'a resource such as "cpu" or "memory"'), quantity);
const amounts = rule(
  rule(
    object<Props.Resources>({ requests: quantities, limits: quantities }),
    pod.hasWholeUnits,
    'Kubernetes does not divide an extended resource or a huge page. Give a whole number of them.',
  ),
  pod.hugePagesAreNotAlone,
  'Kubernetes takes huge pages only beside cpu or memory. Add one of those.',
);

export const resources = rule(
  amounts,
  ({ requests = {}, limits = {} }) =>
    Object.entries(requests).every(([name, request]) => {
      const [wanted = 0, limit] = [amountOf(request), amountOf(limits[name])];
      return /\/|^hugepages-/.test(name) ? wanted === limit : wanted <= (limit ?? Infinity);
    }),
  'A request does not fit its limit. Keep it at or below the limit, and equal to it for an extended resource. If you gave no request, give one in place of the default.',
);

export const toleration = rule(
  object<Omit<Props.Toleration, 'effect'> & { effect?: string }>({
    key: z.union([z.literal(''), is.labelKey], 'a taint key such as "example.com/gpu"'),
    operator: z.enum(['Exists', 'Equal']),
    value: is.labelValue,
    effect: z.enum(['NoSchedule', 'PreferNoSchedule', 'NoExecute', '']),
    tolerationSeconds: z.int('a whole number'),
  }),
  ({ key, operator, value, effect, tolerationSeconds }) =>
    (operator === 'Exists' ? !value : Boolean(key)) && (tolerationSeconds === undefined || effect === 'NoExecute'),
  'Kubernetes refuses this toleration. Give a key or the operator Exists, no value with Exists, and seconds only with NoExecute.',
) as Schema<Props.Toleration>;

type Requirement<Operator> = Omit<Props.LabelRequirement, 'operator'> & {
  readonly operator: Props.LabelRequirement['operator'] | Operator;
};

function requirement<Operator extends string = never>(...operators: Operator[]): Schema<Requirement<Operator>> {
  return rule(
    object<Requirement<string>>(
      {
        key: is.labelKey,
        operator: z.enum(['In', 'NotIn', 'Exists', 'DoesNotExist', ...(operators as string[])]),
        values: z.array(is.labelValue),
      },
      ['key', 'operator'],
    ),
    ({ operator, values = [] }) => (values.length === 0) === operator.includes('Exist'),
    'The values do not fit the operator. Give none with Exists and DoesNotExist, and some with the others.',
  ) as Schema<Requirement<Operator>>;
}

export const labelSelector = object<Props.LabelSelector>({
  matchLabels: is.labels,
  matchExpressions: z.array(requirement()),
});

const nodeRequirements = z.array(
  rule(
    requirement('Gt', 'Lt'),
    ({ operator, values = [] }) => !['Gt', 'Lt'].includes(operator) || /^\d+$/.test(values.join()),
    'Gt and Lt compare with one whole number. Give exactly one, as a string.',
  ),
);
const nodeTerm = object<k8s.NodeSelectorTerm>({
  matchExpressions: nodeRequirements,
  matchFields: z.array(
    z.strictObject({
      key: z.literal('metadata.name'),
      operator: z.enum(['In', 'NotIn']),
      values: z.array(is.objectName).check(z.length(1, 'one node name')),
    }),
  ),
});
const LABEL_KEY_TWICE =
  'A key of matchLabelKeys stands in the selector or in mismatchLabelKeys too. Keep it in one place.';
const podTermFields = object<k8s.PodAffinityTerm>(
  {
    labelSelector,
    namespaceSelector: labelSelector,
    namespaces: z.array(is.dnsLabel),
    topologyKey: is.labelKey,
    matchLabelKeys: z.array(is.labelKey),
    mismatchLabelKeys: z.array(is.labelKey),
  },
  ['topologyKey'],
);
const podTerm = rule(
  rule(podTermFields, pod.labelKeysAreNew, LABEL_KEY_TWICE),
  (term) => term.labelSelector !== undefined || !(term.matchLabelKeys?.length || term.mismatchLabelKeys?.length),
  'matchLabelKeys and mismatchLabelKeys narrow a labelSelector. Add one.',
);
const weight = integer(1, 100);
const podAffinity = object<k8s.PodAffinity>({
  requiredDuringSchedulingIgnoredDuringExecution: z.array(podTerm),
  preferredDuringSchedulingIgnoredDuringExecution: z.array(z.strictObject({ weight, podAffinityTerm: podTerm })),
});

export const affinity = object<k8s.Affinity>({
  nodeAffinity: object<k8s.NodeAffinity>({
    requiredDuringSchedulingIgnoredDuringExecution: z.strictObject({ nodeSelectorTerms: is.nonEmptyList(nodeTerm) }),
    preferredDuringSchedulingIgnoredDuringExecution: z.array(z.strictObject({ weight, preference: nodeTerm })),
  }),
  podAffinity,
  podAntiAffinity: podAffinity,
});

const inclusionPolicy = z.enum(['Honor', 'Ignore']);
const spreadFields = object<k8s.TopologySpreadConstraint>(
  {
    maxSkew: integer(1),
    topologyKey: is.labelKey,
    whenUnsatisfiable: z.enum(['DoNotSchedule', 'ScheduleAnyway']),
    minDomains: integer(1),
    labelSelector,
    matchLabelKeys: z.array(is.labelKey),
    nodeAffinityPolicy: inclusionPolicy,
    nodeTaintsPolicy: inclusionPolicy,
  },
  ['maxSkew', 'topologyKey', 'whenUnsatisfiable'],
);
const spreadConstraint = rule(
  rule(spreadFields, pod.labelKeysAreNew, LABEL_KEY_TWICE),
  ({ minDomains, whenUnsatisfiable }) => minDomains === undefined || whenUnsatisfiable === 'DoNotSchedule',
  'minDomains works only with DoNotSchedule. Remove it, or change whenUnsatisfiable.',
);

export const topologySpreadConstraints = rule(
  z.array(spreadConstraint),
  (list) => new Set(list.map((one) => `${one.topologyKey} ${one.whenUnsatisfiable}`)).size === list.length,
  'Two constraints have the same topologyKey and whenUnsatisfiable. Keep one.',
);

const profile = rule(
  object<k8s.SeccompProfile>(
    { type: z.enum(['RuntimeDefault', 'Unconfined', 'Localhost']), localhostProfile: is.someText },
    ['type'],
  ),
  ({ type, localhostProfile }) => (type === 'Localhost') === (localhostProfile !== undefined),
  'Only the type Localhost has a localhostProfile, and it needs one. Make the two agree.',
);
const { anyText, boolean } = is;

const securityFields = rule(
  object<Omit<k8s.SecurityContext, 'windowsOptions'>>({
    privileged: boolean,
    allowPrivilegeEscalation: boolean,
    readOnlyRootFilesystem: boolean,
    runAsNonRoot: boolean,
    runAsUser: integer(0),
    runAsGroup: integer(0),
    procMount: z.literal('Default'),
    capabilities: object<k8s.Capabilities>({ add: z.array(is.someText), drop: z.array(is.someText) }),
    seLinuxOptions: object<k8s.SeLinuxOptions>({ user: anyText, role: anyText, type: anyText, level: anyText }),
    seccompProfile: rule(
      profile,
      ({ localhostProfile = '' }) => pod.isRelativePath(localhostProfile),
      `localhostProfile lies in the kubelet's seccomp folder. Give a relative path without "..".`,
    ),
    appArmorProfile: rule(
      profile,
      ({ localhostProfile = '' }) => localhostProfile === localhostProfile.trim(),
      'localhostProfile starts or ends with a space. Remove it.',
    ),
  }),
  ({ privileged, capabilities, allowPrivilegeEscalation }) =>
    allowPrivilegeEscalation !== false || !(privileged || capabilities?.add?.includes('CAP_SYS_ADMIN')),
  'A container that is privileged or has CAP_SYS_ADMIN cannot forbid escalation. Set allowPrivilegeEscalation to true.',
);

export const securityContext = rule(
  securityFields,
  ({ runAsNonRoot, runAsUser }) => !runAsNonRoot || runAsUser !== 0,
  'The kubelet refuses runAsNonRoot with runAsUser 0, which is root. Change one of the two.',
);

type Source = NonNullable<Props.EnvVar['valueFrom']>;
const dataKey = is.text(
  (key) => /^[-.\w]{1,253}$/.test(key) && pod.isNotDots(key),
  'a key of letters, digits, "_", "-" and "."',
);
const keyReference = object<Props.KeyReference>({ name: is.objectName, key: dataKey, optional: boolean }, [
  'name',
  'key',
]);

const fieldPath = is.text(pod.isDownwardField, 'a field of the downward API, such as "spec.nodeName"');

const resourceFieldRef = rule(
  object<NonNullable<Source['resourceFieldRef']>>(
    {
      resource: is.text(
        /^(limits|requests)\.(cpu|memory|ephemeral-storage|hugepages-.+)$/,
        'limits or requests of cpu, memory, ephemeral-storage or huge pages, such as "limits.memory"',
      ),
      containerName: anyText,
      divisor: quantity,
    },
    ['resource'],
  ),
  pod.divisorFits,
  'Kubernetes refuses this divisor. Give 1 or 1m for cpu, and one unit such as 1Mi for the others.',
);

export const envVar = rule(
  object<Props.EnvVar>(
    {
      name: is.text(
        (name) => /^[-._a-zA-Z][-.\w]*$/.test(name) && pod.isNotDots(name),
        'a variable name of letters, digits, "_", "-" and "."',
      ),
      value: anyText,
      valueFrom: object<Source>({
        configMapKeyRef: keyReference,
        secretKeyRef: keyReference,
        fieldRef: object<k8s.ObjectFieldSelector>({ fieldPath, apiVersion: z.enum(['v1', '']) }, ['fieldPath']),
        resourceFieldRef,
      }),
    },
    ['name'],
  ),
  ({ value, valueFrom }) => valueFrom === undefined || (!value && Object.keys(valueFrom).length === 1),
  'A variable has one source. Give a value, or one field of valueFrom.',
);

export const networkPeer = rule(
  object<Props.NetworkPeer>({
    ipBlock: rule(
      object<k8s.IpBlock>({ cidr: is.cidr, except: z.array(is.cidr) }, ['cidr']),
      ({ cidr, except = [] }) => except.every((part) => isWithin(part, cidr)),
      'An exception is no part of the range. Give smaller ranges inside the cidr.',
    ),
    namespaceSelector: labelSelector,
    podSelector: labelSelector,
  }),
  ({ ipBlock, namespaceSelector, podSelector }) => Boolean(ipBlock) !== Boolean(namespaceSelector ?? podSelector),
  'A peer is an address range or a selection of pods. Give ipBlock, or selectors.',
);

export function updateStrategy<Type extends string>(otherType: Type): Schema<Props.UpdateStrategy<Type>> {
  const bound = z.optional(is.countOrPercent);
  return z.strictObject({
    type: z.optional(z.enum(['RollingUpdate', otherType]) as Schema<'RollingUpdate' | Type>),
    rollingUpdate: z.optional(z.strictObject({ maxUnavailable: bound, maxSurge: bound })),
  });
}
