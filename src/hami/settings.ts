// The settings that belong to no one component.
import * as z from 'zod/mini';
import { rule } from '../settings/kubernetes-schemas';
import * as is from '../settings/schemas';
import { boolean, object, someText } from '../settings/schemas';
import { section } from '../settings/setting';
import { pullSecrets, registry, Settings, tag } from './common/settings';
import type { ChecksProps, HamiProps, ImagesProps, PatchOperation } from './props';

const pointer = is.text(/^\//, 'a JSON Pointer such as "/spec/replicas"');
const operation = rule(
  object<PatchOperation>(
    {
      op: z.enum(['add', 'remove', 'replace', 'move', 'copy', 'test']),
      path: pointer,
      from: pointer,
      value: z.unknown(),
    },
    ['op', 'path'],
  ),
  ({ op, from, value }) =>
    (from !== undefined) === ['move', 'copy'].includes(op) &&
    (value !== undefined) === ['add', 'replace', 'test'].includes(op),
  'The fields do not fit the operation. Give "from" with move and copy only, and "value" with add, replace and test only.',
);
const patch = z.strictObject({
  target: z.strictObject({ kind: someText, name: someText }),
  patch: is.nonEmptyList(operation),
});

type ItemOf<Name extends 'waivers' | 'external'> = NonNullable<ChecksProps[Name]>[number];
const reference = { kind: someText, name: someText, namespace: is.dnsLabel };
const waiver = object<ItemOf<'waivers'>>({ rule: someText, reason: someText, ...reference }, ['rule', 'reason']);

export const generalSettings = {
  kubeVersion: { is: is.anyText },
  hamiVersion: { is: is.anyText },
  namespace: { is: is.dnsLabel, key: 'namespaceOverride' },
  createNamespace: { is: boolean, default: false },
  release: { is: is.dnsLabel, default: 'hami', key: null },
  nameOverride: { is: is.dnsLabel },
  fullnameOverride: { is: is.dnsLabel },
  preset: { is: z.enum(['gpu-operator', 'k3s', 'rke2', 'talos', 'bottlerocket', 'gke', 'aks', 'openshift']) },
  labels: { is: is.labels, default: {}, key: 'global.labels' },
  annotations: { is: is.annotations, default: {}, key: 'global.annotations' },
  images: section(
    {
      registry: { is: registry, key: 'imageRegistry' },
      source: { is: z.enum(['upstream', 'cn']), default: 'upstream', key: 'imageSource' },
      tag: { is: tag, key: 'imageTag' },
      pullSecrets: { is: pullSecrets, default: [], key: 'imagePullSecrets' },
    } satisfies Settings<ImagesProps>,
    { key: 'global' },
  ),
  serviceMonitors: { is: boolean, key: 'prometheus.enabled' },
  legacyMetrics: { is: boolean, default: false },
  patches: { is: z.array(patch), default: [] },
  checks: section({
    enabled: { is: boolean, default: true, key: null },
    waivers: { is: z.array(waiver), default: [] },
    external: { is: z.array(object<ItemOf<'external'>>(reference, ['kind', 'name'])), default: [] },
  } satisfies Settings<ChecksProps>),
  onNotice: {
    is: z.custom<NonNullable<HamiProps['onNotice']>>((value) => typeof value === 'function', 'a function'),
    key: null,
  },
} satisfies Partial<Settings<HamiProps>>;
