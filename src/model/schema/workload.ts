import * as z from 'zod/mini';
import { isRecord } from '../../util/data';
import type { AccountProps, ContainerProps, ImageProps, PodProps, ServiceProps } from '../props/workload';
import * as is from '../../settings/schemas';
import { Fields, object } from '../../settings/schemas';
import * as k8s from '../../settings/kubernetes-schemas';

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
export const tag = is.text(new RegExp(IMAGE_PATTERNS.tag), 'a tag such as "v2.11.0", with or without "@sha256:..."');

/** Takes names, and also the `{ name }` items of a pod's spec. */
export const pullSecrets = z.array(
  is.shorthand((item) => (isRecord(item) ? (item['name'] ?? item) : item), is.objectName),
);

export const image = object<ImageProps>({
  registry,
  repository: is.text(new RegExp(IMAGE_PATTERNS.repository), 'a repository such as "projecthami/hami", without a tag'),
  tag,
  pullPolicy: z.enum(['Always', 'IfNotPresent', 'Never']),
  pullSecrets,
});

export const containerFields: Fields<ContainerProps> = {
  image,
  resources: k8s.resources,
  extraArgs: z.array(is.anyText),
  extraEnv: z.array(k8s.envVar),
};

export const podFields: Fields<PodProps> = {
  nodeSelector: is.labels,
  tolerations: z.array(k8s.toleration),
  affinity: k8s.affinity,
  priorityClassName: is.objectNameOrEmpty,
  podAnnotations: is.annotations,
  podLabels: is.labels,
};

export const accountFields: Fields<AccountProps> = {
  serviceAccount: is.shorthand((account) => (isRecord(account) ? account['name'] : account), is.objectName),
};

export const serviceFields: Fields<ServiceProps> = {
  type: z.enum(['ClusterIP', 'NodePort', 'LoadBalancer']),
  metricsPort: is.port,
  labels: is.labels,
  annotations: is.annotations,
};
