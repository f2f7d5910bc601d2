import { unique } from '../../util/data';
import type { Image } from '../images';
import { LEADER_LABEL, selectorLabels, WEBHOOK_OPT_OUT } from '../names';
import type {
  Affinity,
  EnvVar,
  Resources,
  StringMap,
  Toleration,
  UpdateStrategy,
} from '../../settings/kubernetes-types';
import type { ContainerProps, PodProps, ServiceProps } from '../props/workload';
import { steps } from '../../settings/report';
import type { Context } from './context';
import { checkNodePort } from './listener';

export interface Pod {
  readonly nodeSelector: StringMap;
  readonly tolerations: readonly Toleration[];
  readonly affinity: Affinity;
  readonly priorityClassName: string;
  readonly annotations: StringMap;
  readonly labels: StringMap;
  readonly pullSecrets: readonly string[];
}

export interface Container {
  readonly image: Image;
  readonly resources: Resources;
  readonly extraArgs: readonly string[];
  readonly extraEnv: readonly EnvVar[];
}

export interface Account {
  readonly name: string;
  /** Made by the user. */
  readonly existing: boolean;
}

export interface Service {
  readonly type: NonNullable<ServiceProps['type']>;
  readonly metricsPort: number;
  readonly labels: StringMap;
  readonly annotations: StringMap;
}

/** Flags and variables that are generated, each with the prop that sets it. */
export type Generated = Readonly<Record<string, string | undefined>>;

export const CRITICAL = 'system-node-critical';

export function resolveAccount(existing: string | undefined, ownName: string): Account {
  return { name: existing ?? ownName, existing: existing !== undefined };
}

export function resolvePod(
  context: Context,
  path: string,
  given: PodProps,
  defaults: PodProps,
  images: readonly Image[],
): Pod {
  const { props, report, namespace } = context;
  const pod = { ...defaults, ...given };
  const priorityClassName = pod.priorityClassName ?? '';
  refuseOwnLabels(context, `${path}.podLabels`, pod.podLabels);
  const onGke = props.preset === 'gke' || /-gke\b/.test(props.kubeVersion ?? '');
  if (onGke && namespace !== 'kube-system' && priorityClassName.startsWith('system-')) {
    report.warn(
      `${path}.priorityClassName`,
      `GKE admits ${priorityClassName} pods outside kube-system only with a ResourceQuota for that class. Add one, or set another class.`,
    );
  }
  return {
    nodeSelector: pod.nodeSelector ?? {},
    tolerations: pod.tolerations ?? [],
    affinity: { ...defaults.affinity, ...given.affinity },
    priorityClassName,
    annotations: pod.podAnnotations ?? {},
    labels: pod.podLabels ?? {},
    pullSecrets: unique([...(props.images?.pullSecrets ?? []), ...images.flatMap((image) => image.pullSecrets)]),
  };
}

export function refuseOwnLabels({ names, report }: Context, path: string, labels: StringMap = {}): void {
  const own = [...Object.keys({ ...selectorLabels(names, 'scheduler'), ...LEADER_LABEL }), WEBHOOK_OPT_OUT.key];
  for (const key of own.filter((candidate) => candidate in labels)) {
    report.error([...steps(path), key], 'Selectors depend on this label, so it cannot be set. Use another key.');
  }
}

/** A second copy of a generated flag or variable would win, and the objects that depend on the first would not follow. */
export function resolveContainer(
  { report }: Context,
  path: string,
  given: ContainerProps = {},
  image: Image,
  generated: Generated,
  defaultArgs: readonly string[] = ['-v=4'],
): Container {
  const { extraArgs = defaultArgs, extraEnv = [], resources = {} } = given;
  const refuseGenerated = (name: string, list: string, index: number): void => {
    if (!Object.hasOwn(generated, name)) return;
    const prop = generated[name];
    const fix = prop === undefined ? 'Remove it.' : `Set ${report.name(prop)} instead.`;
    report.error([...steps(path), list, index], `${name} is generated, and other objects depend on it. ${fix}`);
  };
  extraArgs.forEach((arg, index) => refuseGenerated(arg.replace(/^--?([^=]*).*/s, '--$1'), 'extraArgs', index));
  extraEnv.forEach(({ name }, index) => {
    refuseGenerated(name, 'extraEnv', index);
    if (extraEnv.findIndex((other) => other.name === name) < index) {
      report.error([...steps(path), 'extraEnv', index], `${name} is given twice. Remove one.`);
    }
  });
  return { image, resources, extraArgs, extraEnv };
}

export function resolveService(context: Context, path: string, given: ServiceProps = {}, defaultPort: number): Service {
  const { type = 'ClusterIP', metricsPort = defaultPort, labels = {}, annotations = {} } = given;
  refuseOwnLabels(context, `${path}.labels`, labels);
  if (type === 'NodePort') checkNodePort(context, `${path}.metricsPort`, metricsPort);
  return { type, metricsPort, labels, annotations };
}

/**
 * Kubernetes refuses rolling-update settings on any other type. So they are always stated: server-side apply removes
 * them on a change of type only if they were ours.
 */
export function resolveStrategy<Type extends string>(
  { report }: Context,
  path: string,
  { type = 'RollingUpdate', rollingUpdate }: UpdateStrategy<Type> = {},
  defaults: UpdateStrategy<Type>['rollingUpdate'],
): UpdateStrategy<Type> {
  if (type === 'RollingUpdate') {
    const bounds = { ...defaults, ...rollingUpdate };
    const above = [bounds.maxSurge, bounds.maxUnavailable].filter((bound) => parseInt(String(bound)) > 0).length;
    // A DaemonSet, whose defaults have no surge, takes only one of the two.
    if (above === 0 || (above === 2 && defaults?.maxSurge === undefined)) {
      const state = `maxSurge is ${bounds.maxSurge ?? 0} and maxUnavailable is ${bounds.maxUnavailable}`;
      report.error(
        `${path}.rollingUpdate`,
        `Kubernetes refuses a rollout where ${state}. Make one of them 0 and the other more.`,
      );
    }
    return { type, rollingUpdate: bounds };
  }
  report.unused(`${path}.rollingUpdate`, rollingUpdate, `the type is ${type}`);
  return { type };
}
