import type * as k8s from '../../../imports/k8s';
import { quantities, scalar } from '../../kube/values';
import { defined } from '../../util/data';
import { WEBHOOK_OPT_OUT } from '../names';
import type { EnvVar, Plain, StringMap, UpdateStrategy } from '../../settings/kubernetes-types';
import type { Container, Pod } from './resolve';
import type { ConfigFile } from './config-file';
import { Objects, unlessEmpty } from './objects';
import type { Identity } from './rbac';
import { literal } from './text';
import type { Named } from './emit';
import type { Volume } from './host-paths';

export { scalar };

export type ContainerSpec = Plain<k8s.Container>;

/** What Pod Security `restricted` asks of a container. */
export const RESTRICTED_CONTAINER = { allowPrivilegeEscalation: false, capabilities: { drop: ['ALL'] } } as const;

export function restrictedPod(user: number | undefined): Plain<k8s.PodSecurityContext> {
  return { runAsNonRoot: true, runAsUser: user, seccompProfile: { type: 'RuntimeDefault' } };
}

export function strategy<Type extends string>({
  type,
  rollingUpdate,
}: UpdateStrategy<Type>): {
  type?: Type | 'RollingUpdate';
  rollingUpdate?: Plain<k8s.RollingUpdateDeployment>;
} {
  const { maxSurge, maxUnavailable } = rollingUpdate ?? {};
  return {
    type,
    rollingUpdate: rollingUpdate && { maxSurge: scalar(maxSurge), maxUnavailable: scalar(maxUnavailable) },
  };
}

export function fromField(name: string, fieldPath: string): EnvVar {
  return { name, valueFrom: { fieldRef: { fieldPath } } };
}

export const NODE_NAME = fromField('NODE_NAME', 'spec.nodeName');

/** A variable for each name that has a value. */
export function variables(values: Named): EnvVar[] {
  return Object.entries(values).flatMap(([name, value]) =>
    value === undefined ? [] : [{ name, value: literal(String(value)) }],
  );
}

/** The user's variables replace ours, because server-side apply refuses a name that appears twice. */
function environment(own: readonly EnvVar[], extra: readonly EnvVar[]): Plain<k8s.EnvVar>[] {
  return [...own.filter(({ name }) => !extra.some((other) => other.name === name)), ...extra].map(
    ({ valueFrom, ...rest }) => {
      const reference = valueFrom?.resourceFieldRef;
      const resourceFieldRef = reference && { ...reference, divisor: scalar(reference.divisor) };
      return { ...rest, valueFrom: valueFrom && { ...valueFrom, resourceFieldRef } };
    },
  );
}

type OwnFields = Omit<ContainerSpec, 'env' | 'image'> & { readonly env?: readonly EnvVar[] };

/** A container with the user's image, resources and variables. `argumentsOf` adds their arguments. */
export function container(settings: Pick<Container, 'image'> & Partial<Container>, own: OwnFields): ContainerSpec {
  const { image, resources = {}, extraEnv = [] } = settings;
  return {
    ...own,
    image: image.reference,
    imagePullPolicy: image.pullPolicy,
    env: unlessEmpty(environment(own.env ?? [], extraEnv)),
    resources: { requests: quantities(resources.requests), limits: quantities(resources.limits) },
  };
}

export function configVolume(name: string, config: Pick<ConfigFile, 'name'>): Volume {
  return { name, configMap: { name: config.name } };
}

export function podTemplate(
  objects: Objects,
  identity: Identity,
  pod: Pod,
  checksums: StringMap,
  spec: Omit<Plain<k8s.PodSpec>, 'serviceAccountName'>,
): Plain<k8s.PodTemplateSpec> {
  return {
    metadata: {
      // HAMi's own pods must start while its webhook is down.
      labels: { ...pod.podLabels, ...objects.selector, [WEBHOOK_OPT_OUT.key]: WEBHOOK_OPT_OUT.value },
      annotations: unlessEmpty({ ...pod.podAnnotations, ...checksums }),
    },
    spec: {
      ...spec,
      serviceAccountName: identity.account.name,
      // An existing ServiceAccount may have switched this off, as cdk8s-plus does by default.
      automountServiceAccountToken: true,
      dnsPolicy: spec.hostNetwork ? 'ClusterFirstWithHostNet' : undefined,
      priorityClassName: pod.priorityClassName || undefined,
      imagePullSecrets: unlessEmpty(pod.pullSecrets.map((name) => ({ name }))),
      nodeSelector: unlessEmpty(pod.nodeSelector),
      tolerations: unlessEmpty(pod.tolerations),
      affinity: unlessEmpty({ ...defined(spec.affinity), ...pod.affinity }),
    },
  };
}
