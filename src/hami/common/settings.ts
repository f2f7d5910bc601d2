// Rows that several components share.
import * as z from 'zod/mini';
import * as k8s from '../../settings/kubernetes-schemas';
import * as is from '../../settings/schemas';
import { Filled, HelmReading, Rows, section } from '../../settings/setting';
import { isRecord, Json } from '../../util/data';
import type { Minor } from '../releases';
import type { AccountProps, ContainerProps, ImageProps, PodProps, ServiceProps } from './props';

/** One row for each prop, whose `since` must name a release that we know. */
export type Settings<Props> = Rows<Props, Minor>;

/** For a switch that is on in HAMi's chart: deleting the default turns it off. */
export const NULL_IS_OFF: HelmReading = { deleted: false };
export const MAY_BE_EMPTY: HelmReading = { keepsEmpty: true, deleted: '' };
export const MERGED_MAP: HelmReading = { merges: true, deleted: {} };

export const OPT_IN = { enabled: { is: is.boolean, default: false } };
export const OPT_OUT = { enabled: { is: is.boolean, default: true, helm: NULL_IS_OFF } };

const HOST = /([a-zA-Z\d][a-zA-Z\d.-]*|\[[\da-f:]+\])(:\d+)?/.source;
const COMPONENT = /[a-z\d]+(([._]|__|-+)[a-z\d]+)*/.source;

/** The grammar of an image reference. The Helm chart's schema uses it too. */
export const IMAGE_PATTERNS = {
  registry: `^(${HOST}(/${COMPONENT})*)?$`,
  repository: `^(${HOST}/)?${COMPONENT}(/${COMPONENT})*$`,
  tag: '^\\w[\\w.-]{0,127}(@sha256:[0-9a-f]{64})?$',
};

export const registry = is.text(
  new RegExp(IMAGE_PATTERNS.registry),
  'a host such as "registry.example.com:5000", without a scheme',
);
const repository = is.text(
  new RegExp(IMAGE_PATTERNS.repository),
  'a repository such as "projecthami/hami", without a tag',
);
export const tag = is.text(new RegExp(IMAGE_PATTERNS.tag), 'a tag such as "v2.11.0", with or without "@sha256:..."');

/** Takes names, and also the `{ name }` items of a pod's spec. */
export const pullSecrets = z.array(
  is.shorthand((item) => (isRecord(item) ? (item['name'] ?? item) : item), is.objectName),
);

export const image = section({
  registry: { is: registry, helm: { keepsEmpty: true } },
  repository: { is: repository },
  tag: { is: tag },
  pullPolicy: { is: z.enum(['Always', 'IfNotPresent', 'Never']), default: 'IfNotPresent' },
  pullSecrets: { is: pullSecrets, default: [] },
} satisfies Settings<ImageProps>);

/** The 2.10 chart's default is a map, so people write one. */
function envList(value: Json): Json {
  return isRecord(value)
    ? Object.entries(value).map(([name, text]) => ({ name, value: typeof text === 'object' ? text : String(text) }))
    : value;
}

export const containerRows = {
  image,
  resources: { is: k8s.resources, default: {} },
  extraArgs: { is: z.array(is.anyText), default: ['-v=4'], helm: { deleted: [] } },
  extraEnv: { is: z.array(k8s.envVar), default: [], key: 'extraEnvs', helm: { convert: envList } },
} satisfies Settings<ContainerProps>;

export const podRows = {
  nodeSelector: { is: is.labels, default: {} },
  tolerations: { is: z.array(k8s.toleration), default: [], helm: { deleted: [] } },
  affinity: { is: k8s.affinity, default: {} },
  priorityClassName: { is: is.objectNameOrEmpty, default: '', helm: MAY_BE_EMPTY },
  podAnnotations: { is: is.annotations, default: {} },
  podLabels: { is: is.labels, default: {} },
} satisfies Settings<PodProps>;

/** For pods without which no accelerator pod starts. */
export const criticalPodRows = {
  ...podRows,
  priorityClassName: { ...podRows.priorityClassName, default: 'system-node-critical' },
};

export const serviceAccountRows = {
  serviceAccount: {
    is: is.shorthand((account) => (isRecord(account) ? account['name'] : account), is.objectName),
    key: 'serviceAccountName',
  },
} satisfies Settings<AccountProps>;

/** Each component adds `metricsPort`, with its own default and key. */
export const serviceRows = {
  type: { is: z.enum(['ClusterIP', 'NodePort', 'LoadBalancer']), default: 'ClusterIP' },
  labels: { is: is.labels, default: {} },
  annotations: { is: is.annotations, default: {} },
} satisfies Settings<Omit<ServiceProps, 'metricsPort'>>;

export type ImageSettings = Filled<typeof image.rows>;
export type ContainerSettings = Filled<typeof containerRows>;
export type PodSettings = Filled<typeof podRows>;

/** A component's settings without those that `resolvePod` and `resolveContainer` turn into its pod and container. */
export type OwnSettings<Inner> = Omit<Filled<Inner>, keyof PodProps | keyof ContainerProps | keyof AccountProps>;
